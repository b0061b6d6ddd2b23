//! The checks on measures, when-rules, starts, stages, garbage and the twists.

use super::{
    AfterQueue, Amount, Clearing, Condition, CounterName, Exam, Garbage, GarbageRows, MAX_AMOUNT,
    MAX_LEVEL, Mark, Measure, Ranking, Repeat, RuleAction, Stage, Start, Surge, Trigger, When,
    limits::{
        MAX_COUNTERS, MAX_MESSAGE_CHARS, MAX_NAME_CHARS, MAX_PARTS, MAX_QUEUE, MAX_SECONDS,
        MAX_SHOWN_COUNTERS, MAX_STAGES, MAX_SURGE_PARTS, MAX_TABLE_ROWS, MAX_WHEN_RULES, length,
    },
    ruleset::Ruleset,
};
use crate::data::{Fault, Schema, within};

/// Checks each item, and puts its index in the path of its fault.
fn each<T>(
    path: &str,
    items: &[T],
    most: usize,
    check: impl Fn(&T) -> Result<(), Fault>,
) -> Result<(), Fault> {
    length(path, items.len(), 0, most)?;
    let mut items = items.iter().enumerate();
    items.try_for_each(|(index, item)| {
        check(item).map_err(|fault| fault.under(format!("{path}.{index}")))
    })
}

fn amount(path: &str, amount: Amount) -> Result<(), Fault> {
    within(path, amount, -MAX_AMOUNT..=MAX_AMOUNT)
}

fn medals(medals: Option<[f64; 3]>) -> Result<(), Fault> {
    each(
        "medals",
        medals.as_ref().map_or(&[][..], |all| all),
        3,
        |&bar| within("", bar, -1e15..=1e15),
    )
}

/// Rules come from strangers too, so they cannot name a path.
fn plain_name(path: &str, name: Option<&String>) -> Result<(), Fault> {
    let Some(name) = name else { return Ok(()) };
    length(path, name.chars().count(), 1, MAX_NAME_CHARS)?;
    if name
        .chars()
        .all(|letter| letter.is_alphanumeric() || "-_ ".contains(letter))
    {
        Ok(())
    } else {
        Err(Fault::new(
            path,
            "expected a name of letters, digits, spaces, `-` and `_`, and not a path",
        ))
    }
}

impl Ruleset {
    pub(super) fn validate_mode(&self) -> Result<(), Fault> {
        plain_name("theme", self.theme.as_ref())?;
        plain_name("music", self.music.as_ref())?;
        if self.campaign && (self.stages.is_empty() || self.is_match()) {
            return Err(Fault::new(
                "campaign",
                "a campaign is for one player, and needs `stages`",
            ));
        }
        self.validate_counters()?;
        self.validate_start()
            .map_err(|fault| fault.under("start"))?;
        self.validate_garbage()
            .map_err(|fault| fault.under("garbage"))?;
        self.validate_twists()?;
        if let Ranking::Most(measure) | Ranking::Least(measure) = self.ranking {
            self.validate_measure("ranking.0", measure)?;
        }
        each("grades", &self.grades, 64, |grade| {
            self.validate_conditions("needs", &grade.needs)
        })?;
        each("when", &self.when, MAX_WHEN_RULES, |rule| {
            self.validate_rule(rule)
        })?;
        medals(self.medals.0)?;
        if self.stages.is_empty() {
            return self.validate_goal();
        }
        length("stages", self.stages.len(), 1, MAX_STAGES)?;
        (0..self.stages.len()).try_for_each(|at| {
            self.validate_stage(at)
                .map_err(|fault| fault.under(format!("stages.{at}")))
        })
    }

    fn validate_stage(&self, index: usize) -> Result<(), Fault> {
        let stage = &self.stages[index];
        length("title", stage.title.longest(), 0, 40)?;
        length("about", stage.about.longest(), 0, 240)?;
        medals(stage.medals.0)?;

        if self.campaign && !stage.only.is_empty() {
            return Err(Fault::new("only", "a campaign passes over no stage"));
        }
        if index == 0 && !stage.only.is_empty() {
            return Err(Fault::new("only", "the first stage is always played"));
        }
        self.validate_conditions("only", &stage.only)?;
        let during = self.during(index);
        let has_other_rows =
            ![0, self.garbage.starting_rows].contains(&during.garbage.starting_rows);
        let digs =
            |stage: &Stage| stage.goal.unwrap_or(self.goal).measure() == Some(Measure::Garbage);
        let digs_again = index > 0
            && digs(stage)
            && digs(&self.stages[index - 1])
            && during.garbage.starting_rows > 0;
        if index > 0 && (has_other_rows || digs_again) && during.start.board.is_none() {
            return Err(Fault::new(
                "garbage.starting_rows",
                "they are laid only on a fresh board: add `start: (board: [])`",
            ));
        }
        if index > 0 && !self.campaign && during.top_out.spare_lives != self.top_out.spare_lives {
            return Err(Fault::new(
                "top_out.spare_lives",
                "lives carry over between stages: use `Add(Lives, 1)` in a rule",
            ));
        }
        let travel = |rules: &Ruleset| rules.garbage.attack.as_ref().map(|attack| attack.travel);
        if self.is_match() && travel(&during).is_some() && travel(&during) != travel(self) {
            return Err(Fault::new(
                "garbage.attack",
                "in a match, `travel` holds for the whole game: set it outside the stages",
            ));
        }
        during.validate()
    }

    fn validate_counters(&self) -> Result<(), Fault> {
        length("counters", self.counters.len(), 0, MAX_COUNTERS)?;
        if self
            .counters
            .values()
            .filter(|counter| counter.title.longest() > 0)
            .count()
            > MAX_SHOWN_COUNTERS
        {
            return Err(Fault::new(
                "counters",
                format!("up to {MAX_SHOWN_COUNTERS} may have a title, and so be shown"),
            ));
        }
        self.counters.iter().try_for_each(|(name, counter)| {
            length(
                &format!("counters.{}.title", name.as_str()),
                counter.title.longest(),
                0,
                16,
            )?;
            within(
                format!("counters.{}.bar", name.as_str()),
                counter.bar.unwrap_or(1),
                1..=MAX_AMOUNT,
            )?;
            amount(&format!("counters.{}.start", name.as_str()), counter.start)
        })
    }

    fn validate_measure(&self, path: &str, measure: Measure) -> Result<(), Fault> {
        match measure {
            Measure::Counter(name) if self.counters.is_empty() => Err(Fault {
                help: Some(format!("declare it: `counters: {{{name:?}: (start: 0)}}`")),
                ..Fault::new(path, format!("unknown counter `{}`", name.as_str()))
            }),
            Measure::Counter(name) if !self.counters.contains_key(&name) => {
                let known: Vec<&str> = self.counters.keys().map(CounterName::as_str).collect();
                Err(Fault::unknown(path, "counter", name.as_str(), &known))
            }
            Measure::Attack if self.garbage.attack.is_none() => Err(Fault::new(
                path,
                "there is no `garbage.attack` to count by: extend \"versus\", with `players: Solo`",
            )),
            Measure::Rank if self.exam.is_none() => {
                Err(Fault::new(path, "there is no `exam` to give a rank"))
            }
            _ => Ok(()),
        }
    }

    fn validate_conditions(&self, path: &str, conditions: &[Condition]) -> Result<(), Fault> {
        each(path, conditions, MAX_PARTS, |condition| {
            for (path, measure) in ["0", "1"].into_iter().zip(condition.measures()) {
                self.validate_measure(path, measure)?;
            }
            amount("1", condition.threshold().map_or(0, |(_, number)| number))
        })
    }

    fn validate_rule(&self, rule: &When) -> Result<(), Fault> {
        rule.on
            .measure()
            .map_or(Ok(()), |measure| self.validate_measure("on", measure))?;
        match rule.on {
            Trigger::Every(step, _) => within("on.0", step, 1..=MAX_AMOUNT)?,
            Trigger::NoneLeft(Measure::Lives) => {
                return Err(Fault::new("on", "the game is over by then"));
            }
            Trigger::Reach(_, reached) => amount("on.1", reached)?,
            _ => {}
        }
        self.validate_conditions("only", &rule.only)?;
        self.validate_conditions("unless", &rule.unless)?;
        within("chance", rule.chance.unwrap_or(100), 1..=100)?;
        length("say", rule.say.longest(), 0, MAX_MESSAGE_CHARS)?;
        length(
            "then",
            rule.then.len(),
            (rule.say.longest() == 0).into(),
            MAX_PARTS,
        )?;
        each("then", &rule.then, MAX_PARTS, |&action| {
            self.validate_action(action)
        })
    }

    fn validate_action(&self, action: RuleAction) -> Result<(), Fault> {
        if let Some(measure) = action.changes() {
            self.validate_measure("0", measure)?;
            if !measure.can_be_set() {
                return Err(Fault::new(
                    "0",
                    "a rule can change only Score, Level, Boost, Lives and a Counter",
                ));
            }
        }
        match action {
            RuleAction::Set(_, by) | RuleAction::Add(_, by) => amount("1", by),
            RuleAction::AddEach(_, by, read) => {
                amount("1", by).and(self.validate_measure("2", read))
            }
            RuleAction::Incoming(_) if self.garbage.attack.is_none() => Err(Fault::new(
                "",
                "there is no `garbage.attack` to say how it arrives; `Raise` needs none",
            )),
            RuleAction::Give(letter) if self.has_piece(letter) => Ok(()),
            RuleAction::Give(letter) => Err(Fault::unknown(
                "0",
                "piece",
                &letter.to_string(),
                &self.rotation.names(),
            )),
            RuleAction::Raise(rows)
            | RuleAction::RaiseFloor(rows)
            | RuleAction::Incoming(rows)
            | RuleAction::RemoveRows(rows) => within("0", rows, 1..=self.well.height),
            RuleAction::Win | RuleAction::Lose | RuleAction::End | RuleAction::NextStage => Ok(()),
        }
    }

    fn validate_goal(&self) -> Result<(), Fault> {
        let Some((measure, reached)) = self.goal.target() else {
            return Ok(());
        };
        self.validate_measure("goal.0", measure)?;
        let most = if measure.is_time() {
            MAX_SECONDS.into()
        } else {
            MAX_AMOUNT
        };
        within("goal.1", reached.unwrap_or(1), 1..=most)?;
        let is_drawn = |wanted: Mark| self.start.marks().any(|mark| mark == wanted);
        let is_other_cell =
            |mark: Mark| matches!(mark, Mark::Piece(letter) if !self.has_piece(letter));
        let has_garbage = self.garbage.starting_rows > 0
            || [Mark::Garbage, Mark::Gem, Mark::Bomb]
                .into_iter()
                .any(is_drawn)
            || self.start.marks().any(is_other_cell);
        let missing = match measure {
            _ if reached.is_some() => return Ok(()),
            Measure::Garbage if !has_garbage => {
                "there is no garbage to clear: set `garbage: (starting_rows: 10)`"
            }
            Measure::Gems if !is_drawn(Mark::Gem) => {
                "there are no gems: draw them with `*` in `start.board`"
            }
            Measure::Targets if !is_drawn(Mark::Target) => {
                "there are no targets: draw them with `+` in `start.board`"
            }
            _ if measure.is_total() => "this total begins at 0 and only grows: use `Reach`",
            _ => return Ok(()),
        };
        Err(Fault::new("goal", missing))
    }

    fn has_piece(&self, letter: char) -> bool {
        let names = [letter.to_string(), letter.to_uppercase().to_string()];
        self.rotation
            .pieces
            .iter()
            .any(|piece| names.contains(&piece.name))
    }

    fn validate_row(&self, row: &str) -> Result<(), Fault> {
        if row.chars().count() != usize::from(self.well.width) {
            return Err(Fault::new(
                "",
                format!(
                    "the well is {} wide, so a row needs that many characters",
                    self.well.width
                ),
            ));
        }
        let is_known = |&letter: &char| match Mark::of(letter) {
            Some(Mark::Piece(_)) => self.has_piece(letter) || letter.eq_ignore_ascii_case(&'x'),
            mark => mark.is_some(),
        };
        if let Some(letter) = row.chars().find(|letter| !is_known(letter)) {
            let allowed =
                "`.` for a gap, `#` or `X` for garbage, a piece's letter, `*`, `=`, `@` and `+`";
            return Err(Fault::new(
                "",
                format!("allowed are {allowed}, not `{letter}`"),
            ));
        }
        if row
            .chars()
            .filter_map(Mark::of)
            .all(|mark| mark.is_filled() && !matches!(mark, Mark::Solid | Mark::Bomb))
        {
            Err(Fault::new("", "this row is full already: give it a gap"))
        } else {
            Ok(())
        }
    }

    fn validate_start(&self) -> Result<(), Fault> {
        let Start { board, queue, then } = &self.start;
        let rows = board.as_deref().unwrap_or_default();
        each("board", rows, self.well.height.into(), |row| {
            self.validate_row(row)
        })?;
        let mut grid = self.empty_grid();
        let garbage_rows = self.garbage.starting_rows as i8;
        if i32::from(garbage_rows) + rows.len() as i32 > i32::from(self.well.height) {
            return Err(Fault::new(
                "board",
                "on top of the `starting_rows` it is higher than the well",
            ));
        }
        for y in 0..garbage_rows {
            for x in 0..grid.width() {
                grid.set((x, y), true);
            }
        }
        for (y, row) in (garbage_rows..).zip(rows.iter().rev()) {
            for (x, letter) in (0..).zip(row.chars()) {
                grid.set((x, y), Mark::of(letter).is_some_and(Mark::is_filled));
            }
        }
        let pieces = if !self.start.is_set() {
            Vec::new()
        } else {
            self.rotation.compile(self)?
        };
        if let Some(piece) = pieces
            .iter()
            .find(|piece| !piece.fits(&grid, piece.spawns[0]))
        {
            return Err(Fault::new(
                "board",
                format!("it leaves piece {} no room to appear", piece.name),
            ));
        }
        let letters = || queue.chars().filter(|letter| !letter.is_whitespace());
        length(
            "queue",
            letters().count(),
            (*then != AfterQueue::Deal).into(),
            MAX_QUEUE,
        )?;
        match letters().find(|&letter| !self.has_piece(letter)) {
            Some(letter) => Err(Fault::unknown(
                "queue",
                "piece",
                &letter.to_string(),
                &self.rotation.names(),
            )),
            None => Ok(()),
        }
    }

    fn validate_garbage(&self) -> Result<(), Fault> {
        let Garbage {
            starting_rows,
            attack,
            rows,
            total,
            backfire_percent,
        } = &self.garbage;
        match rows {
            GarbageRows::Holes { change_percent } | GarbageRows::Bombs { change_percent } => {
                within("rows.change_percent", *change_percent, 0..=100)?
            }
            GarbageRows::Rubble { percent } => within("rows.percent", *percent, 1..=100)?,
            GarbageRows::Drawn(rows) => {
                length("rows.0", rows.len(), 1, MAX_TABLE_ROWS)?;
                each("rows.0", rows, MAX_TABLE_ROWS, |row| self.validate_row(row))?;
            }
            GarbageRows::CopyBottom => {}
        }
        if total.is_some() && *starting_rows == 0 {
            return Err(Fault::new(
                "total",
                "it tops up the `starting_rows`, and there are none",
            ));
        }
        within(
            "total",
            total.unwrap_or((*starting_rows).into()),
            (*starting_rows).into()..=1_000_000,
        )?;
        within("backfire_percent", *backfire_percent, 0..=1000)?;
        let Some(attack) = attack else {
            return if *backfire_percent == 0 {
                Ok(())
            } else {
                Err(Fault::new("backfire_percent", "there is no `attack`"))
            };
        };
        length(
            "attack.combo_least",
            attack.combo_least.len(),
            0,
            MAX_TABLE_ROWS,
        )?;
        let Surge { from, parts } = attack.surge.unwrap_or(Surge { from: 2, parts: 1 });
        within(
            "attack.knock_out_percent",
            attack.knock_out_percent.len(),
            0..=MAX_TABLE_ROWS,
        )?;
        within("attack.surge.from", from, 2..=u8::MAX)?;
        within("attack.surge.parts", parts, 1..=MAX_SURGE_PARTS)?;
        within(
            "attack.growth.after_seconds",
            attack.growth.map_or(0, |growth| growth.after_seconds),
            0..=MAX_SECONDS,
        )
    }

    fn validate_twists(&self) -> Result<(), Fault> {
        within("sight.hidden_previews", self.sight.hidden_previews, 0..=6)?;
        length(
            "delays.repeat_by_level",
            self.delays.repeat_by_level.len(),
            0,
            MAX_TABLE_ROWS,
        )?;
        if !self.delays.repeat_by_level.is_empty() && self.controls.repeat == Repeat::Player {
            return Err(Fault::new(
                "delays.repeat_by_level",
                "the player sets the repeat: fix it in `controls.repeat`",
            ));
        }
        if let Clearing::Zone { charge_lines, .. } = self.clearing {
            within("clearing.charge_lines", charge_lines, 1..=u8::MAX)?;
        }
        let Some(Exam {
            points,
            combo_percent,
            level_step,
            decay,
        }) = &self.exam
        else {
            return Ok(());
        };
        length("exam.points", points.len(), 1, MAX_TABLE_ROWS)?;
        length("exam.combo_percent", combo_percent.len(), 1, MAX_TABLE_ROWS)?;
        within("exam.level_step", *level_step, 1..=MAX_LEVEL)?;
        each("exam.decay", decay, MAX_TABLE_ROWS, |step| {
            within("1", step.1, 1..=u16::MAX)
        })
    }
}
