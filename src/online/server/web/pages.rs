//! The pages for people.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, Query, State},
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use jiff::civil::Date;
use maud::{Markup, html};
use serde::Deserialize;

use super::{
    Selection, Shared,
    parts::{apology, explain, how_to_join, no_game_note, page},
    tables::{board_table, board_title, history_table, player_link, ratings_table, rooms_table},
    tournaments::tournaments_table,
    wording::Wording,
};
use crate::online::{
    protocol::{BoardCard, BoardName, GAME_PATH, Rating, Reason},
    server::{
        Hub,
        boards::today,
        questions::{LISTED_TOURNAMENTS, ROWS},
    },
};

const TOP_ROWS: u32 = 5;

type Page = Result<Markup, (StatusCode, Markup)>;

pub(super) fn routes() -> Router<Arc<Hub>> {
    let style = async || {
        (
            [(header::CONTENT_TYPE, "text/css")],
            include_str!("style.css"),
        )
    };
    Router::new()
        .route("/", get(front))
        .route(
            "/leaderboards",
            get(async || Redirect::temporary("/#boards")),
        )
        .route("/leaderboards/{name}", get(leaderboard))
        .route("/ratings", get(ratings))
        .route("/players", get(player))
        .route("/api", get(api))
        .route("/style.css", get(style))
        .fallback(nearest_page)
}

/// A slash or a full stop too many, or a capital, still leads to the page.
async fn nearest_page(words: Wording, uri: Uri) -> Response {
    // With two slashes in front it would be another site's address.
    let path = uri
        .path()
        .trim_matches(['/', '\\'])
        .trim_end_matches(['.', ',', ')', '/']);
    let (section, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    let meant = format!("/{}{rest}", section.to_lowercase());
    let query = uri
        .query()
        .map(|query| format!("?{query}"))
        .unwrap_or_default();
    if meant == uri.path() {
        return apology(words, StatusCode::NOT_FOUND, "web.no-page").into_response();
    }
    Redirect::temporary(&format!("{meant}{query}")).into_response()
}

async fn api(words: Wording) -> Markup {
    const ROUTES: [&str; 5] = [
        "rooms",
        "tournaments",
        "leaderboards",
        "leaderboards/daily",
        "ratings",
    ];
    let content = html! {
        h1 { "API" }
        section {
            p { (words.say("web.api")) }
            ul { @for route in ROUTES { li { a href={ "/api/v1/" (route) } { code { "/api/v1/" (route) } } } } }
        }
        p { a.button href="/" { (words.say("web.home")) } }
    };
    page(words, "API", content)
}

async fn front(State(hub): Shared, words: Wording) -> Page {
    let content = async {
        let people = hub.metrics.players.get();
        let tournaments = hub
            .read(hub.database.tournaments(LISTED_TOURNAMENTS))
            .await?;
        Ok(html! {
            div.hero {
                h1 { (words.say("web.welcome")) }
                @if hub.web_game.is_some() {
                    p { a.button.large href=(GAME_PATH) { (words.say("web.play")) } }
                    p { (words.say("web.play-about")) }
                } @else {
                    (no_game_note(words))
                }
            }
            div.pair {
                div { h2 { (words.say("web.on-now")) " " small { (words.say("web.people").replace("{0}", &people.to_string())) } } section { (rooms_table(words, &hub.listed_rooms().await?)) } }
                div { h2 { (words.say("online.daily")) } (todays_challenge(&hub, words).await?) }
            }
            @if !tournaments.is_empty() { h2 { (words.say("hall.tournaments")) } section { (tournaments_table(words, &tournaments)) } }
            h2 id="boards" { (words.say("online.boards")) }
            (top_of_each_board(&hub, words, false).await?)
            h2 { (words.say("web.bots-boards")) }
            (top_of_each_board(&hub, words, true).await?)
            h2 { (words.say("web.desktop")) }
            (how_to_join(words, &hub.invitation()))
        })
    };
    Ok(page(
        words,
        &words.say("menu.online"),
        content.await.map_err(explain(words))?,
    ))
}

async fn todays_challenge(hub: &Hub, words: Wording) -> Result<Markup, Reason> {
    let board = hub.board(&BoardName::today()).await?;
    let entries = hub.leaderboard(&board, false, TOP_ROWS).await?;
    Ok(html! {
        section {
            h3 { a href={ "/leaderboards/" (board.name.0) } { (board_title(words, &board)) } }
            (board_table(words, &board, &entries, false))
            (other_days(words, &board, !entries.is_empty()))
        }
    })
}

/// For a day's challenge, the links to the days on either side. They stop at an old day with no entry, or a crawler would never finish.
fn other_days(words: Wording, board: &BoardCard, has_entries: bool) -> Markup {
    const RECENT_DAYS: i32 = 14;
    let day: Option<Date> = board.name.date().and_then(|date| date.parse().ok());
    let before = day
        .filter(|&day| has_entries || (today() - day).get_days() < RECENT_DAYS)
        .and_then(|day| day.yesterday().ok());
    let after = day
        .and_then(|day| day.tomorrow().ok())
        .filter(|day| *day <= today());
    let link = |day: Date, key: &str| html! { a.chip href={ "/leaderboards/" (BoardName::DAILY) "-" (day) } { (words.say(key)) } };
    html! {
        @if day.is_some() {
            nav.days {
                @if let Some(before) = before { (link(before, "web.day-before")) }
                @if let Some(after) = after { (link(after, "web.day-after")) }
            }
        }
    }
}

/// Boards that have no entry yet are only named.
async fn top_of_each_board(hub: &Hub, words: Wording, bots: bool) -> Result<Markup, Reason> {
    let query = if bots { "?bots=true" } else { "" };
    let rated = hub.read(hub.database.ratings(bots, TOP_ROWS)).await?;
    let top = (!rated.is_empty()).then(|| ratings_table(words, &rated, false));
    let mut boards = vec![(
        html! { a href={ "/ratings" (query) } { (words.say("online.quick")) } },
        top,
    )];
    // One query spares one for each of the many boards that nobody has played.
    let played = hub.read(hub.database.played_boards()).await?;
    for board in hub.boards().await? {
        // People's daily challenge is further up the page.
        if !bots && board.name.date().is_some() {
            continue;
        }
        let is_it = |other: &BoardCard| {
            other.name.0 == board.name.split().0 && other.fingerprint == board.fingerprint
        };
        let entries = if played.iter().any(is_it) {
            hub.leaderboard(&board, bots, TOP_ROWS).await?
        } else {
            Vec::new()
        };
        let link = html! { a href={ "/leaderboards/" (board.name.0) (query) } { (board_title(words, &board)) } };
        boards.push((
            link,
            (!entries.is_empty()).then(|| board_table(words, &board, &entries, false)),
        ));
    }
    let empty: Vec<&Markup> = boards
        .iter()
        .filter(|(_, top)| top.is_none())
        .map(|(link, _)| link)
        .collect();
    Ok(html! {
        div.cards { @for (link, top) in &boards { @if let Some(top) = top { section { h3 { (link) } (top) } } } }
        @if !empty.is_empty() {
            details.none {
                summary { (words.say("web.no-entries")) " " (empty.len()) }
                @for link in empty { " " span.chip { (link) } }
            }
        }
    })
}

fn titled_table(words: Wording, title: &str, bots: bool, table: Markup) -> Markup {
    let content = html! {
        h1 { (title) }
        nav {
            a.chip.chosen[!bots] href="?bots=false" { (words.say("boards.people")) }
            a.chip.chosen[bots] href="?bots=true" { (words.say("boards.bots")) }
        }
        section { (table) }
    };
    page(words, title, content)
}

async fn leaderboard(
    State(hub): Shared,
    words: Wording,
    Path(name): Path<BoardName>,
    Query(wanted): Query<Selection>,
) -> Page {
    let name = BoardName(name.0.trim_end_matches(['.', ',', ')']).into());
    let board = hub.board(&name).await.map_err(explain(words))?;
    let entries = hub
        .leaderboard(&board, wanted.bots, wanted.rows())
        .await
        .map_err(explain(words))?;
    let table = html! { (board_table(words, &board, &entries, true)) (other_days(words, &board, !entries.is_empty())) };
    Ok(titled_table(
        words,
        &board_title(words, &board),
        wanted.bots,
        table,
    ))
}

async fn ratings(State(hub): Shared, words: Wording, Query(wanted): Query<Selection>) -> Page {
    let entries = hub
        .read(hub.database.ratings(wanted.bots, wanted.rows()))
        .await
        .map_err(explain(words))?;
    let table = html! { (ratings_table(words, &entries, true)) p.none.note { (words.say("boards.ratings-about")) } };
    Ok(titled_table(
        words,
        &words.say("online.quick"),
        wanted.bots,
        table,
    ))
}

#[derive(Deserialize)]
struct Named {
    #[serde(default)]
    name: String,
}

async fn player(State(hub): Shared, words: Wording, Query(Named { name }): Query<Named>) -> Page {
    let Some(history) = hub
        .history(name.trim(), ROWS)
        .await
        .map_err(explain(words))?
    else {
        return names_like(&hub, words, name.trim()).await;
    };
    let chip = |key: &str, points: Option<i32>, is_provisional: Option<bool>| {
        let rating = points
            .zip(is_provisional)
            .map(|(points, is_provisional)| Rating {
                points,
                is_provisional,
            });
        html! { @if let Some(rating) = rating { span.chip { (words.say(key)) " " (rating) } } }
    };
    let content = html! {
        h1 { bdi { (history.name) } }
        nav { (chip("online.rating", history.rating, history.provisional)) (chip("web.bot-rating", history.bot_rating, history.bot_provisional)) }
        section { (history_table(words, &history.rounds)) }
    };
    Ok(page(words, &history.name.to_string(), content))
}

async fn names_like(hub: &Hub, words: Wording, text: &str) -> Page {
    let nobody = || apology(words, StatusCode::NOT_FOUND, "web.no-player");
    let part = text.parse().map_err(|_| nobody())?;
    let names = hub
        .read(hub.database.names_like(&part, ROWS))
        .await
        .map_err(explain(words))?;
    if names.is_empty() {
        return Err(nobody());
    }
    let title = words.say("web.names-like");
    Ok(page(
        words,
        &title,
        html! { h1 { (title) } section { ul { @for name in &names { li { (player_link(name)) } } } } },
    ))
}
