//! The two layouts of a file, read into one form.

use serde_json::Value;

use super::{Refusal, options::Options};
use crate::game::{replay::MAX_ROUNDS, sim::Button};

/// In one round.
const MAX_SEATS: usize = 16;
/// Of all seats and rounds together.
const MAX_FRAMES: u64 = 12 * 60 * 60 * 60;
const NAME_CHARS: usize = 40;
const KEYS: [(&str, Button); 8] = [
    ("moveLeft", Button::Left),
    ("moveRight", Button::Right),
    ("softDrop", Button::SoftDrop),
    ("hardDrop", Button::HardDrop),
    ("rotateCW", Button::Clockwise),
    ("rotateCCW", Button::Anticlockwise),
    ("rotate180", Button::HalfTurn),
    ("hold", Button::Hold),
];

pub(super) struct Recording {
    /// Seconds since 1970.
    pub date: u64,
    /// None is empty, and each player has the same seat in all.
    pub rounds: Vec<Vec<RecordedGame>>,
}

pub(super) struct RecordedGame {
    pub player: String,
    pub options: Options,
    /// Each with its frame.
    pub events: Vec<(u32, Event)>,
    pub last_frame: u32,
    pub has_won: bool,
    pub totals: Totals,
    /// The last one, as `Board::drawn` gives it.
    pub board: Option<Vec<String>>,
}

pub(super) struct Totals {
    pub pieces: u32,
    pub lines: u32,
    pub attack: u32,
    pub sent: u32,
    pub dug: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Event {
    Key(KeyEvent),
    Attack(IncomingAttack),
    /// The attack with this id is on its way to the board.
    Confirm(u32),
}

#[derive(Clone, Copy)]
pub(super) struct KeyEvent {
    pub button: Button,
    pub is_down: bool,
    /// How far into its frame it came, from 0 up to 1.
    pub subframe: f64,
    /// It was down before play began.
    pub is_early: bool,
}

#[derive(Clone, Copy)]
pub(super) struct IncomingAttack {
    pub id: u32,
    pub rows: u8,
    /// Newer files leave it to chance.
    pub hole: Option<u8>,
    /// How many of this player's attacks its sender had seen.
    pub seen: Option<u32>,
}

fn whole(value: &Value) -> Option<u32> {
    value.as_f64().map(|number| number as u32)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The first of these that is there.
fn either<'a>(first: &'a Value, second: &'a Value) -> &'a Value {
    if first.is_null() { second } else { first }
}

impl Recording {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let file: Value =
            serde_json::from_str(text).map_err(|why| Refusal::NotJson(why.to_string()))?;
        let written = games_by_round(&file);
        if written.len() > MAX_ROUNDS {
            return Err(Refusal::TooLarge("200 rounds"));
        }
        if written.iter().any(|round| round.len() > MAX_SEATS) {
            return Err(Refusal::TooLarge("16 players"));
        }
        if written.is_empty() || written.iter().any(Vec::is_empty) {
            return Err(Refusal::Lacks("game"));
        }

        let owner = either(&file["user"]["username"], &file["users"][0]["username"]);
        let mut rounds = Vec::new();
        for round in written {
            let games = round
                .into_iter()
                .map(|game| RecordedGame::read(game, owner));
            rounds.push(games.collect::<Result<Vec<RecordedGame>, Refusal>>()?);
        }
        let frames = rounds
            .iter()
            .flatten()
            .map(|game| u64::from(game.last_frame));
        if frames.sum::<u64>() > MAX_FRAMES {
            return Err(Refusal::TooLarge("12 hours of play"));
        }
        keep_seats(&mut rounds)?;

        let date = file["ts"]
            .as_str()
            .and_then(|text| text.parse::<jiff::Timestamp>().ok());
        Ok(Self {
            // A date of 0 would mark it as simulated.
            date: date.map_or(1, |date| date.as_second().max(1) as u64),
            rounds,
        })
    }
}

fn games_by_round(file: &Value) -> Vec<Vec<&Value>> {
    if let Some(rounds) = file["replay"]["rounds"].as_array() {
        let games = rounds
            .iter()
            .map(|round| list(round).iter().map(|seat| &seat["replay"]).collect());
        return games.collect();
    }
    if let Some(rounds) = file["data"].as_array() {
        return rounds
            .iter()
            .map(|round| list(&round["replays"]).iter().collect())
            .collect();
    }
    vec![vec![either(&file["replay"], &file["data"])]]
}

/// In the file, players change seats from round to round.
fn keep_seats(rounds: &mut [Vec<RecordedGame>]) -> Result<(), Refusal> {
    let names: Vec<String> = rounds[0].iter().map(|game| game.player.clone()).collect();
    if names.len() == 1 && rounds.len() > 1 {
        return Err(Refusal::Lacks("opponent"));
    }
    for round in rounds.iter_mut().skip(1) {
        round.sort_by_key(|game| names.iter().position(|name| *name == game.player));
        if !round.iter().map(|game| &game.player).eq(&names) {
            return Err(Refusal::PlayersChange);
        }
    }
    Ok(())
}

impl RecordedGame {
    fn read(game: &Value, owner: &Value) -> Result<Self, Refusal> {
        let events = game["events"].as_array().ok_or(Refusal::Lacks("events"))?;
        let first_of = |kind: &str| {
            events
                .iter()
                .find(|event| event["type"] == kind)
                .unwrap_or(&Value::Null)
        };
        let written_options = either(&game["options"], &first_of("full")["data"]["options"]);
        let options = Options::read(written_options)?;

        let end = first_of("end");
        let last_state = either(&end["data"]["export"], &end["data"]);
        let stats = either(&game["results"]["stats"], &last_state["stats"]);
        let ending = either(&game["results"]["gameoverreason"], &end["data"]["reason"]);
        let name = either(&written_options["username"], owner)
            .as_str()
            .unwrap_or("?");
        Ok(Self {
            player: name
                .chars()
                .filter(|letter| !letter.is_control())
                .take(NAME_CHARS)
                .collect(),
            options,
            events: events.iter().filter_map(read_event).collect(),
            last_frame: whole(either(&end["frame"], &game["frames"]))
                .ok_or(Refusal::Lacks("end"))?,
            has_won: ending == "winner",
            totals: Totals::read(stats).ok_or(Refusal::Lacks("totals"))?,
            board: last_state["game"]["board"]
                .as_array()
                .map(|rows| read_board(rows)),
        })
    }
}

impl Totals {
    fn read(stats: &Value) -> Option<Self> {
        let garbage = |key: &str| whole(&stats["garbage"][key]).unwrap_or(0);
        Some(Self {
            pieces: whole(&stats["piecesplaced"])?,
            lines: whole(&stats["lines"])?,
            attack: garbage("attack"),
            sent: garbage("sent"),
            dug: garbage("cleared"),
        })
    }
}

fn read_board(rows: &[Value]) -> Vec<String> {
    let drawn = |row: &Value| -> String {
        list(row)
            .iter()
            .map(|cell| if cell.is_null() { '.' } else { 'X' })
            .collect()
    };
    rows.iter()
        .map(drawn)
        .skip_while(|row| !row.contains('X'))
        .collect()
}

/// `None` for whatever does not act on the board.
fn read_event(event: &Value) -> Option<(u32, Event)> {
    let data = &event["data"];
    let read = match event["type"].as_str()? {
        kind @ ("keydown" | "keyup") => Event::Key(KeyEvent {
            button: KEYS.iter().find(|(name, _)| data["key"] == *name)?.1,
            is_down: kind == "keydown",
            subframe: data["subframe"].as_f64().unwrap_or(0.0).clamp(0.0, 0.99),
            is_early: data["hoisted"] == true,
        }),
        // Older files wrap the message once more.
        "ige" if data["type"] == "ige" => read_message(&data["data"])?,
        "ige" => read_message(data)?,
        _ => return None,
    };
    Some((whole(&event["frame"])?, read))
}

fn read_message(message: &Value) -> Option<Event> {
    let data = &message["data"];
    if data["type"] != "garbage" {
        return None;
    }
    let id = whole(either(&data["iid"], &message["cid"]))?;
    match message["type"].as_str()? {
        "interaction" => Some(Event::Attack(IncomingAttack {
            id,
            rows: data["amt"].as_f64()? as u8,
            hole: data["column"].as_f64().map(|column| (column as u8).min(9)),
            seen: whole(&data["ackiid"]),
        })),
        "interaction_confirm" => Some(Event::Confirm(id)),
        _ => None,
    }
}
