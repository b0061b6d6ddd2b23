//! Draws a tournament: its bracket, and its standings.

use std::{collections::BTreeMap, ops::Range};

use bevy::prelude::*;

use crate::{
    client::{
        screens::captions::placing_name,
        ui::{El, QrCode, Quad, Ui, blend, width_of},
    },
    game::versus::{Format, MatchNumber, Placing, Section, Seed},
    online::protocol::{EntrantView, MatchState, MatchView, TournamentPhase, TournamentView},
};

const HEADING: f32 = 22.0;
const GAP: Vec2 = Vec2::new(20.0, 6.0);
/// Of a match's card.
const SMALLEST: Vec2 = Vec2::new(104.0, 36.0);
const LARGEST: Vec2 = Vec2::new(220.0, 62.0);

pub(super) fn name_in(ui: &Ui, view: &TournamentView, seed: Option<Seed>) -> String {
    view.entrant(seed)
        .map_or("–".into(), |entrant| entrant_name(ui, entrant))
}

pub(super) fn entrant_name(ui: &Ui, entrant: &EntrantView) -> String {
    let name = entrant.name.to_string();
    if entrant.is_bot {
        ui.say_with("seat.program", &[&name])
    } else {
        name
    }
}

pub(super) fn round_name(ui: &Ui, view: &TournamentView, game: &MatchView) -> String {
    let (key, number) = view.round_name(game);
    ui.say_with(key, &[&number.to_string()])
}

/// How far it has got, or who has won it.
pub(super) fn state_of(ui: &Ui, view: &TournamentView) -> String {
    match view.phase {
        TournamentPhase::Entering => ui.say_with(
            "cup.entered",
            &[
                &view.entrants.len().to_string(),
                &view.settings.players.to_string(),
            ],
        ),
        TournamentPhase::Playing => {
            let over = view.matches.iter().filter(|game| game.is_over()).count();
            ui.say_with(
                "cup.played",
                &[&over.to_string(), &view.matches.len().to_string()],
            )
        }
        TournamentPhase::Finished => match view.standings()[..] {
            [first, second, ..] if first.placing < second.placing => {
                ui.say_with("cup.champion", &[&entrant_name(ui, first)])
            }
            _ => ui.say("cup.shared"),
        },
    }
}

/// `room` of `count` things, with the one at `wanted` among them.
fn window(count: usize, room: usize, wanted: usize) -> Range<usize> {
    let room = room.clamp(1, count.max(1));
    let start = wanted
        .saturating_sub((room - 1) / 2)
        .min(count.saturating_sub(room));
    start..(start + room).min(count)
}

/// As much as fits is shown, round the `marked` match or else those that are on.
pub(super) fn bracket(
    ui: &Ui,
    view: &TournamentView,
    marked: Option<MatchNumber>,
    size: Vec2,
) -> El {
    let upper = [
        view.rounds_of(Section::Main),
        view.rounds_of(Section::Final),
    ]
    .concat();
    let bands: Vec<Vec<Vec<&MatchView>>> = [upper, view.rounds_of(Section::Lower)]
        .into_iter()
        .filter(|band| !band.is_empty())
        .collect();
    let band_size = size.with_y(size.y / bands.len().max(1) as f32);
    let mut cards: BTreeMap<MatchNumber, (&MatchView, Rect)> = BTreeMap::new();
    let mut headings = Vec::new();
    for (index, band) in bands.iter().enumerate() {
        let top = Vec2::Y * band_size.y * index as f32;
        for column in lay_out(
            band,
            marked,
            Rect {
                min: top,
                max: top + band_size,
            },
        ) {
            let (first, place) = column[0];
            let heading = ui
                .caption_of(&round_name(ui, view, first))
                .within(place.width() + GAP.x - 4.0);
            headings.push(heading.at(place.min.x, top.y));
            cards.extend(column.into_iter().map(|card| (card.0.number, card)));
        }
    }
    let mut lines = Vec::new();
    for (game, from) in cards.values() {
        let next = game.next.and_then(|next| cards.get(&next));
        // The lower bracket's last winner goes up to the final, which needs no line across the page.
        if let Some((_, to)) = next.filter(|(next, _)| {
            (next.section == Section::Lower) == (game.section == Section::Lower)
        }) {
            let ends = [
                from.center().with_x(from.max.x),
                to.center().with_x(to.min.x),
            ];
            lines.push(Quad::line(
                ends[0],
                ends[1],
                1.5,
                blend(ui.look.line, ui.look.dim, 0.5),
            ));
        }
    }
    let cards = cards
        .values()
        .map(|&(game, place)| card(ui, view, game, marked == Some(game.number), place));
    El::column(0.0)
        .width(size.x)
        .height(size.y)
        .child(El::canvas(size, lines).at(0.0, 0.0))
        .children(headings)
        .children(cards)
}

/// The cards of each round that is in view.
fn lay_out<'a>(
    rounds: &[Vec<&'a MatchView>],
    marked: Option<MatchNumber>,
    room: Rect,
) -> Vec<Vec<(&'a MatchView, Rect)>> {
    let interest = |game: &MatchView| {
        (
            Some(game.number) == marked,
            game.room().is_some(),
            !game.is_over(),
        )
    };
    let keenest = |games: &[&MatchView]| {
        (0..games.len())
            .rev()
            .max_by_key(|&index| interest(games[index]))
            .unwrap_or_default()
    };
    let is_all_over = rounds
        .iter()
        .flatten()
        .all(|game| interest(game) == (false, false, false));
    let leaders: Vec<&MatchView> = rounds.iter().map(|round| round[keenest(round)]).collect();
    let wanted = if is_all_over {
        rounds.len() - 1
    } else {
        keenest(&leaders)
    };
    let columns = window(
        rounds.len(),
        ((room.width() + GAP.x) / (SMALLEST.x + GAP.x)) as usize,
        wanted,
    );
    let height = room.height() - HEADING;
    let most_rows = (height / (SMALLEST.y + GAP.y)) as usize;
    let fullest = rounds[columns.clone()]
        .iter()
        .map(Vec::len)
        .max()
        .unwrap_or(1)
        .clamp(1, most_rows.max(1));
    let slot = Vec2::new(
        (room.width() + GAP.x) / columns.len() as f32,
        height / fullest as f32,
    );
    let card = (slot - GAP).min(LARGEST).floor();
    let column = |(order, round): (usize, &Vec<&'a MatchView>)| {
        let rows = window(round.len(), most_rows, keenest(round));
        let pitch = height / rows.len() as f32;
        let place = |row: usize| {
            let corner = (room.min
                + Vec2::new(
                    slot.x * order as f32,
                    HEADING + pitch * (row as f32 + 0.5) - card.y / 2.0,
                ))
            .floor();
            Rect {
                min: corner,
                max: corner + card,
            }
        };
        round[rows]
            .iter()
            .enumerate()
            .map(|(row, &game)| (game, place(row)))
            .collect()
    };
    rounds[columns].iter().enumerate().map(column).collect()
}

fn card(ui: &Ui, view: &TournamentView, game: &MatchView, is_marked: bool, place: Rect) -> El {
    let size = (place.height() * 0.33).clamp(12.0, 19.0);
    let side = |side: usize| {
        let player = game.players[side];
        let has_won = player.is_some() && player == game.winner();
        let ink = if player.is_some() && player == view.you {
            ui.look.accent
        } else if player.is_none() || game.is_over() && !has_won {
            ui.look.dim
        } else {
            ui.look.text
        };
        let score = match game.state {
            MatchState::Waiting => String::new(),
            MatchState::Over {
                is_forfeit: true, ..
            } if !has_won => "×".into(),
            _ => game.wins[side].to_string(),
        };
        let name = view
            .entrant(player)
            .map_or("–".into(), |entrant| entrant.name.to_string());
        let texts = [
            El::text(name, size, ink).cut_to(place.width() - 20.0 - size),
            El::text(score, size, ink),
        ];
        El::row(4.0)
            .spread()
            .children(texts.map(|text| if has_won { text.bold() } else { text }))
    };
    let edge = if is_marked {
        ui.look.accent
    } else if game.room().is_some() {
        ui.look.good
    } else {
        ui.look.line
    };
    let frame = El::column(0.0)
        .centred()
        .align(AlignItems::Stretch)
        .at(place.min.x, place.min.y)
        .width(place.width())
        .height(place.height());
    frame
        .padding(7.0, 0.0)
        .fill(ui.look.panel)
        .outline(edge)
        .round(6.0 * ui.look.roundness)
        .children([side(0), side(1)])
}

/// What says most: a round robin's table, or else the bracket.
pub(super) fn overview(
    ui: &Ui,
    view: &TournamentView,
    marked: Option<MatchNumber>,
    size: Vec2,
) -> El {
    if view.settings.format != Format::RoundRobin {
        return bracket(ui, view, marked, size);
    }
    let line = |entrant: &EntrantView| {
        let place = placing_name(ui, Placing(entrant.placing));
        (
            format!("{place}  {}", entrant_name(ui, entrant)),
            format!("{}–{}", entrant.wins, entrant.losses),
        )
    };
    name_table(ui, view.standings().into_iter().map(line).collect(), size)
}

/// Names, each with a figure, in as many columns as they need. Those that do not fit are left out.
pub(super) fn name_table(ui: &Ui, lines: Vec<(String, String)>, size: Vec2) -> El {
    const ROWS: Range<f32> = 22.0..44.0;
    let inner = size - 28.0;
    let most_columns = ((inner.x / 150.0) as usize).max(1);
    let rows_in = |columns: usize| lines.len().div_ceil(columns).max(1);
    let fits = |&columns: &usize| inner.y / rows_in(columns) as f32 >= 32.0;
    let columns = (1..most_columns).find(fits).unwrap_or(most_columns);
    let height = (inner.y / rows_in(columns) as f32)
        .clamp(ROWS.start, ROWS.end)
        .floor();
    let rows = rows_in(columns).min((inner.y / height) as usize).max(1);
    let width = (inner.x / columns as f32).floor();
    let row = |(name, figure): &(String, String)| {
        let size = height * 0.56;
        let name = ui
            .text(name, size)
            .within(width - 24.0 - width_of(figure) * size);
        El::row(6.0)
            .spread()
            .height(height)
            .padding(8.0, 0.0)
            .child(name)
            .child(El::text(figure, size, ui.look.accent).bold())
    };
    let column =
        |lines: &[(String, String)]| El::column(0.0).width(width).children(lines.iter().map(row));
    let table = El::row(0.0)
        .align(AlignItems::Start)
        .children(lines.chunks(rows).take(columns).map(column));
    ui.panel()
        .padding(14.0, 14.0)
        .width(size.x)
        .height(size.y)
        .child(table)
}

/// The names so far, beside the code that lets more in.
pub(super) fn entering(ui: &Ui, view: &TournamentView, code: &QrCode, size: Vec2) -> El {
    let side = (size.x * 0.42).min(size.y - 30.0);
    let names = view
        .entrants
        .iter()
        .map(|entrant| (entrant_name(ui, entrant), String::new()));
    let code = El::column(8.0)
        .width(side)
        .child(code.draw(ui, side))
        .child(ui.paragraph(ui.say("room.scan"), 15.0));
    El::row(16.0)
        .align(AlignItems::Start)
        .child(name_table(
            ui,
            names.collect(),
            size - Vec2::X * (side + 16.0),
        ))
        .child(code)
}
