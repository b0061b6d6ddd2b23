//! A round's playfields: the player's own at full size, and the others beside it.

use std::time::Duration;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::small_board::{grid_of_small_boards, mark_over, note_on};
use crate::{
    client::{
        files::Records,
        online::{AddressBook, Online},
        play::Fields,
        screens::{
            captions::{name_of, name_over, seat_names},
            online::{chat::unmuted, parts::connection_note, room::room_name},
        },
        ui::{El, FOOT, Ui},
        view::{AllEffects, Hud, Layout},
    },
    net::{Mirror, MirroredSeat, RoomKind},
};

const MARGIN: f32 = 24.0;
const HEADER_LINE: f32 = 26.0;
const AIM_LINE: f32 = 46.0;
const CHAT_SHOWN: Duration = Duration::from_secs(8);

#[derive(SystemParam)]
pub(super) struct Arena<'w, 's> {
    pub fields: Fields<'w, 's>,
    pub effects: AllEffects<'w, 's>,
    records: Res<'w, Records>,
}

pub(super) fn names_in(ui: &Ui, round: &Mirror) -> Vec<String> {
    let stored: Vec<String> = round.seats.iter().map(|seat| seat.card.identity.stored()).collect();
    seat_names(ui, stored.iter())
}

/// Such as `●●○`, in a match of several rounds.
pub(super) fn win_marks(online: &Online, wins: u8) -> String {
    let needed = online.visit.room.as_ref().map_or(1, |room| room.settings.wins_needed);
    match needed {
        1 => String::new(),
        2 | 3 => (0..needed).map(|win| if win < wins { '●' } else { '○' }).collect(),
        _ => format!("{wins}/{needed}"),
    }
}

impl Arena<'_, '_> {
    pub fn is_in(&self, seat: &MirroredSeat) -> bool {
        seat.standing.forfeit.is_none() && self.fields.get(seat.game).is_some_and(|field| field.ending().is_none())
    }

    pub fn draw(&self, ui: &mut Ui, online: &Online, book: &AddressBook, round: &Mirror) -> El {
        let top = 12.0 + HEADER_LINE * if ui.is_narrow() { 2.0 } else { 1.0 };
        let room = Rect::new(0.0, top, ui.size.x, ui.size.y - FOOT - if ui.is_narrow() { 24.0 } else { 0.0 });
        let others: Vec<usize> = (0..round.seats.len()).filter(|&seat| Some(seat) != round.own).collect();
        let screen = El::layer().child(self.header(ui, online, book, round));
        let inset = |room: Rect| Rect::new(room.min.x + MARGIN, room.min.y, room.max.x - MARGIN, room.max.y);
        match (round.own, &others[..]) {
            (Some(own), []) => screen.child(self.large_board(ui, online, round, own, room)),
            (Some(first), &[second]) | (None, &[first, second]) => {
                let (one, other) = split(ui, room, 0.5);
                screen
                    .child(self.large_board(ui, online, round, first, one))
                    .child(self.large_board(ui, online, round, second, other))
            }
            (Some(own), _) => {
                let (large, rest) = split(ui, room, if ui.is_narrow() { 0.62 } else { 0.54 });
                let rest = if ui.is_narrow() { inset(rest) } else { Rect { max: rest.max - Vec2::X * MARGIN, ..rest } };
                let aim = self
                    .aim_line(ui, online, round, own)
                    .at(rest.min.x, rest.min.y)
                    .width(rest.width())
                    .height(AIM_LINE);
                let small = grid_of_small_boards(
                    ui,
                    self,
                    online,
                    round,
                    &others,
                    Rect { min: rest.min + Vec2::Y * AIM_LINE, ..rest },
                );
                screen.child(self.large_board(ui, online, round, own, large)).child(aim).child(small)
            }
            (None, _) => screen.child(grid_of_small_boards(ui, self, online, round, &others, inset(room))),
        }
    }

    fn large_board(&self, ui: &mut Ui, online: &Online, round: &Mirror, index: usize, room: Rect) -> El {
        let (seat, is_solo) = (&round.seats[index], round.seats.len() == 1);
        let Some(field) = self.fields.get(seat.game) else { return El::default() };
        let name_height = if is_solo { 0.0 } else { 30.0 };
        let layout = Layout::new(ui, &round.rules, Rect { min: room.min + Vec2::Y * name_height, ..room }, false);
        let table = is_solo.then(|| self.records.tables.get(&round.fingerprint)).flatten();
        let hud =
            Hud { field, effects: self.effects.of(seat.game), table, hint: None, hidden: false, is_replay: false }
                .draw(ui, layout);
        let name = (!is_solo).then(|| {
            name_over(ui, layout, &names_in(ui, round)[index], seat.card.team, &win_marks(online, seat.card.wins))
        });
        let count = round.count_at(online.now);
        let count = (count > 0).then(|| ui.text(count.to_string(), 96.0 * layout.unit).bold().colour(ui.look.accent));
        // The player goes on through a lost connection, so nothing may cover their piece. The header tells them.
        let is_steered = round.own == Some(index) && seat.standing.forfeit.is_none() && online.is_reconnecting();
        let trouble = note_on(ui, online, round, index).filter(|note| note.is_trouble && !is_steered).map(|note| {
            ui.panel().padding(14.0, 8.0).outline(note.colour).child(El::text(note.text, 16.0, note.colour).bold())
        });
        let outer = layout.well.outer();
        let over_well =
            El::column(10.0).centred().at(outer.min.x, outer.min.y + outer.height() * 0.12).width(outer.width());
        let placing =
            seat.standing.placing.filter(|_| round.seats.len() > 2).map(|placing| mark_over(ui, outer, placing));
        El::layer().child(hud).children(name).children(placing).child(over_well.children(count).children(trouble))
    }

    fn aim_line(&self, ui: &Ui, online: &Online, round: &Mirror, own: usize) -> El {
        if round.rules.ruleset().garbage.attack.is_none() {
            return El::default();
        }
        let targeting = online.visit.you().map(|you| you.targeting).unwrap_or_default();
        let is_knocked_out =
            |seat: &&MirroredSeat| seat.attacker == Some(own) && seat.standing.forfeit.is_none() && !self.is_in(seat);
        let figure = |key: &str, value: String| {
            El::row(10.0).align(AlignItems::Baseline).child(ui.caption(key)).child(ui.text(value, 19.0).bold())
        };
        El::row(12.0)
            .spread()
            .child(figure("round.aiming", ui.say(&format!("targets.{targeting:?}"))))
            .child(figure("round.knock-outs", round.seats.iter().filter(is_knocked_out).count().to_string()))
    }

    fn header(&self, ui: &mut Ui, online: &Online, book: &AddressBook, round: &Mirror) -> El {
        let (room, width) = (online.visit.room.as_ref(), ui.size.x - 2.0 * MARGIN);
        let has_rounds = room.is_some_and(|room| room.settings.wins_needed > 1);
        let place = [
            room.map(|room| room_name(ui, room)),
            Some(ui.title_of(&round.rules)),
            has_rounds.then(|| ui.say_with("results.round", &[&round.ordinal.to_string()])),
        ];
        let left = round.seats.iter().filter(|seat| self.is_in(seat)).count();
        let watching = room.map_or(0, |room| {
            room.members.iter().filter(|member| round.seats.iter().all(|seat| seat.card.member != member.id)).count()
        });
        let is_unranked =
            room.is_some_and(|room| matches!(room.kind, RoomKind::Ranked(_))) && round.seats[0].standing.has_lagged;
        let (connection, is_bad) = connection_note(ui, online);
        let state = [
            (round.seats.len() > 2)
                .then(|| ui.say_with("round.left", &[&left.to_string(), &round.seats.len().to_string()])),
            (watching > 0).then(|| ui.say_with("round.watching", &[&watching.to_string()])),
            is_unranked.then(|| ui.say("round.unranked")),
            Some(connection).filter(|note| !note.is_empty()),
        ];
        let joined =
            |parts: &[Option<String>]| parts.iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" · ");
        let share = if ui.is_narrow() { 0.48 } else { 0.3 };
        let ends = [
            ui.text(joined(&place), 15.0).bold().within(width * share),
            El::text(joined(&state), 14.0, if is_bad || is_unranked { ui.look.danger } else { ui.look.dim })
                .within(width * share),
        ];
        let ends = El::row(12.0).spread().at(MARGIN, 12.0).width(width).height(HEADER_LINE).children(ends);
        let (chat_top, chat_room) = if ui.is_narrow() { (12.0 + HEADER_LINE, width) } else { (12.0, width * 0.37) };
        let chat = El::row(8.0).centred().at(MARGIN, chat_top).width(width).height(HEADER_LINE);
        El::layer().child(ends).child(chat.children(latest_chat(ui, online, book, chat_room).into_iter().flatten()))
    }
}

fn latest_chat(ui: &mut Ui, online: &Online, book: &AddressBook, width: f32) -> Option<[El; 2]> {
    let line = unmuted(online, book).next_back()?;
    ui.wake_in((line.at + CHAT_SHOWN).checked_sub(ui.now)?);
    let name = ui.text(name_of(ui, &line.from), 14.0).bold().colour(ui.look.accent).within(width * 0.3);
    Some([name, ui.text(&line.text, 14.0).cut_to(width * 0.68)])
}

/// Side by side, or one above the other in a narrow window.
fn split(ui: &Ui, room: Rect, share: f32) -> (Rect, Rect) {
    let middle = room.min + room.size() * share;
    match ui.is_narrow() && room.height() > room.width() {
        true => (Rect { max: room.max.with_y(middle.y), ..room }, Rect { min: room.min.with_y(middle.y), ..room }),
        false => (Rect { max: room.max.with_x(middle.x), ..room }, Rect { min: room.min.with_x(middle.x), ..room }),
    }
}
