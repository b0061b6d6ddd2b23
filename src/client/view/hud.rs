//! What stands round the well. It shows what the ruleset uses, and nothing else.

use bevy::prelude::*;

use super::{Effects, Layout, block, layout::SIDE};
use crate::{
    client::ui::{El, Quad, Ui, clock, grouped, short_time},
    grid::{Facing, PieceId, Place},
    rules::{Advance, Axis, Goal, LevelName, Ranking},
    sim::{Dealt, FieldView},
    store::Table,
};

pub(in crate::client) struct Hud<'a> {
    pub field: FieldView<'a>,
    pub effects: Option<&'a Effects>,
    /// The records to compare with.
    pub table: Option<&'a Table>,
    pub hint: Option<(PieceId, Place)>,
    /// While paused, the board and the pieces are hidden.
    pub hidden: bool,
}

impl Hud<'_> {
    pub fn draw(&self, ui: &mut Ui, layout: Layout) -> El {
        let (field, rules, unit) = (&self.field, self.field.active_rules.ruleset(), layout.unit);
        let quads = if self.hidden {
            layout.well.draw_empty(ui, ui.look.line)
        } else {
            layout.well.draw(ui, field, self.effects, self.hint)
        };
        let hold = rules
            .hold
            .then(|| self.tray(ui, "hud.hold", &Vec::from_iter(field.queue.held), 1, field.queue.hold_spent, unit));
        let call_out = self.call_out(ui, unit).grow();
        let next = (rules.previews > 0).then(|| {
            self.tray(ui, "hud.next", &field.previews().collect::<Vec<_>>(), rules.previews.into(), false, unit)
        });
        let well = El::layer().child(El::canvas(ui.size, quads).at(0.0, 0.0));
        if layout.is_compact {
            let attack = figure(ui, "hud.attack", ui.text(field.score.attack.to_string(), 36.0 * unit), unit);
            return well.child(
                layout.side(true).children(hold).children(next).child(call_out.align(AlignItems::Start)).child(attack),
            );
        }
        well.child(layout.side(false).children(hold).child(call_out).children(self.left_figures(ui, unit))).child(
            layout.side(true).children(next).child(El::column(0.0).grow()).children(self.right_figures(ui, unit)),
        )
    }

    fn tray(&self, ui: &Ui, key: &str, pieces: &[Dealt], slots: usize, spent: bool, unit: f32) -> El {
        let rules = self.field.rules();
        let facing = if rules.ruleset().spawn.keep_facing {
            self.field.active.falling.map_or(Facing::North, |falling| falling.place.facing)
        } else {
            Facing::North
        };
        let largest = rules
            .pieces()
            .iter()
            .map(|piece| piece.shape(facing))
            .fold(Vec2::new(4.0, 2.0), |most, shape| most.max(Vec2::new(shape.width.into(), shape.height.into())));
        let slot = Vec2::new(SIDE, (330.0 / slots as f32).min(68.0 + 12.0 * (largest.y - 2.0))) * unit;
        let cell = ui.snap(((slot - Vec2::new(26.0, 18.0) * unit) / largest).min_element());
        let size = Vec2::new(slot.x, slot.y * slots as f32 + 36.0 * unit);
        let mut quads = vec![Quad::new(Vec2::ZERO, size, ui.look.panel).round(10.0 * unit * ui.look.roundness)];
        for (index, dealt) in pieces.iter().enumerate().filter(|_| !self.hidden) {
            let shape = rules.piece(dealt.kind).shape(facing);
            let extent = Vec2::new(shape.width.into(), shape.height.into()) * cell;
            let corner = ((Vec2::new(0.0, 29.0 * unit + slot.y * index as f32) + (slot - extent) / 2.0) * ui.scale)
                .round()
                / ui.scale;
            let (colour, pattern) = ui.look.paint(rules, dealt.paint);
            for &(x, y) in &shape.cells {
                let at = corner + Vec2::new(x.into(), (shape.height - 1 - y).into()) * cell;
                block(&mut quads, &ui.look, at, cell, (if spent { ui.look.garbage } else { colour }, pattern));
            }
        }
        El::canvas(size, quads).child(caption(ui, key, unit).at(12.0 * unit, 10.0 * unit))
    }

    fn left_figures(&self, ui: &Ui, unit: f32) -> Vec<El> {
        let (field, score, rules) = (&self.field, self.field.score, self.field.active_rules.ruleset());
        let ms = field.rules().rate().ms(field.clock.tick);
        let figure =
            |key: &str, value: String| figure(ui, key, ui.text(value, 26.0 * unit), unit).align(AlignItems::End);
        let decimals = if field.ending().is_some() { 2 } else { 1 };
        let time = match rules.goal {
            Goal::Seconds(limit) => {
                figure("hud.time-left", clock((u64::from(limit) * 1000).saturating_sub(ms), decimals))
            }
            _ => figure("hud.time", clock(ms, decimals)),
        };
        let pace = format!("{:.2}", f64::from(score.pieces) * 1000.0 / ms.max(1000) as f64);
        vec![time, figure("hud.pace", pace), figure("hud.lines", score.lines.to_string())]
    }

    fn right_figures(&self, ui: &Ui, unit: f32) -> Vec<El> {
        let (field, score, rules) = (&self.field, self.field.score, self.field.active_rules.ruleset());
        let ms = field.rules().rate().ms(field.clock.tick);
        let large = |value: String| ui.text(value, 36.0 * unit);
        let mut figures = Vec::from_iter(
            score.grade(rules).map(|grade| figure(ui, "hud.grade", large(rules.grades[grade].name.clone()), unit)),
        );
        let main = match rules.goal {
            _ if rules.garbage.attack.is_some() => figure(ui, "hud.attack", large(score.attack.to_string()), unit),
            Goal::Lines(goal) if rules.ranking == Ranking::Time => {
                figure(ui, "hud.lines-left", large(goal.saturating_sub(score.lines).to_string()), unit)
            }
            Goal::ClearGarbage => figure(ui, "hud.rows-left", large(field.rows_to_dig().to_string()), unit),
            _ => figure(ui, "hud.score", large(grouped(score.points)), unit),
        };
        figures.push(
            main.children(
                self.against_best(ui, ms)
                    .map(|(text, colour)| El::text(text, 14.0 * unit, colour).within((SIDE + 8.0) * unit)),
            ),
        );
        if rules.curve.by == Axis::Seconds {
            let row = field.rules().ms_per_row(&field.active_rules.speeds, field.seconds());
            figures.push(figure(ui, "hud.row-time", ui.text(short_time(row), 22.0 * unit), unit));
        } else if rules.levels.advance != Advance::Never {
            figures.push(self.level(ui, unit));
        }
        figures
    }

    /// The gap to the personal best where the game is a race, and otherwise the best score.
    fn against_best(&self, ui: &Ui, ms: u64) -> Option<(String, Color)> {
        let (table, score, rules) = (self.table?, self.field.score, self.field.active_rules.ruleset());
        let best = table.best.first()?;
        let gap = |is_ahead: bool, text: String| {
            Some((ui.say_with("hud.gap", &[&text]), if is_ahead { ui.look.good } else { ui.look.danger }))
        };
        match (rules.ranking, rules.goal) {
            (Ranking::Time, Goal::Lines(_)) if score.lines > 0 => {
                let cleared_at = self.field.rules().rate().ms(score.last_clear);
                let behind = (cleared_at as f64 - table.best_ms_at(score.lines)? as f64) / 1000.0;
                gap(behind <= 0.0, format!("{behind:+.2}").replace('-', "−"))
            }
            (Ranking::Time, _) => Some((ui.say_with("hud.best", &[&clock(best.ms, 2)]), ui.look.dim)),
            (Ranking::Score, Goal::Seconds(_)) => {
                let then = table.best_score_at(ms);
                gap(
                    score.points >= then,
                    format!("{}{}", if score.points >= then { "+" } else { "−" }, grouped(score.points.abs_diff(then))),
                )
            }
            _ => Some((ui.say_with("hud.best", &[&grouped(best.score)]), ui.look.dim)),
        }
    }

    fn level(&self, ui: &Ui, unit: f32) -> El {
        let (score, levels) = (self.field.score, self.field.active_rules.ruleset().levels);
        let key = if levels.shown_as == LevelName::Speed { "hud.speed" } else { "hud.level" };
        let level = figure(ui, key, El::text(score.level.to_string(), 36.0 * unit, ui.look.accent), unit);
        let Some((done, all)) = score.progress(levels) else { return level };
        let bar = |share: f32, colour: Color| {
            Quad::new(Vec2::ZERO, Vec2::new(SIDE * share, 6.0) * unit, colour).round(3.0 * unit * ui.look.roundness)
        };
        let quads = std::iter::once(bar(1.0, ui.look.line))
            .chain((done > 0).then(|| bar(done as f32 / all as f32, ui.look.accent)))
            .collect();
        let to_go = ui
            .say_with(if all - done == 1 { "hud.line-to-go" } else { "hud.lines-to-go" }, &[&(all - done).to_string()]);
        let to_go = levels
            .advance
            .line_steps(score.start_level)
            .map(|_| ui.dim(to_go, 13.0 * unit).within(SIDE * unit).height(19.0 * unit));
        level.children(to_go).child(El::canvas(Vec2::new(SIDE, 6.0) * unit, quads))
    }
}

fn caption(ui: &Ui, key: &str, unit: f32) -> El {
    ui.dim(ui.say(key).to_uppercase(), 12.0 * unit.max(0.85)).bold()
}

fn figure(ui: &Ui, key: &str, value: El, unit: f32) -> El {
    El::column(0.0).child(caption(ui, key, unit)).child(value.bold().within((SIDE + 10.0) * unit))
}
