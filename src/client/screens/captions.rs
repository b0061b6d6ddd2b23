//! Who is playing, and what.

use bevy::prelude::*;

use crate::{
    Rules,
    client::{
        files::OWN_TWIN,
        ui::{El, Ui, clock, figure_text, grouped, signed},
        view::Layout,
    },
    coach::bot::BuiltIn,
    game::{
        replay::{Team, Track},
        rules::{Goal, Measure, Ranking, Ruleset},
        sim::{Ending, FieldView},
        versus::Placing,
    },
    online::protocol::Identity,
    store::Run,
};

/// A seat's name as replays store it, for people.
pub(super) fn seat_name(ui: &Ui, stored: &str) -> String {
    match stored.split_once('-') {
        _ if let Some(identity) = Identity::from_stored(stored) => name_of(ui, &identity),
        _ if let Some(name) = stored.strip_prefix(Track::IMPORTED) => name.into(),
        _ if let Some(bot) = BuiltIn::named(stored) => bot_name(ui, bot),
        _ if stored == OWN_TWIN => ui.say("twin.title"),
        Some(("player", number)) => ui.say_with("seat.player", &[number]),

        _ if stored.is_empty() => ui.say("seat.you"),
        _ if stored == "tbp" => ui.say("seat.outside"),
        _ => ui.say_with("seat.simulated", &[stored]),
    }
}

pub(super) fn name_of(ui: &Ui, identity: &Identity) -> String {
    match identity {
        Identity::Person(name) => name.to_string(),
        Identity::Program(name) => ui.say_with("seat.program", &[&name.to_string()]),
        Identity::HouseBot(bot) => bot_name(ui, *bot),
        Identity::Filler(_, number) => {
            ui.say_with("seat.program", &[&nickname(ui, (*number).into())])
        }
    }
}

/// One word from each of two lists.
fn nickname(ui: &Ui, number: usize) -> String {
    let lists = [
        ui.say("seat.nickname-kinds"),
        ui.say("seat.nickname-animals"),
    ];
    let [kinds, animals] = lists
        .each_ref()
        .map(|list| list.split(',').map(str::trim).collect::<Vec<_>>());
    format!(
        "{} {}",
        kinds[number % kinds.len()],
        animals[number / kinds.len() % animals.len()]
    )
}

pub(super) fn team_colour(ui: &Ui, Team(number): Team) -> Color {
    const PIECES: [&str; 7] = ["I", "L", "S", "T", "O", "J", "Z"];
    PIECES
        .get(usize::from(number))
        .map_or(ui.look.text, |piece| ui.look.named(piece))
}

pub(super) fn team_name(ui: &Ui, Team(number): Team) -> String {
    ui.say_with("seat.team", &[&char::from(b'A' + number % 26).to_string()])
}

/// The names of a match's seats. Those that would be the same get a number.
pub(super) fn seat_names<'a>(ui: &Ui, stored: impl Iterator<Item = &'a String>) -> Vec<String> {
    let stored: Vec<&String> = stored.collect();
    let name = |(seat, own): (usize, &&String)| {
        let count_in = |names: &[&String]| names.iter().filter(|&other| other == own).count();
        match count_in(&stored) {
            1 => seat_name(ui, own),
            _ => format!("{} ({})", seat_name(ui, own), count_in(&stored[..=seat])),
        }
    };
    stored.iter().enumerate().map(name).collect()
}

pub(super) fn placing_name(ui: &Ui, Placing(placing): Placing) -> String {
    ui.say_with("seat.placing", &[&placing.to_string()])
}

/// A seat's name over its well, with its team and whatever `more` says.
pub(super) fn name_over(ui: &Ui, layout: Layout, name: &str, team: Option<Team>, more: &str) -> El {
    let room = layout.name_room();
    let size = (24.0 * layout.unit).clamp(11.0, 17.0);
    let team =
        team.map(|team| El::text(team_name(ui, team), size - 3.0, team_colour(ui, team)).bold());
    let width = room.width() - if team.is_some() { 4.0 * size } else { 0.0 };
    let name = ui
        .text(format!("{name} {more}").trim_end(), size)
        .bold()
        .within(width);
    El::row(8.0)
        .centred()
        .at(room.min.x, room.min.y)
        .width(room.width())
        .height(room.height())
        .children(team)
        .child(name)
}

pub(super) fn corner_title(ui: &Ui, rules: &Rules, note: String) -> El {
    let width = if ui.is_narrow() {
        400.0
    } else {
        ((ui.size.x - 640.0) / 2.0).max(150.0)
    };
    El::column(4.0)
        .at(30.0, 22.0)
        .child(ui.text(ui.title_of(rules), 18.0).bold().within(width))
        .child(ui.dim(note, 14.0).within(width))
}

/// A game's result, in the terms that its ruleset ranks by.
pub(super) fn result_of(run: &Run, rules: &Rules) -> String {
    let Ruleset {
        ranking, grades, ..
    } = rules.ruleset();
    let grade = run.grade.and_then(|grade| grades.get(usize::from(grade)));
    match (ranking, grade, run.ranked_figure(*ranking)) {
        (Ranking::Grade, Some(grade), _) => format!("{} · {}", grade.name, grouped(run.score)),
        (Ranking::Grade | Ranking::Unranked, ..) => grouped(run.score),
        (_, _, Some(figure)) => figure_text(*ranking, grades, figure, 2),
        (_, _, None) => "–".into(),
    }
}

/// The key of the words for how a solo game ended.
pub(super) fn headline(field: &FieldView) -> &'static str {
    match field.ending() {
        Some(Ending::Goal)
            if matches!(field.active_rules.mode.ruleset().goal, Goal::Seconds(_)) =>
        {
            "results.time-up"
        }
        Some(Ending::Goal) => "results.cleared",
        _ => "results.over",
    }
}

/// The large figures of a solo game, with the one that it is ranked by first, and marked.
pub(super) fn leading_figures(ui: &Ui, field: &FieldView) -> Vec<(String, String, bool)> {
    let rules = field.rules().ruleset();
    let ms = field.rules().rate().ms(field.clock.tick);
    let counts = !rules.ranking.prefers_less() || field.ending() == Some(Ending::Goal);
    let grade = field
        .measures()
        .grade()
        .map(|grade| (ui.say("hud.grade"), rules.grades[grade].name.clone(), true));
    let is_own = |measure: &Measure| *measure != Measure::Seconds;
    let measure = rules.ranking.measure().filter(is_own).or(rules
        .goal
        .measure()
        .filter(|_| !counts)
        .filter(is_own));
    let measure = measure.unwrap_or(Measure::Score);
    let value = match field
        .ranked_figure()
        .filter(|_| rules.ranking.measure() == Some(measure))
    {
        Some(figure) => figure_text(rules.ranking, &[], figure, 3),
        None => signed(field.measures().read(measure)),
    };
    let by_time = rules.ranking.measure() == Some(Measure::Seconds);
    let mut others = [
        (ui.measure_name(rules, measure), value, counts && !by_time),
        (
            ui.say("hud.time"),
            clock(ms, if by_time { 3 } else { 2 }),
            counts && by_time,
        ),
    ];
    others.sort_by_key(|figure| !figure.2);
    grade.into_iter().chain(others).collect()
}

pub(super) fn bot_name(ui: &Ui, bot: BuiltIn) -> String {
    let (_, grade) = bot.name().split_once('-').unwrap_or_default();
    ui.say_with(
        if bot.is_a_rank() {
            "seat.rank"
        } else {
            "seat.bot"
        },
        &[&grade.to_uppercase()],
    )
}
