//! Serves the browser game, and leads links into it.

use std::sync::{Arc, atomic::Ordering};

use axum::{
    Extension, Router,
    extract::{Path, RawQuery, Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use maud::html;
use tower_http::services::ServeDir;

use super::{
    Shared,
    parts::{apology, encoded, explain, how_to_join, no_game_note, page},
    wording::Wording,
};
use crate::online::{
    protocol::{Address, Code, GAME_PATH, GameId, Invitation, JOIN_PATH, Reason, Target},
    server::{Hub, gate::Peer, web_game::WebGame},
};

const FOR_EVER: &str = "public, max-age=31536000, immutable";

pub(super) fn routes() -> Router<Arc<Hub>> {
    Router::new()
        .route(
            "/game",
            get(async |RawQuery(query): RawQuery| into_game(query)),
        )
        .route(GAME_PATH, get(index))
        .route("/game/{*file}", get(file))
        .route(JOIN_PATH, get(secret_link))
        .route("/rooms/{code}", get(room))
        .route("/replays/{id}", get(replay))
        .route("/modes/{id}", get(mode))
}

/// A browser keeps what stands after `#` over a redirection.
fn into_game(query: Option<String>) -> Response {
    let query = query.map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::temporary(&format!("{GAME_PATH}{query}")).into_response()
}

pub(super) fn into_game_with(
    name: &str,
    value: impl ToString,
    RawQuery(more): RawQuery,
) -> Response {
    let more = more.map(|more| format!("&{more}")).unwrap_or_default();
    into_game(Some(format!("{name}={}{more}", encoded(value))))
}

/// A link that ends a sentence often takes its full stop along.
pub(super) fn trimmed(text: &str) -> &str {
    text.trim_end_matches(['.', ',', '!', ')', '>', '"', '\'', ' '])
}

fn without_game(words: Wording, title: &str, rest: maud::Markup) -> Response {
    page(
        words,
        title,
        html! { h1 { (title) } (rest) (no_game_note(words)) },
    )
    .into_response()
}

/// A page may connect from this server, from another of its community, or from a site that the host has named.
pub(super) async fn allows_origin(hub: &Hub, headers: &HeaderMap) -> bool {
    let text_of = |name: header::HeaderName| {
        headers
            .get(name)
            .map(|value| value.to_str().unwrap_or_default())
    };
    // Only browsers send one.
    let Some(origin) = text_of(header::ORIGIN) else {
        return true;
    };
    let Some(((_, host), origin)) = origin.split_once("://").zip(origin.parse::<Address>().ok())
    else {
        return false;
    };
    let is_own = text_of(header::HOST).is_some_and(|own| own.eq_ignore_ascii_case(host));
    is_own
        || hub.addresses.contains(&origin)
        || hub.limits.allow_origin.contains(&origin)
        || hub
            .read(hub.database.servers())
            .await
            .is_ok_and(|servers| servers.contains(&origin))
}

/// A room may be on another server of the community.
async fn policy(hub: &Hub) -> String {
    let servers = hub.read(hub.database.servers()).await.unwrap_or_default();
    let others = servers.iter().filter(|server| *server != hub.public());
    let sockets: String = others
        .map(|server| format!(" {}", server.socket_url()))
        .collect();
    format!("{}{sockets}; frame-ancestors 'none'", WebGame::POLICY)
}

async fn index(State(hub): Shared, words: Wording) -> Response {
    let read = hub
        .web_game
        .as_ref()
        .and_then(|game| std::fs::read(game.index()).ok());
    let Some(index) = read else {
        let page = without_game(
            words,
            &words.say("web.play"),
            how_to_join(words, &hub.invitation()),
        );
        return (StatusCode::NOT_FOUND, page).into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, "text/html; charset=utf-8".into()),
        // It names the folder of the present build.
        (header::CACHE_CONTROL, "no-cache".into()),
        (header::CONTENT_SECURITY_POLICY, policy(&hub).await),
    ];
    (headers, index).into_response()
}

async fn file(
    State(hub): Shared,
    Extension(peer): Extension<Peer>,
    words: Wording,
    mut request: Request,
) -> Response {
    let missing = || apology(words, StatusCode::NOT_FOUND, "web.no-page").into_response();
    let inner = request.uri().path().trim_start_matches("/game").to_owned();
    let Some((game, uri)) = hub.web_game.as_ref().zip(inner.parse().ok()) else {
        return missing();
    };
    if inner == "/index.html" {
        return into_game(request.uri().query().map(String::from));
    }
    *request.uri_mut() = uri;
    let takes_gzip = takes_gzip(request.headers());

    let mut files = ServeDir::new(game.folder())
        .precompressed_br()
        .append_index_html_on_directories(false);
    let mut response = match files.try_call(request).await {
        Ok(response) if response.status() != StatusCode::NOT_FOUND => response.into_response(),
        _ => return missing(),
    };
    peer.is_downloading.store(true, Ordering::Relaxed);
    let is_of_a_build = inner.matches('/').count() > 1;
    let is_whole_and_plain = response.status() == StatusCode::OK
        && !response.headers().contains_key(header::CONTENT_ENCODING);
    // Browsers ask for Brotli only over HTTPS.
    if takes_gzip
        && is_of_a_build
        && is_whole_and_plain
        && let Ok(bytes) = game.gzipped(inner.trim_start_matches('/')).await
    {
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        headers.insert(header::CONTENT_LENGTH, bytes.len().into());
        headers.remove(header::ACCEPT_RANGES);
        *response.body_mut() = bytes.into();
    }
    let headers = response.headers_mut();
    headers.insert(
        header::CACHE_CONTROL,
        HeaderValue::from_static(if is_of_a_build { FOR_EVER } else { "no-cache" }),
    );
    headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
    response
}

fn takes_gzip(headers: &HeaderMap) -> bool {
    let accepted = headers
        .get(header::ACCEPT_ENCODING)
        .and_then(|list| list.to_str().ok());
    accepted.is_some_and(|list| list.split(',').any(|coding| coding.trim() == "gzip"))
}

/// What the link leads to stands after `#`, which the browser has kept to itself.
async fn secret_link(State(hub): Shared, words: Wording, RawQuery(query): RawQuery) -> Response {
    if hub.web_game.is_some() {
        return into_game(query);
    }
    without_game(
        words,
        &words.say("web.invited"),
        html! { section { p { (words.say("web.copy-link")) } p { (words.say("web.get-desktop")) } } },
    )
}

/// It does not say whether there is such a room, so that private codes cannot be tried out here.
async fn room(
    State(hub): Shared,
    words: Wording,
    Path(code): Path<String>,
    query: RawQuery,
) -> Response {
    let Ok(room) = trimmed(&code).parse::<Code>() else {
        return explain(words)(Reason::NoSuchRoom).into_response();
    };
    if hub.web_game.is_some() {
        return into_game_with("room", room, query);
    }
    let title = format!("{} {room}", words.say("web.kind-room"));
    without_game(
        words,
        &title,
        how_to_join(
            words,
            &Invitation {
                target: Some(Target::ListedRoom(room)),
                ..hub.invitation()
            },
        ),
    )
}

async fn replay(
    State(hub): Shared,
    words: Wording,
    Path(id): Path<String>,
    query: RawQuery,
) -> Response {
    let id = GameId(trimmed(&id).to_lowercase());
    if let Err(reason) = hub.replay(&id).await {
        return explain(words)(reason).into_response();
    }
    if hub.web_game.is_some() {
        return into_game_with("replay", id, query);
    }
    let download = html! { section { p { a.button href={ "/api/v1/replays/" (id) } { (words.say("web.download")) } } p { (words.say("web.download-about")) } } };
    without_game(words, &words.say("web.replay"), download)
}

async fn mode(
    State(hub): Shared,
    words: Wording,
    Path(id): Path<String>,
    query: RawQuery,
) -> Response {
    match hub.offered_mode(trimmed(&id)).await {
        Err(reason) => explain(words)(reason).into_response(),
        Ok((id, _)) if hub.web_game.is_some() => into_game_with("mode", id, query),
        Ok(_) => without_game(words, &words.say("web.invited"), html! {}),
    }
}
