//! Each test runs on SQLite, and on the PostgreSQL that `scripts/test` starts.

use jiff::Timestamp;
use sqlx::AssertSqlSafe;
use tempfile::TempDir;

use super::*;
use crate::rules::Ranking;
use crate::{
    net::*,
    replay::{Game, Replay},
    sim::{Setup, bare_world, tests::rules},
    store::{ReplayId, Run},
    versus::Placing,
};

/// Empty databases, one of each kind that is at hand.
pub(in crate::server) async fn fresh_databases(folder: &TempDir) -> Vec<DatabaseUrl> {
    let mut urls = vec![DatabaseUrl::Sqlite(folder.path().join("a b?#%.sqlite"))];
    match std::env::var("CHAGOK_TEST_POSTGRES") {
        Ok(cluster) => {
            let name = format!("test_{}", GameId::fresh());
            let pool = connect(&cluster.parse().unwrap()).await.unwrap();
            sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&pool).await.unwrap();
            let mut url: url::Url = cluster.parse().unwrap();
            url.set_path(&name);
            urls.push(DatabaseUrl::Postgres(url));
        }
        Err(_) => eprintln!("skipped on PostgreSQL: scripts/test starts one"),
    }
    urls
}

fn on_each(test: impl AsyncFn(Database)) {
    let folder = TempDir::new().unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        for url in fresh_databases(&folder).await {
            eprintln!("on {url}");
            test(Database::open(&url).await.unwrap()).await;
        }
    });
}

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

fn board(text: &str) -> BoardName {
    BoardName(text.into())
}

/// The first seat wins. Each seat is a name and a score, and a name that ends in `bot` is a bot's.
async fn record(database: &Database, kind: RoomKind, seats: &[(&str, u64)], second: i64) -> Record {
    let mut world = bare_world();
    let game = Game::start(&mut world, &Setup::new(&rules("ultra"), 1));
    let mut record = Record {
        id: GameId::fresh(),
        ended: Timestamp::from_second(second).unwrap(),
        kind,
        seats: Vec::new(),
        replay: Replay::solo(game.track(&world, "")),
    };
    for (placing, &(who, score)) in (1..).zip(seats) {
        database.add_account(&name(who), "hash").await.unwrap();
        record.seats.push(SeatRecord {
            identity: if who.ends_with("bot") { Identity::Program(name(who)) } else { Identity::Person(name(who)) },
            placing: Placing(placing),
            has_won: placing == 1,
            run: Run { score, lines: 7, ms: 1250, ..Run::of(&game.view(&world), ReplayId::default(), 0) },
            pieces: 20,
            grade: None,
            merit: Some((score, 0)),
        });
    }
    record
}

async fn play_solo(database: &Database, who: &str, score: u64, second: i64) -> Receipt {
    let record = record(database, RoomKind::Ranked(board("ultra")), &[(who, score)], second).await;
    database.store(&record, &[0, 255, b'1']).await.unwrap()
}

async fn scores(database: &Database, bots: bool) -> Vec<(String, u64)> {
    let entries = database.leaderboard(&board("ultra"), Ranking::Score, bots, 100).await.unwrap();
    entries.into_iter().map(|entry| (entry.name.into(), entry.score)).collect()
}

#[test]
fn whoever_comes_first_keeps_a_name_in_any_letter_case() {
    on_each(async |database| {
        assert_eq!(database.add_account(&name("Mina"), "first").await.unwrap(), "first");
        assert_eq!(database.add_account(&name("MINA"), "second").await.unwrap(), "first");
        assert_eq!(database.history(&name("mina"), 9).await.unwrap().unwrap().name, name("Mina"));
        assert_eq!(database.token_hash(&name("other")).await.unwrap(), None);
        assert_eq!(database.community().await.unwrap().id, database.community().await.unwrap().id);
    });
}

#[test]
fn a_leaderboard_has_each_accounts_best_with_the_earlier_of_equals_first_and_bots_apart() {
    on_each(async |database| {
        let games = [("a", 10), ("<b>'x'", 30), ("a", 30), ("a", 20), ("차곡", u64::MAX), ("robot", 99)];
        let mut places = Vec::new();
        for (second, (who, score)) in (1..).zip(games) {
            let Place { number, is_new_best } = play_solo(&database, who, score, second).await.place.unwrap();
            places.push((number, is_new_best));
        }
        assert_eq!(places, [(1, true), (1, true), (2, true), (2, false), (1, true), (1, true)]);
        assert_eq!(
            scores(&database, false).await,
            [("차곡".into(), i64::MAX as u64), ("<b>'x'".into(), 30), ("a".into(), 30)]
        );
        assert_eq!(scores(&database, true).await, [("robot".into(), 99)]);
        let entry = &database.leaderboard(&board("ultra"), Ranking::Score, true, 1).await.unwrap()[0];
        assert_eq!((entry.lines, entry.seconds, entry.date), (7, 1.25, 6));
        assert_eq!(database.replay(&entry.replay).await.unwrap(), Some(vec![0, 255, b'1']));
    });
}

#[test]
fn a_game_that_does_not_count_is_only_in_the_history() {
    on_each(async |database| {
        let mut lagged = record(&database, RoomKind::Ranked(board("ultra")), &[("a", 5)], 1).await;
        lagged.seats[0].merit = None;
        assert_eq!(database.store(&lagged, b"123").await.unwrap().place, None);
        database.store(&record(&database, RoomKind::Hosted, &[("b", 1), ("a", 9)], 2).await, b"").await.unwrap();
        assert_eq!(scores(&database, false).await, []);
        assert_eq!(database.replay(&lagged.id).await.unwrap(), Some(b"123".into()));
        let history = database.history(&name("a"), 9).await.unwrap().unwrap();
        let rounds: Vec<_> =
            history.rounds.iter().map(|round| (round.kind.as_str(), round.placing, round.seats)).collect();
        assert_eq!((rounds, history.rating), (vec![("room", 2, 2), ("solo", 1, 1)], None));
    });
}

#[test]
fn a_round_that_is_stored_again_counts_once() {
    on_each(async |database| {
        let round = record(&database, RoomKind::Quick, &[("z", 0), ("a", 0)], 1).await;
        let (first, again) = tokio::join!(database.store(&round, b"file"), database.store(&round, b"file"));
        let receipt = first.unwrap();
        assert_eq!(receipt, again.unwrap());
        // Glicko-2 for two newcomers.
        assert_eq!(receipt.ratings, [(0, (1500, 1662)), (1, (1500, 1338))].into());
        let table: Vec<_> = database
            .ratings(false, 9)
            .await
            .unwrap()
            .into_iter()
            .map(|row| (row.rating, row.rounds, row.wins))
            .collect();
        assert_eq!(table, [(1662, 1, 1), (1338, 1, 0)]);
        assert_eq!(database.ratings(true, 9).await.unwrap(), []);
    });
}

#[test]
fn rounds_that_end_at_once_lose_no_rating_change() {
    on_each(async |database| {
        let mut stores = tokio::task::JoinSet::new();
        for round in 0..12 {
            let seats = if round % 2 == 0 { [("a", 0), ("b", 0)] } else { [("b", 0), ("a", 0)] };
            let (record, database) = (record(&database, RoomKind::Quick, &seats, round).await, database.clone());
            stores.spawn(async move { database.store(&record, b"").await.unwrap() });
        }
        let receipts = stores.join_all().await;
        assert_eq!(
            receipts.iter().filter(|receipt| receipt.ratings[&0].0 == 1500 && receipt.ratings[&0].1 == 1662).count(),
            1
        );
        assert!(database.ratings(false, 9).await.unwrap().iter().all(|row| (row.rounds, row.wins) == (12, 6)));
    });
}

#[test]
fn a_round_goes_in_whole_or_not_at_all() {
    on_each(async |database| {
        let mut round = record(&database, RoomKind::Quick, &[("a", 0), ("b", 0)], 1).await;
        round.seats[1].identity = Identity::Person(name("has no account"));
        assert!(database.store(&round, b"file").await.is_err());
        assert_eq!(database.replay(&round.id).await.unwrap(), None);
        assert_eq!(database.history(&name("a"), 9).await.unwrap().unwrap().rounds, []);
    });
}

#[test]
fn a_ban_and_a_removal_hide_what_they_name_and_can_be_undone() {
    on_each(async |database| {
        play_solo(&database, "a", 10, 1).await;
        let cheated = play_solo(&database, "a", 50, 2).await.id;
        play_solo(&database, "Troll", 30, 3).await;
        assert!(
            database.set_removed(&cheated, true).await.unwrap()
                && database.set_banned(&name("troll"), true).await.unwrap()
        );
        assert_eq!(scores(&database, false).await, [("a".into(), 10)]);
        assert_eq!(
            (database.replay(&cheated).await.unwrap(), database.history(&name("Troll"), 9).await.unwrap()),
            (None, None)
        );
        assert_eq!(database.bans().await.unwrap(), ["troll".into()].into());
        assert!(
            database.set_removed(&cheated, false).await.unwrap()
                && database.set_banned(&name("TROLL"), false).await.unwrap()
        );
        assert_eq!(scores(&database, false).await, [("a".into(), 50), ("Troll".into(), 30)]);
        assert!(!database.set_removed(&GameId::fresh(), true).await.unwrap());
    });
}

fn address(port: u16) -> Address {
    Address::of(([127, 0, 0, 1], port).into())
}

#[test]
fn a_code_belongs_to_one_server_until_that_stops_renewing_it() {
    on_each(async |database| {
        let (code, [one, two]): (Code, _) = ("club".parse().unwrap(), [1, 2].map(ServerId));
        let addresses = [1, 2].map(address);
        let (first, second) = tokio::join!(
            database.claim_room(&code, one, &addresses[0]),
            database.claim_room(&code, two, &addresses[1])
        );
        assert_ne!(*first.as_ref().unwrap(), second.unwrap());
        let (owner, other, there) = if first.unwrap() { (one, two, &addresses[0]) } else { (two, one, &addresses[1]) };
        let listing = Listing {
            code: code.clone(),
            title: "<b>'x'".into(),
            rules: "versus".into(),
            players: 1,
            seats: 2,
            watching: 0,
            playing: false,
        };
        database.renew_rooms(owner, &[(code.clone(), Some(listing.clone()))]).await.unwrap();
        assert_eq!(database.server_of(&code, other).await.unwrap().as_ref(), Some(there));
        assert_eq!(database.rooms_elsewhere(other).await.unwrap(), [listing]);
        database.pool.execute("UPDATE rooms SET renewed = renewed - 9000").await.unwrap();
        assert_eq!(
            (database.server_of(&code, other).await.unwrap(), database.rooms_elsewhere(other).await.unwrap()),
            (None, vec![])
        );
        assert!(database.claim_room(&code, other, &address(3)).await.unwrap());
    });
}

#[test]
fn a_seeker_finds_the_nearest_rating_and_looks_wider_as_time_goes_by() {
    on_each(async |database| {
        let seek = async |code: &str, who: &str, rating: i32, waited_ms: i64| {
            let mut seeker = Seeker::new(code.parse().unwrap(), &name(who), who.ends_with("bot"), rating);
            seeker.since_ms -= waited_ms;
            database.claim_room(&code.parse().unwrap(), ServerId(1), &address(1)).await.unwrap();
            database.offer_seeker(&seeker).await.unwrap();
            database.nearest_seeker(&seeker).await.unwrap().map(|found| found.0.to_string())
        };
        assert_eq!(seek("A", "a", 3000, 1000).await, None);
        assert_eq!(seek("B", "b", 1000, 900).await, None, "too far apart");
        assert_eq!(seek("C", "robot", 1000, 800).await, None, "a bot");
        assert_eq!(seek("D", "b", 1060, 700).await, None, "the same account");
        assert_eq!(seek("E", "e", 1050, 600).await.as_deref(), Some("D"));
        assert_eq!(seek("F", "f", 9000, 400_000).await, None, "it has waited longest");
        assert_eq!(seek("G", "g", 7000, 0).await.as_deref(), Some("F"));
        let code = "F".parse().unwrap();
        assert_eq!(
            [database.claim_seeker(&code).await.unwrap(), database.claim_seeker(&code).await.unwrap()],
            [true, false]
        );
    });
}

#[tokio::test]
async fn a_database_from_a_newer_release_or_another_program_is_left_alone() {
    let folder = TempDir::new().unwrap();
    for url in fresh_databases(&folder).await {
        let database = Database::open(&url).await.unwrap();
        database.pool.execute("UPDATE _sqlx_migrations SET version = 999").await.unwrap();
        assert!(Database::open(&url).await.err().unwrap().contains("from a newer Chagok"));
    }
    let notes = folder.path().join("notes.txt");
    fs::write(&notes, "not a database, and long enough to tell").unwrap();
    assert!(Database::open(&DatabaseUrl::Sqlite(notes.clone())).await.err().unwrap().contains("notes.txt"));
    assert_eq!(fs::read_to_string(notes).unwrap(), "not a database, and long enough to tell");
}

#[test]
fn a_databases_password_is_never_shown() {
    let shown = |text: &str| text.parse::<DatabaseUrl>().map_or_else(|why| why, |url| url.to_string());
    assert_eq!(shown(" PostgreSQL://me:secret@db:5433/club?password=secret"), "postgres://db:5433/club");
    assert_eq!(
        ["club.sqlite", "sqlite://club.sqlite?mode=rwc", "sqlite:///var/club.db"].map(shown),
        ["club.sqlite", "club.sqlite", "/var/club.db"]
    );
    for text in ["mysql://me:secret@db/club", "postgres://me:secret@db:port/club", "host=db password=secret"] {
        assert!(text.parse::<DatabaseUrl>().is_err() && !shown(text).contains("secret"), "{text}");
    }
}

#[test]
fn a_database_of_version_one_opens_whole() {
    let (folder, fixture) =
        (TempDir::new().unwrap(), include_bytes!("../../../tests/fixtures/online-v1/server.sqlite"));
    let path = folder.path().join("server.sqlite");
    std::fs::write(&path, fixture).unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let database = Database::open(&DatabaseUrl::Sqlite(path)).await.unwrap();
        assert_eq!(database.community().await.unwrap().id, CommunityId(-6_878_956_848_755_045_859));
        assert_eq!(scores(&database, false).await, [("<b>'x'".into(), 216)]);
        let ratings = database.ratings(false, 9).await.unwrap();
        assert_eq!(ratings.iter().map(|entry| entry.rating).collect::<Vec<_>>(), [1720, 1280]);
        let history = database.history(&name("hasty"), 9).await.unwrap().unwrap();
        assert_eq!(history.rounds.len(), 2);
        for round in history.rounds {
            let file = database.replay(&round.replay).await.unwrap().unwrap();
            assert_eq!(Replay::decode(&file).unwrap().verify(), Ok(()));
        }
    });
}
