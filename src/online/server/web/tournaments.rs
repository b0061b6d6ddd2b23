//! A tournament's page, with its bracket.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, RawQuery, State},
    http::header,
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use maud::{Markup, html};

use super::{
    Shared,
    game::{into_game_with, trimmed},
    parts::{encoded, explain, how_to_join, page},
    tables::{player_link, rules_title, table},
    wording::Wording,
};
use crate::{
    game::versus::{Format, Section},
    online::{
        protocol::{
            Code, Invitation, MatchState, MatchView, Name, Reason, Target, TournamentListing,
            TournamentPhase, TournamentView,
        },
        server::Hub,
    },
};

/// The page has no script, so the browser is asked to load it again.
const REFRESH_SECONDS: &str = "5";

pub(super) fn routes() -> Router<Arc<Hub>> {
    Router::new()
        .route("/tournaments/{code}", get(bracket_page))
        .route("/tournaments/{code}/enter", get(enter))
}

pub(super) async fn view_of(hub: &Hub, code: &str) -> Result<TournamentView, Reason> {
    let code: Code = trimmed(code)
        .parse()
        .map_err(|_| Reason::NoSuchTournament)?;
    hub.tournament(&code, None).await
}

async fn enter(State(hub): Shared, Path(code): Path<String>, query: RawQuery) -> Response {
    if hub.web_game.is_some() {
        into_game_with("tournament", code, query)
    } else {
        Redirect::temporary(&format!("/tournaments/{}", encoded(code))).into_response()
    }
}

async fn bracket_page(State(hub): Shared, words: Wording, Path(code): Path<String>) -> Response {
    let view = match view_of(&hub, &code).await {
        Ok(view) => view,
        Err(reason) => return explain(words)(reason).into_response(),
    };
    let title = words
        .say("cup.named")
        .replace("{0}", &view.code.to_string());
    let link = Invitation {
        target: Some(Target::Tournament(view.code.clone())),
        ..hub.invitation()
    };
    let way_in = format!("/tournaments/{}/enter", encoded(&view.code));
    let is_open = view.phase == TournamentPhase::Entering;
    let content = html! {
        h1 { (title) }
        nav {
            span.chip.chosen { (words.say(&format!("cup.phase-{:?}", view.phase))) }
            span.chip { (words.say(&format!("cup.format-{:?}", view.settings.format))) }
            span.chip { bdi { (rules_title(words, &view.rules)) } }
            span.chip { (words.say("lobby.rounds")) " " (view.settings.wins_needed) }
            span.chip { (words.say("web.players")) " " (view.entrants.len()) @if is_open { " / " (view.settings.players) } }
        }
        @if hub.web_game.is_some() {
            nav {
                a.button href=(way_in) { (words.say(if is_open { "cup.enter" } else { "cup.open-in-game" })) }
                a.button href={ (way_in) "?screen" } { (words.say("screen.title")) }
            }
        }
        @for section in [Section::Main, Section::Lower, Section::Final] { (section_of(words, &view, section)) }
        h2 { (words.say(if is_open { "cup.entrants" } else { "cup.standings" })) }
        section { (standings_table(words, &view)) }
        @if is_open { h2 { (words.say("web.desktop")) } (how_to_join(words, &link)) }
    };
    let refresh =
        (view.phase != TournamentPhase::Finished).then_some([(header::REFRESH, REFRESH_SECONDS)]);
    (refresh, page(words, &title, content)).into_response()
}

fn section_of(words: Wording, view: &TournamentView, section: Section) -> Markup {
    let rounds = view.rounds_of(section);
    html! {
        @if !rounds.is_empty() {
            div.bracket.league[view.settings.format == Format::RoundRobin] {
                @for round in rounds {
                    @let (key, number) = view.round_name(round[0]);
                    div.round {
                        h3 { (words.say(key).replace("{0}", &number.to_string())) }
                        div.matches { @for game in round { (match_card(words, view, game)) } }
                    }
                }
            }
        }
    }
}

fn match_card(words: Wording, view: &TournamentView, game: &MatchView) -> Markup {
    let note = match game.state {
        MatchState::Open { .. } => Some("cup.live"),
        MatchState::Over {
            is_forfeit: true, ..
        } => Some("cup.forfeit"),
        _ => None,
    };
    html! {
        div.match.live[game.room().is_some()] {
            @for (player, wins) in game.players.into_iter().zip(game.wins) {
                @let has_won = player.is_some() && player == game.winner();
                div.side.result[has_won].none[game.is_over() && !has_won] {
                    @match view.entrant(player) { Some(entrant) => span { (named(&entrant.name)) }, None => span.none { "–" } }
                    @if game.state != MatchState::Waiting { span { (wins) } }
                }
            }
            div.tag {
                "#" (game.number.0)
                @if let Some(note) = note { " · " (words.say(note)) }
                @for (number, replay) in (1..).zip(&game.replays) {
                    " " a href={ "/replays/" (replay) } aria-label=(words.say("web.replay")) { "▶" (number) }
                }
            }
        }
    }
}

/// An account that is banned or deleted has no page.
fn named(name: &Name) -> Markup {
    html! { @if *name == Name::unknown() { (name) } @else { (player_link(name)) } }
}

fn standings_table(words: Wording, view: &TournamentView) -> Markup {
    let has_begun = view.phase != TournamentPhase::Entering;
    let rows = view.standings().into_iter().map(|entrant| {
        html! {
            @if has_begun { td.place { (entrant.placing) } }
            td.wide {
                (named(&entrant.name))
                @if entrant.is_bot { " " span.tag { (words.say("online.bot")) } }
                @if entrant.is_disqualified { " " span.tag { (words.say("cup.disqualified")) } }
            }
            @if has_begun { td.result { (entrant.wins) "–" (entrant.losses) } }
        }
    });
    table(words, &[], rows.collect(), "cup.nobody")
}

pub(super) fn tournaments_table(words: Wording, tournaments: &[TournamentListing]) -> Markup {
    let row = |listing: &TournamentListing| {
        html! {
            td { a href={ "/tournaments/" (encoded(&listing.code)) } { code { (listing.code) } } }
            td.wide { bdi { (rules_title(words, &listing.rules)) } div.tag { (words.say(&format!("cup.format-{:?}", listing.format))) } }
            td { (listing.entered) " / " (listing.players) }
            td { (words.say(&format!("cup.phase-{:?}", listing.phase))) }
        }
    };
    table(
        words,
        &[],
        tournaments.iter().map(row).collect(),
        "cup.nobody",
    )
}
