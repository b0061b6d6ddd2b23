//! For somebody who is out, or has no seat: which board is enlarged, and what they can do meanwhile.

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    client::{
        online::{Online, Spotlight},
        screens::{
            captions::{name_of, placing_name},
            game::{Arena, Enlarge},
            online::parts::Go,
        },
        ui::{El, Ui, cycle},
    },
    online::connection::RemoteRound,
    store::Settings,
};

/// A board that has just gone out stays enlarged for this long.
const LINGERING: Duration = Duration::from_millis(2500);

pub(super) fn enlarge(
    In(Enlarge(seat)): In<Enlarge>,
    online: Option<Res<Online>>,
    mut spotlight: ResMut<Spotlight>,
) {
    if online.is_some_and(|online| !online.is_big_screen) {
        spotlight.seats = vec![seat];
    }
}

/// When the enlarged seat goes out, whoever knocked it out is shown next.
pub(super) fn choose_a_seat(
    mut ui: ResMut<Ui>,
    online: Res<Online>,
    mut spotlight: ResMut<Spotlight>,
    mut out_since: Local<Option<(usize, Duration)>>,
) {
    let Some(round) = online
        .server_session
        .round
        .as_ref()
        .filter(|round| round.seats.len() > 2)
    else {
        return;
    };
    let is_in = |seat: &usize| !round.seats[*seat].standing.is_out;
    let first_in = (0..round.seats.len()).find(is_in);
    let Some(shown) = spotlight
        .seats
        .first()
        .copied()
        .filter(|&seat| seat < round.seats.len())
        .or(round.own)
    else {
        // A few boards are all large anyway.
        spotlight.seats = Vec::from_iter(first_in.filter(|_| round.seats.len() > Settings::SEATS));
        return;
    };
    if is_in(&shown) {
        *out_since = None;
        return;
    }
    out_since.take_if(|&mut (seat, _)| seat != shown);
    let (_, since) = *out_since.get_or_insert((shown, ui.now));
    if let Some(left) = (since + LINGERING).checked_sub(ui.now) {
        return ui.wake_in(left);
    }
    let victor = round.seats[shown]
        .standing
        .knocked_out_by
        .map(usize::from)
        .filter(|&seat| seat < round.seats.len());
    spotlight.seats = Vec::from_iter(victor.filter(is_in).or(first_in));
}

pub(super) fn draw(mut ui: ResMut<Ui>, online: Res<Online>, arena: Arena) {
    let Some(round) = online
        .server_session
        .round
        .as_ref()
        .filter(|_| arena.is_watching())
    else {
        return;
    };
    if round.seats.len() > 2 {
        let shown = arena
            .enlarged()
            .first()
            .copied()
            .or(round.own)
            .unwrap_or_default();
        let [before, after] = [-1, 1].map(|step| Enlarge(next_in(round, shown, step)));
        ui.focus.bind(KeyCode::ArrowLeft, before);
        ui.focus.bind(GamepadButton::DPadLeft, before);
        ui.focus.bind(KeyCode::ArrowRight, after);
        ui.focus.bind(GamepadButton::DPadRight, after);
        ui.hint_for("← →", "watch.another", after);
    }
    if round.own.is_none() || round.seats.len() > 2 {
        ui.shortcut(
            KeyCode::KeyP,
            GamepadButton::North,
            "room.practise",
            Go::WarmUp,
        );
    }
    let small = arena.seating(&ui).small;
    if let Some((fate, room)) = fate_of_own_seat(&ui, round).zip(small.first()) {
        let text = El::text(fate, 17.0, ui.look.accent)
            .bold()
            .within(room.width() - 28.0);
        let card = El::row(0.0)
            .padding(12.0, 0.0)
            .height(32.0)
            .fill(ui.look.panel)
            .round(8.0 * ui.look.roundness);
        ui.add_layer(card.at(room.min.x, room.min.y + 2.0).child(text));
    }
}

/// The next seat that is still in, or else this one.
fn next_in(round: &RemoteRound, seat: usize, step: i32) -> usize {
    let count = round.seats.len();
    let mut others = (1..count as i32).map(|steps| cycle(seat, step * steps, count));
    others
        .find(|&other| !round.seats[other].standing.is_out)
        .unwrap_or(seat)
}

/// The player's place, and who has knocked them out.
pub(super) fn fate_of_own_seat(ui: &Ui, round: &RemoteRound) -> Option<String> {
    let standing = round.own_seat()?.standing;
    let place = standing.placing.map(|placing| {
        ui.say_with(
            "watch.placed",
            &[&placing_name(ui, placing), &round.seats.len().to_string()],
        )
    });
    let victor = standing
        .knocked_out_by
        .and_then(|seat| round.seats.get(usize::from(seat)));
    let victor = victor
        .map(|seat| ui.say_with("watch.knocked-out-by", &[&name_of(ui, &seat.card.identity)]));
    let parts: Vec<String> = place.into_iter().chain(victor).collect();
    (!parts.is_empty()).then(|| parts.join(" · "))
}
