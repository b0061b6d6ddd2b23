//! The placements of a finished game that cost most, each with a better one.

use bevy::prelude::*;

use crate::client::{
    base::{Navigator, ResultsPage},
    play::{SessionRequest, Verdict},
    ui::{El, Ui, clock},
    view::Well,
};

pub(super) fn show(
    mut ui: ResMut<Ui>,
    verdict: Option<Res<Verdict>>,
    mut requests: MessageWriter<SessionRequest>,
    mut navigator: Navigator,
) {
    let Some(verdict) = verdict else { return };
    let (rules, room) = (verdict.replay.rules(), ui.body().size());
    let mistakes = verdict.review.as_ref().map_or(&[][..], |review| &review.mistakes);
    let ids: Vec<String> = (0..mistakes.len()).map(|index| format!("mistake:{index}")).collect();
    ui.focus.add_row(ids.clone());
    let card = Vec2::new((room.x - 40.0) / 3.0, room.y.min(640.0) - 36.0);
    let mut cards = El::row(20.0);
    for (mistake, id) in mistakes.iter().zip(&ids) {
        let size = card - Vec2::new(24.0, 128.0);
        let well = Well::fitted(&ui, rules, Rect { min: Vec2::Y * size.y * 0.08, max: size });
        let mut quads = well.draw_board(&ui, rules, &mistake.board);
        well.mark(&mut quads, &ui, rules, mistake.played.dealt.kind, mistake.played.place, ui.look.danger);
        well.mark(&mut quads, &ui, rules, mistake.better.kind, mistake.better.place, ui.look.text);
        let when = ui.say_with(
            if mistake.better.hold { "review.when-hold" } else { "review.when" },
            &[&mistake.played.outcome.pieces.to_string(), &clock(rules.rate().ms(mistake.tick), 0)],
        );
        let parts = [
            ui.text(when, 15.0).within(size.x),
            El::canvas(size, quads),
            ui.button(id, if card.x > 240.0 { "review.take-over" } else { "viewer.take-over" }),
        ];
        cards = cards.child(ui.panel().centred().padding(12.0, 14.0).width(card.x).height(card.y).children(parts));
        if ui.focus.pressed(id) {
            let track = Box::new(verdict.replay.first().clone());
            requests.write(SessionRequest::TakeOver { track, tick: mistake.tick, curve: None });
        }
    }
    let legend = match &verdict.review {
        None => El::row(0.0).child(ui.dim(ui.say("review.thinking"), 17.0)),
        Some(_) if mistakes.is_empty() => El::row(0.0).child(ui.paragraph(ui.say("review.flawless"), 17.0)),
        Some(_) => {
            ui.hint("← →", "hint.choose");
            ui.confirm_hint("viewer.take-over");
            let entry = |key: &str, colour: Color| El::text(format!("● {}", ui.say(key)), 15.0, colour);
            El::row(24.0).child(entry("review.played", ui.look.danger)).child(entry("review.better", ui.look.text))
        }
    };
    if ui.back("hint.back") {
        navigator.show_results(ResultsPage::Summary);
    }
    let title = ui.heading("review.title");
    ui.show_page(title, El::column(14.0).child(legend).child(cards));
}
