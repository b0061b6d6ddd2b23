//! The routes: the game's WebSocket, the pages, the JSON API, health and metrics.

mod api;
mod game;
mod pages;
mod parts;
mod tables;
mod tournaments;
mod wording;

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::{Request, State, WebSocketUpgrade},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use serde::Deserialize;

use self::{
    parts::{apology, explain},
    wording::Wording,
};
use super::{Hub, connection, gate::Peer, questions::ROWS};
use crate::online::protocol::{MAX_CLIENT_MESSAGE_BYTES, Reason, SOCKET_PATH, Seal};

const MAX_ROWS: u32 = 1000;
/// The pages have no script, and load nothing but their style sheet.
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

type Shared = State<Arc<Hub>>;

/// What a table's address can ask for.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Selection {
    bots: bool,
    limit: Option<u32>,
}

impl Selection {
    fn rows(self) -> u32 {
        self.limit.unwrap_or(ROWS).min(MAX_ROWS)
    }
}

pub(super) fn routes(hub: Arc<Hub>) -> Router {
    Router::new()
        .route(SOCKET_PATH, get(play))
        .route("/health", get(health))
        .route("/metrics", get(metrics))
        .nest("/api/v1", api::routes())
        .merge(game::routes())
        .merge(tournaments::routes())
        .merge(pages::routes())
        .layer(middleware::from_fn_with_state(hub.clone(), guard))
        .with_state(hub)
}

pub(super) fn status_of(reason: Reason) -> StatusCode {
    match reason {
        Reason::TooFast | Reason::TooManyConnections => StatusCode::TOO_MANY_REQUESTS,
        Reason::BadGame | Reason::NotOfThisMode => StatusCode::UNPROCESSABLE_ENTITY,
        Reason::ModeFull | Reason::NoRoomForModes => StatusCode::CONFLICT,
        Reason::Database | Reason::DiskFull | Reason::ServerFull | Reason::Stopping => {
            StatusCode::SERVICE_UNAVAILABLE
        }
        _ => StatusCode::NOT_FOUND,
    }
}

fn in_plain_text(reason: Reason) -> Response {
    (status_of(reason), format!("{reason}\n")).into_response()
}

/// Somebody who has typed an address wrongly should see neither JSON nor a parser's words.
fn as_page(words: Wording, response: Response) -> Response {
    let kind = response.headers().get(header::CONTENT_TYPE);
    let is_a_page = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    match response.status() {
        _ if is_a_page => response,
        status @ StatusCode::BAD_REQUEST => {
            apology(words, status, "web.bad-address").into_response()
        }
        status @ (StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED) => {
            apology(words, status, "web.no-page").into_response()
        }
        _ => response,
    }
}

async fn guard(
    State(hub): Shared,
    Extension(peer): Extension<Peer>,
    words: Wording,
    request: Request,
    next: Next,
) -> Response {
    let accepted = request
        .headers()
        .get(header::ACCEPT)
        .and_then(|line| line.to_str().ok());
    let is_for_a_person = accepted.is_some_and(|kinds| kinds.contains("text/html"));
    if !hub
        .gate
        .allows_page(hub.gate.caller(peer.ip, request.headers()))
    {
        return if is_for_a_person {
            explain(words)(Reason::TooFast).into_response()
        } else {
            in_plain_text(Reason::TooFast)
        };
    }
    let mut response = next.run(request).await;
    if is_for_a_person {
        response = as_page(words, response);
    }
    let is_upgrade = response.status() == StatusCode::SWITCHING_PROTOCOLS;
    let headers = response.headers_mut();
    headers
        .entry(header::CONTENT_SECURITY_POLICY)
        .or_insert(HeaderValue::from_static(CONTENT_POLICY));
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    headers.insert(
        header::REFERRER_POLICY,
        HeaderValue::from_static("no-referrer"),
    );
    // A connection's time is limited, and must not run out in the middle of a later request.
    if !is_upgrade {
        headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

async fn play(
    State(hub): Shared,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    if !game::allows_origin(&hub, &headers).await {
        return (
            StatusCode::FORBIDDEN,
            "This socket is for the game, and for its page on this server.\n",
        )
            .into_response();
    }
    let caller = hub.gate.caller(peer.ip, &headers);
    let pass = match hub
        .gate
        .is_proxy(peer.ip)
        .then(|| hub.gate.admit_from(caller))
        .transpose()
    {
        Ok(pass) => pass,
        Err(reason) => return in_plain_text(reason),
    };
    let limit = Seal::sealed_size(MAX_CLIENT_MESSAGE_BYTES);
    let upgrade = upgrade
        .read_buffer_size(4096)
        .max_message_size(limit)
        .max_frame_size(limit);
    let passes = peer.passes.into_iter().chain(pass.map(Arc::new)).collect();
    upgrade.on_upgrade(move |socket| connection::run(hub, socket, caller, passes))
}

async fn health(State(hub): Shared) -> Response {
    hub.check_health()
        .await
        .map_or_else(in_plain_text, |()| "ok\n".into_response())
}

async fn metrics(
    State(hub): Shared,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
) -> Response {
    if !hub.gate.may_read_metrics(&peer, &headers) {
        let refusal = "The metrics are only for the server's own machine, and for the addresses in --metrics-from.\n";
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], hub.metrics.text()).into_response()
}
