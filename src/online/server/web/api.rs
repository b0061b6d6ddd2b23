//! `/api/v1`. Its routes and keys are promised for good.

use std::sync::Arc;

use axum::{
    Extension, Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path, Query, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde::Deserialize;
use serde_json::json;

use super::{Selection, Shared, status_of, tournaments::view_of};
use crate::{
    game::replay::EXTENSION,
    online::{
        protocol::{
            BoardCard, BoardEntry, BoardName, GameId, Listing, RatingEntry, Reason,
            TournamentListing,
        },
        server::{Hub, database::History, gate::Peer, limits::MAX_TESTER_GAME_BYTES},
    },
};

struct Failure(StatusCode, String);

impl From<Reason> for Failure {
    fn from(reason: Reason) -> Self {
        Self(status_of(reason), reason.to_string())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"error": self.1}))).into_response()
    }
}

type Answered<T> = Result<Json<T>, Failure>;

pub(super) fn routes() -> Router<Arc<Hub>> {
    Router::new()
        .route("/rooms", get(rooms))
        .route("/leaderboards", get(leaderboards))
        .route("/leaderboards/{name}", get(leaderboard))
        .route("/tournaments", get(tournaments))
        .route("/tournaments/{code}", get(tournament))
        .route("/ratings", get(ratings))
        .route("/players/{name}", get(player))
        .route("/replays/{id}", get(replay))
        .route("/modes/{id}", get(mode))
        .route(
            "/modes/{id}/games",
            post(tester_game).layer(DefaultBodyLimit::max(MAX_TESTER_GAME_BYTES)),
        )
        .fallback(async || Failure(StatusCode::NOT_FOUND, "There is no such route.".into()))
}

async fn rooms(State(hub): Shared) -> Answered<Vec<Listing>> {
    Ok(Json(hub.listed_rooms().await?))
}

async fn leaderboards(State(hub): Shared) -> Answered<Vec<BoardCard>> {
    Ok(Json(hub.boards().await?))
}

async fn leaderboard(
    State(hub): Shared,
    Path(name): Path<BoardName>,
    Query(wanted): Query<Selection>,
) -> Answered<Vec<BoardEntry>> {
    Ok(Json(
        hub.leaderboard(&hub.board(&name).await?, wanted.bots, wanted.rows())
            .await?,
    ))
}

async fn tournaments(
    State(hub): Shared,
    Query(wanted): Query<Selection>,
) -> Answered<Vec<TournamentListing>> {
    Ok(Json(
        hub.read(hub.database.tournaments(wanted.rows())).await?,
    ))
}

async fn tournament(State(hub): Shared, Path(code): Path<String>) -> Answered<serde_json::Value> {
    Ok(Json(view_of(&hub, &code).await?.as_json()))
}

async fn ratings(
    State(hub): Shared,
    Query(wanted): Query<Selection>,
) -> Answered<Vec<RatingEntry>> {
    Ok(Json(
        hub.read(hub.database.ratings(wanted.bots, wanted.rows()))
            .await?,
    ))
}

async fn player(
    State(hub): Shared,
    Path(name): Path<String>,
    Query(wanted): Query<Selection>,
) -> Answered<History> {
    let history = hub.history(&name, wanted.rows()).await?;
    history
        .map(Json)
        .ok_or_else(|| Failure(StatusCode::NOT_FOUND, "Nobody here has this name.".into()))
}

async fn replay(State(hub): Shared, Path(id): Path<GameId>) -> Result<impl IntoResponse, Failure> {
    let file = hub.replay(&id).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".into()),
        // A proxy must not go on serving one that has been removed, nor keep a private one.
        (header::CACHE_CONTROL, "no-store".into()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{id}.{EXTENSION}\""),
        ),
    ];
    Ok((headers, file))
}

async fn mode(State(hub): Shared, Path(id): Path<String>) -> Result<impl IntoResponse, Failure> {
    let (_, mode) = hub.offered_mode(&id).await?;
    Ok(([(header::CACHE_CONTROL, "no-store")], Json(mode)))
}

#[derive(Deserialize)]
struct Tester {
    tester: u32,
}

/// A refusal has the `key` of its sentence, so that the page can say it in the tester's language.
async fn tester_game(
    State(hub): Shared,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    Path(id): Path<String>,
    Query(Tester { tester }): Query<Tester>,
    file: Bytes,
) -> Response {
    let outcome = if hub
        .gate
        .allows_tester_game(hub.gate.caller(peer.ip, &headers))
    {
        hub.take_tester_game(&id, tester, file.into()).await
    } else {
        Err(Reason::TooFast)
    };
    match outcome {
        Ok(()) => StatusCode::NO_CONTENT.into_response(),
        Err(reason) => (
            status_of(reason),
            Json(json!({"error": reason.to_string(), "key": reason.key()})),
        )
            .into_response(),
    }
}
