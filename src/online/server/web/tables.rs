//! The tables of the pages. A `minor` column is left out on a phone, so that names and results always show.

use maud::{Markup, html};

use super::{parts::encoded, wording::Wording};
use crate::{
    game::rules::Ranking,
    online::{
        protocol::{
            BoardCard, BoardEntry, GameId, Listing, Name, PastRound, RatingEntry, RoundKind,
        },
        server::boards::shipped,
    },
};

/// In a query, because a browser would take the name `..` in a path for a step back.
pub(super) fn player_link(name: &Name) -> Markup {
    html! { a href={ "/players?name=" (encoded(name)) } { bdi { (name) } } }
}

fn replay_link(words: Wording, game: Option<&GameId>) -> Markup {
    html! { @if let Some(game) = game { a href={ "/replays/" (game) } aria-label=(words.say("web.replay")) { "▶" span.minor { " " (words.say("web.replay")) } } } }
}

fn grouped(number: u64) -> String {
    let digits = number.to_string();
    digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect::<Vec<_>>()
        .join(",")
}

fn clock(seconds: f64) -> String {
    let hundredths = (seconds * 1000.0).round() as u64 / 10;
    format!(
        "{}:{:02}.{:02}",
        hundredths / 6000,
        hundredths / 100 % 60,
        hundredths % 100
    )
}

fn date(seconds: u64) -> String {
    let moment = jiff::Timestamp::from_second(seconds as i64).unwrap_or_default();
    moment.strftime("%Y-%m-%d %H:%M").to_string()
}

/// A room's own rules may have any name, and then that is their title.
pub(super) fn rules_title(words: Wording, name: &str) -> String {
    shipped(name).map_or_else(|| name.into(), |rules| rules.title(words.code))
}

pub(super) fn board_title(words: Wording, board: &BoardCard) -> String {
    let mut title = if board.name.mode().is_some() {
        format!("{} · {}", board.rules, words.say("boards.club"))
    } else {
        rules_title(words, &board.rules)
    };
    if let Some(date) = board.name.date() {
        title = format!("{} · {title} · {date}", words.say("online.daily"));
    }
    match board.name.split() {
        (_, Some(fingerprint)) => {
            format!("{title} · {} {fingerprint:.4}", words.say("boards.earlier"))
        }
        (_, None) => title,
    }
}
impl Ranking {
    fn result_of(self, entry: &BoardEntry) -> String {
        match (self, &entry.grade) {
            _ if self.is_by_time() => clock(entry.figure as f64 / 1000.0),
            (Self::Grade, Some(grade)) => format!("{grade} · {}", grouped(entry.score)),
            (Self::Grade, None) => grouped(entry.score),
            _ if entry.figure < 0 => format!("−{}", grouped(entry.figure.unsigned_abs())),
            _ => grouped(entry.figure.unsigned_abs()),
        }
    }
}

/// The key of its words, if it has any, and whether a phone leaves it out.
type Heading = (&'static str, bool);

pub(super) fn table(
    words: Wording,
    headings: &[Heading],
    rows: Vec<Markup>,
    if_empty: &str,
) -> Markup {
    html! {
        @if rows.is_empty() {
            p.none { (words.say(if_empty)) }
        } @else {
            table {
                @if !headings.is_empty() {
                    thead { tr { @for &(key, is_minor) in headings { th.minor[is_minor] { @if !key.is_empty() { (words.say(key)) } } } } }
                }
                tbody { @for row in rows { tr { (row) } } }
            }
        }
    }
}

fn names(names: &[Name]) -> Markup {
    html! { @for (index, name) in names.iter().enumerate() { @if index > 0 { ", " } (player_link(name)) } }
}

pub(super) fn rooms_table(words: Wording, rooms: &[Listing]) -> Markup {
    let row = |room: &Listing| {
        html! {
            td { a href={ "/rooms/" (encoded(&room.code)) } { code { (room.code) } } }
            td.wide { bdi { (room.title) } div.tag { (names(&room.names)) } }
            td.minor { bdi { (rules_title(words, &room.rules)) } }
            td { (room.players) " / " (room.seats) }
            td.minor { (room.watching) }
            td.minor { (words.say(if room.playing { "hall.playing" } else { "hall.waiting" })) }
        }
    };
    let headings = [
        ("web.code", false),
        ("room.title", false),
        ("records.rules", true),
        ("web.players", false),
        ("web.watching", true),
        ("", true),
    ];
    table(
        words,
        &headings,
        rooms.iter().map(row).collect(),
        "hall.no-rooms",
    )
}

/// With `is_full`, it has headings and every column.
pub(super) fn board_table(
    words: Wording,
    board: &BoardCard,
    entries: &[BoardEntry],
    is_full: bool,
) -> Markup {
    let row = |(place, entry): (u32, &BoardEntry)| {
        html! {
            td.place { (place) }
            td.wide { (player_link(&entry.name)) }
            td.result { (board.ranking.result_of(entry)) }
            @if is_full {
                td.minor { (entry.lines) }
                td.minor { (clock(entry.seconds)) }
                td.minor { (date(entry.date)) }
            }
            td { (replay_link(words, Some(&entry.replay))) }
        }
    };
    let headings = [
        ("", false),
        ("online.name", false),
        ("web.result", false),
        ("hud.lines", true),
        ("hud.time", true),
        ("web.date", true),
        ("", false),
    ];
    table(
        words,
        if is_full { &headings } else { &[] },
        (1..).zip(entries).map(row).collect(),
        "boards.empty",
    )
}

pub(super) fn ratings_table(words: Wording, entries: &[RatingEntry], is_full: bool) -> Markup {
    let row = |(place, entry): (u32, &RatingEntry)| {
        html! {
            td.place { (place) }
            td.wide { (player_link(&entry.name)) }
            td.result { (entry.rating) @if entry.provisional { "?" } small.minor { " ±" (2 * entry.deviation) } }
            @if is_full { td.minor { (entry.wins) " / " (entry.rounds) } }
            td { (replay_link(words, entry.replay.as_ref())) }
        }
    };
    let headings = [
        ("", false),
        ("online.name", false),
        ("online.rating", false),
        ("results.rounds", true),
        ("", false),
    ];
    table(
        words,
        if is_full { &headings } else { &[] },
        (1..).zip(entries).map(row).collect(),
        "boards.empty",
    )
}

/// A placing, or what the mode is ranked by.
fn outcome(words: Wording, round: &PastRound) -> String {
    let is_a_race = shipped(&round.rules).is_some_and(|rules| rules.ruleset().ranking.is_by_time());
    if !round.finished {
        words.say("web.unfinished")
    } else if round.seats > 1 {
        words
            .say("web.placed")
            .replace("{0}", &round.placing.to_string())
            .replace("{1}", &round.seats.to_string())
    } else if is_a_race && round.kind != RoundKind::Room {
        clock(round.round_seconds)
    } else {
        words
            .say("web.points")
            .replace("{0}", &grouped(round.score))
    }
}

pub(super) fn history_table(words: Wording, rounds: &[PastRound]) -> Markup {
    let row = |round: &PastRound| {
        html! {
            td.minor { (date(round.date)) }
            td.wide {
                bdi { (rules_title(words, &round.rules)) }
                div.tag {
                    (words.say(&format!("web.kind-{}", round.kind.name())))
                    @if round.bot { " · " (words.say("online.bot")) }
                    @if !round.opponents.is_empty() { " · " (words.say("web.against")) " " (names(&round.opponents)) }
                }
            }
            td.result[round.finished].none[!round.finished] { (outcome(words, round)) }
            td.minor { (words.say("web.lines").replace("{0}", &round.lines.to_string())) }
            td.minor { @if round.finished { (clock(round.round_seconds)) } }
            td.minor { @if let Some(rating) = round.rating { (rating) } }
            td { (replay_link(words, round.replay.as_ref())) }
        }
    };
    let headings = [
        ("web.date", true),
        ("records.rules", false),
        ("web.result", false),
        ("hud.lines", true),
        ("web.length", true),
        ("online.rating", true),
        ("", false),
    ];
    table(
        words,
        &headings,
        rounds.iter().map(row).collect(),
        "web.no-rounds",
    )
}
