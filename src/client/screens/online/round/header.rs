//! What an online round adds to the playfields: its room, the chat, whom the player aims at, and a note on each seat.

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    client::{
        online::{AddressBook, Online},
        screens::{
            captions::name_of,
            game::{Arena, SeatNote, header_height},
            online::{chat::unmuted, parts::connection_note, room::room_name},
        },
        ui::{El, Ui},
    },
    game::rules::entry,
    online::{
        connection::RemoteRound,
        protocol::{Reason, RoomKind},
    },
};

const MARGIN: f32 = 24.0;
const LINE: f32 = 26.0;
const CHAT_SHOWN: Duration = Duration::from_secs(8);

pub(super) fn note_seats(ui: Res<Ui>, online: Res<Online>, mut commands: Commands) {
    let Some(round) = &online.server_session.round else {
        return;
    };
    for (index, seat) in round.seats.iter().enumerate() {
        match note_on(&ui, round, index) {
            Some(note) => commands.entity(seat.game.0).insert(note),
            None => commands.entity(seat.game.0).remove::<SeatNote>(),
        };
    }
}

fn note_on(ui: &Ui, round: &RemoteRound, index: usize) -> Option<SeatNote> {
    let seat = &round.seats[index];
    let own = round
        .own_seat()
        .filter(|own| !own.standing.is_out && own.standing.placing.is_none());
    let (key, colour, is_trouble) = match seat.standing.forfeit {
        Some(Reason::GaveUp) => ("round.gave-up", ui.look.dim, true),
        Some(Reason::Left) => ("round.went", ui.look.dim, true),
        Some(_) => ("round.dropped", ui.look.dim, true),
        None if seat.standing.placing.is_some() || round.outcome.is_some() => return None,
        // The player goes on through a bad connection, so nothing may cover their piece. The header tells them.
        None if round.own == Some(index) => return None,
        None if seat.standing.is_lagging => ("round.lagging", ui.look.danger, true),
        None if own?.target == Some(index) => ("round.target", ui.look.accent, false),
        None if seat.target == round.own => ("round.attacker", ui.look.danger, false),
        None => return None,
    };
    Some(SeatNote {
        key,
        colour,
        is_trouble,
    })
}

pub(super) fn header(ui: &mut Ui, arena: &Arena, online: &Online, book: &AddressBook) -> El {
    let Some((room, round)) = online
        .server_session
        .room
        .as_ref()
        .zip(online.server_session.round.as_ref())
    else {
        return El::default();
    };
    let width = ui.size.x - 2.0 * MARGIN;
    let mut place = vec![room_name(ui, room)];
    let mut state = Vec::new();
    if arena.contest.is_solo() {
        // The mode's title has the left corner.
        state.append(&mut place);
    } else {
        place.push(ui.title_of(&round.rules));
    }
    if room.settings.wins_needed > 1 {
        place.push(ui.say_with("results.round", &[&round.ordinal.to_string()]));
    }
    if round.seats.len() > 2 {
        let left = arena
            .contest
            .seats()
            .iter()
            .filter(|seat| seat.is_in())
            .count();
        state.push(ui.say_with(
            "round.left",
            &[&left.to_string(), &round.seats.len().to_string()],
        ));
    }
    let watching = room
        .members
        .iter()
        .filter(|member| round.seats.iter().all(|seat| seat.card.member != member.id))
        .count();
    if watching > 0 {
        state.push(ui.say_with("round.watching", &[&watching.to_string()]));
    }
    let is_lagging = round.outcome.is_none()
        && round
            .own_seat()
            .is_some_and(|seat| seat.standing.is_lagging);
    if is_lagging {
        state.push(ui.say("round.lagging"));
    }
    let is_unranked =
        matches!(room.kind, RoomKind::Ranked(_)) && round.seats[0].standing.has_lagged;
    if is_unranked {
        state.push(ui.say("round.unranked"));
    }
    let (connection, is_bad) = connection_note(ui, online);
    if !connection.is_empty() {
        state.push(connection);
    }
    let share = if ui.is_narrow() { 0.48 } else { 0.3 };
    let ink = if is_bad || is_lagging || is_unranked {
        ui.look.danger
    } else {
        ui.look.dim
    };
    let ends = [
        ui.text(place.join(" · "), 15.0).bold(),
        El::text(state.join(" · "), 14.0, ink),
    ];
    let ends = El::row(12.0)
        .spread()
        .at(MARGIN, 12.0)
        .width(width)
        .height(LINE)
        .children(ends.map(|end| end.within(width * share)));
    let chat_room = if ui.is_narrow() { width } else { width * 0.37 };
    let chat = El::row(8.0)
        .centred()
        .at(MARGIN, header_height(ui) - LINE)
        .width(width)
        .height(LINE);
    let chat = chat.children(
        latest_chat(ui, online, book, chat_room)
            .into_iter()
            .flatten(),
    );
    El::layer()
        .child(ends)
        .child(chat)
        .children(aim_line(ui, arena, online, round))
}

/// Above the small boards.
fn aim_line(ui: &Ui, arena: &Arena, online: &Online, round: &RemoteRound) -> Option<El> {
    let attack = round.rules.ruleset().garbage.attack.as_ref()?;
    let own = round
        .own
        .filter(|_| round.seats.len() > 2 && arena.is_playing())?;
    let targeting = online.server_session.you()?.targeting;
    let count = round.knock_outs(own);
    let knock_outs = match entry(&attack.knock_out_percent, count as u32) {
        0 => count.to_string(),
        bonus => format!("{count} · +{bonus}%"),
    };
    let figure = |key: &str, value: String| {
        El::row(10.0)
            .align(AlignItems::Baseline)
            .child(ui.caption(key))
            .child(ui.text(value, 19.0).bold())
    };
    let aiming = figure("round.aiming", ui.say(&format!("targets.{targeting:?}")));
    let knock_outs = figure("round.knock-outs", knock_outs);
    let line = |room: Rect| {
        El::row(12.0)
            .spread()
            .at(room.min.x, room.min.y)
            .width(room.width())
            .height(40.0)
    };
    match arena.seating(ui).small[..] {
        [room] => Some(line(room).child(aiming).child(knock_outs)),
        [left, right] => {
            let attackers = round
                .seats
                .iter()
                .filter(|seat| seat.target == Some(own) && !seat.standing.is_out)
                .count();
            let attackers = figure("round.attackers", attackers.to_string());
            Some(
                El::layer()
                    .child(line(left).child(aiming))
                    .child(line(right).child(attackers).child(knock_outs)),
            )
        }
        _ => None,
    }
}

fn latest_chat(ui: &mut Ui, online: &Online, book: &AddressBook, width: f32) -> Option<[El; 2]> {
    let (line, text) = unmuted(online, book)
        .rev()
        .find_map(|line| Some((line, line.text()?)))?;
    ui.wake_in((line.at + CHAT_SHOWN).checked_sub(ui.now)?);
    let name = ui
        .text(name_of(ui, &line.from), 14.0)
        .bold()
        .colour(ui.look.accent)
        .within(width * 0.3);
    Some([name, ui.text(text, 14.0).cut_to(width * 0.68)])
}
