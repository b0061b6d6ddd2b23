//! The other players' boards, as large as their number allows.

use bevy::prelude::*;

use super::arena::{Arena, names_in, win_marks};
use crate::{
    client::{
        online::Online,
        screens::captions::{placing_name, team_colour, team_name},
        ui::{El, Quad, Ui},
        view::Well,
    },
    net::{Mirror, MirroredSeat, Reason},
    versus::Placing,
};

/// Under each board: its name, and a note.
const CAPTIONS: f32 = 38.0;
const GAP: f32 = 14.0;
/// Rows above the well, where a new piece shows.
const HEADROOM: f32 = 2.2;

pub(super) struct Note {
    pub text: String,
    pub colour: Color,
    /// Otherwise it is about attacks.
    pub is_trouble: bool,
}

pub(super) fn note_on(ui: &Ui, online: &Online, round: &Mirror, index: usize) -> Option<Note> {
    let (seat, own) = (&round.seats[index], round.own_seat().filter(|own| own.standing.placing.is_none()));
    let (key, colour, is_trouble) = match seat.standing.forfeit {
        Some(Reason::GaveUp) => ("round.gave-up", ui.look.dim, true),
        Some(Reason::Left) => ("round.went", ui.look.dim, true),
        Some(_) => ("round.dropped", ui.look.dim, true),
        None if round.own == Some(index) && online.is_reconnecting() => ("online.reconnecting", ui.look.danger, true),
        None if seat.standing.placing.is_some() || round.outcome.is_some() => return None,
        None if seat.standing.is_lagging => ("round.lagging", ui.look.danger, true),
        None if own?.target == Some(index) => ("round.target", ui.look.accent, false),
        None if seat.target == round.own => ("round.attacker", ui.look.danger, false),
        None => return None,
    };
    Some(Note { text: ui.say(key), colour, is_trouble })
}

/// A side's placing, over a board that is out.
pub(super) fn mark_over(ui: &Ui, well: Rect, placing: Placing) -> El {
    // The frame stays as it is.
    let well = well.inflate(-2.0);
    let ink = if placing == Placing(1) { ui.look.accent } else { ui.look.text };
    let text = El::text(placing_name(ui, placing), (well.width() * 0.24).clamp(12.0, 40.0), ink).bold();
    let veil = El::column(0.0).centred().at(well.min.x, well.min.y).width(well.width()).height(well.height());
    veil.fill(ui.look.background.with_alpha(0.72)).round(4.0 * ui.look.roundness).child(text)
}

pub(super) fn grid_of_small_boards(
    ui: &mut Ui,
    arena: &Arena,
    online: &Online,
    round: &Mirror,
    seats: &[usize],
    room: Rect,
) -> El {
    let well = round.rules.ruleset().well;
    let cells = Vec2::new(f32::from(well.width) + 0.6, f32::from(well.height) + HEADROOM);
    let grid = |columns: usize| Vec2::new(columns as f32, seats.len().div_ceil(columns) as f32);
    let cell_in = |columns: usize| ((room.size() / grid(columns) - Vec2::new(GAP, CAPTIONS)) / cells).min_element();
    let columns = (1..=seats.len()).max_by(|&a, &b| cell_in(a).total_cmp(&cell_in(b))).unwrap_or(1);
    let cell = cell_in(columns).max(1.0);
    let slot = Vec2::new((room.width() / columns as f32).min(cell * cells.x + 3.0 * GAP), cell * cells.y + CAPTIONS);
    let first = room.center() - slot * grid(columns) / 2.0;
    let (names, mut quads, mut labels) = (names_in(ui, round), Vec::new(), Vec::new());
    for (order, &index) in seats.iter().enumerate() {
        let seat = &round.seats[index];
        let Some(field) = arena.fields.get(seat.game) else { continue };
        let corner = first + slot * Vec2::new((order % columns) as f32, (order / columns) as f32);
        let space = Rect {
            min: corner + Vec2::new(GAP / 2.0, cell * (HEADROOM - 0.4)),
            max: corner + slot - Vec2::new(GAP / 2.0, CAPTIONS),
        };
        let (well, note) = (Well::fitted(ui, &round.rules, space), note_on(ui, online, round, index));
        quads.extend(well.draw(ui, &field, arena.effects.of(seat.game), None));
        let outer = well.outer();
        let frame =
            note.as_ref().filter(|note| !note.is_trouble).map(|note| Quad::new(outer.min, outer.size(), note.colour));
        quads.extend(frame.map(|frame| frame.round(4.0 * ui.look.roundness).outlined(2.0)));
        labels.extend(seat.standing.placing.map(|placing| mark_over(ui, outer, placing)));
        let ink = seat
            .card
            .team
            .map_or(if arena.is_in(seat) { ui.look.text } else { ui.look.dim }, |team| team_colour(ui, team));
        let name = El::text(&names[index], 14.0, ink).bold().within(slot.x - 6.0);
        let usual = || Note { text: team_and_wins(ui, online, seat), colour: ui.look.dim, is_trouble: false };
        let Note { text, colour, .. } = note.unwrap_or_else(usual);
        let captions = El::column(0.0).centred().at(corner.x, outer.max.y + 3.0).width(slot.x);
        labels.push(captions.child(name).child(El::text(text, 12.0, colour).within(slot.x - 6.0)));
    }
    let count = round.count_at(online.now);
    let count =
        (count > 0 && round.own.is_none()).then(|| ui.text(count.to_string(), 120.0).bold().colour(ui.look.accent));
    let middle = El::column(0.0).centred().at(room.min.x, room.min.y).width(room.width()).height(room.height());
    El::layer()
        .child(El::canvas(ui.size, quads).at(0.0, 0.0))
        .child(El::layer().children(labels))
        .child(middle.children(count))
}

fn team_and_wins(ui: &Ui, online: &Online, seat: &MirroredSeat) -> String {
    let team = seat.card.team.map(|team| team_name(ui, team)).unwrap_or_default();
    format!("{team} {}", win_marks(online, seat.card.wins)).trim().into()
}
