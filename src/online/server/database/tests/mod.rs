//! Each test runs on SQLite, and on the PostgreSQL that `scripts/test` starts.

mod accounts;
mod backups;
mod opening;
mod ratings;
mod results;
mod rooms;
mod tournaments;

use jiff::Timestamp;
use sqlx::{AssertSqlSafe, Executor};
use tempfile::TempDir;

use super::*;
use crate::{
    game::{
        replay::{Game, Replay},
        sim::{Setup, bare_world, tests::rules},
        versus::Placing,
    },
    online::{
        protocol::{BoardCard, BoardName, GameId, Name, RoomKind, TokenHash},
        server::boards,
    },
    store::{ReplayId, Run},
};

/// Empty databases, one of each kind that is at hand.
pub(in crate::online::server) async fn fresh_databases(folder: &TempDir) -> Vec<DatabaseUrl> {
    let awkward = if cfg!(windows) { "가 b#%" } else { "가 b?#%" };
    let sqlite = DatabaseUrl::Sqlite(
        folder
            .path()
            .join(format!("{awkward}{}.sqlite", GameId::fresh())),
    );
    std::iter::once(sqlite)
        .chain(fresh_postgres("").await)
        .collect()
}

pub(in crate::online::server) async fn fresh_postgres(options: &str) -> Option<DatabaseUrl> {
    let Ok(cluster) = std::env::var("CHAGOK_TEST_POSTGRES") else {
        assert!(
            std::env::var_os("CHAGOK_NO_SKIPS").is_none_or(|value| value.is_empty()),
            "this test needs a PostgreSQL"
        );
        eprintln!("skipped on PostgreSQL: scripts/test starts one");
        return None;
    };
    let name = format!("test_{}", GameId::fresh());
    let mut connection = connect::to(&cluster).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name} {options}")))
        .execute(&mut connection)
        .await
        .unwrap();
    let mut url: url::Url = cluster.parse().unwrap();
    url.set_path(&name);
    Some(DatabaseUrl::Postgres(url))
}

async fn open(url: &DatabaseUrl) -> Database {
    eprintln!("on {url}");
    let database = Database::open(url).await.unwrap();
    database.community().await.unwrap();
    database
}

fn on_each(test: impl AsyncFn(Database)) {
    let folder = TempDir::new().unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        for url in fresh_databases(&folder).await {
            test(open(&url).await).await;
        }
    });
}

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

fn applicant(who: &str, token: &str) -> Applicant {
    Applicant {
        name: name(who),
        tokens: vec![TokenHash(token.into())],
        system: "linux".into(),
    }
}

/// Makes the account, unless it is there already.
async fn account(database: &Database, who: &str) -> AccountId {
    database
        .register(&applicant(who, who), || Ok(None))
        .await
        .unwrap()
        .unwrap()
        .account
        .id
}

fn ultra() -> BoardCard {
    boards::current(&BoardName("ultra".into())).unwrap()
}

/// The first seat wins. Each seat is a name and a score, and a name that ends in `bot` is a bot's.
async fn record(database: &Database, kind: RoomKind, seats: &[(&str, u64)], second: i64) -> Record {
    let mut world = bare_world();
    let game = Game::start(&mut world, &Setup::new(&rules("ultra"), 1));
    let tracks = seats
        .iter()
        .map(|(who, _)| game.track(&world, &format!("online:{who}")))
        .collect();
    let mut record = Record {
        id: GameId::fresh(),
        ended: Timestamp::from_second(second).unwrap(),
        kind,
        is_private: false,
        bout: None,
        seats: Vec::new(),
        replay: Replay {
            date: 0,
            finished: false,
            practice: false,
            rounds: vec![tracks],
        },
    };
    for (placing, &(who, score)) in (1..).zip(seats) {
        record.seats.push(SeatRecord {
            account: Some(account(database, who).await),
            is_bot: who.ends_with("bot"),
            placing: Placing(placing),
            run: Run {
                score,
                lines: 7,
                ms: 1250,
                ..Run::of(&game.view(&world), ReplayId::default(), 0)
            },
            pieces: 20,
            grade: None,
            merit: Some((score, 0)),
        });
    }
    record
}

async fn play_solo(database: &Database, who: &str, score: u64, second: i64) -> Receipt {
    let record = record(
        database,
        RoomKind::Ranked(ultra().name),
        &[(who, score)],
        second,
    )
    .await;
    database.store(&record, &[0, 255, b'1']).await.unwrap()
}

async fn play_rated(database: &Database, winner: &str, loser: &str, second: i64) -> Receipt {
    let record = record(
        database,
        RoomKind::Quick,
        &[(winner, 0), (loser, 0)],
        second,
    )
    .await;
    database
        .store(&record, &record.replay.encode().unwrap())
        .await
        .unwrap()
}

async fn scores(database: &Database, bots: bool) -> Vec<(String, u64)> {
    let entries = database.leaderboard(&ultra(), bots, 100).await.unwrap();
    entries
        .into_iter()
        .map(|entry| (entry.name.into(), entry.score))
        .collect()
}

async fn history(database: &Database, who: &str) -> History {
    database.history(&name(who), 100).await.unwrap().unwrap()
}

fn now() -> i64 {
    Timestamp::now().as_second()
}
