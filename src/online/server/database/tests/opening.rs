use std::fs;

use super::*;
use crate::online::protocol::CommunityId;

async fn run_sql(url: &DatabaseUrl, sql: &'static str) {
    let mut connection = connect::first(url, Role::Server).await.unwrap();
    connection.execute(sql).await.unwrap();
    connection.close().await.unwrap();
}

async fn tables(url: &DatabaseUrl) -> Vec<String> {
    schema::table_names(&mut connect::first(url, Role::Command).await.unwrap())
        .await
        .unwrap()
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_left_alone() {
    let folder = TempDir::new().unwrap();
    for url in fresh_databases(&folder).await {
        open(&url).await.close().await;
        run_sql(&url, "INSERT INTO _sqlx_migrations SELECT 999, description, installed_on, success, checksum, 0 FROM _sqlx_migrations WHERE version = 1").await;
        assert!(
            Database::open(&url)
                .await
                .err()
                .unwrap()
                .to_string()
                .contains("from a newer Chagok")
        );
    }
}

#[tokio::test]
async fn another_programs_database_is_refused_and_left_as_it_is() {
    let folder = TempDir::new().unwrap();
    let programs = [
        "CREATE TABLE invoices (id BIGINT)",
        "CREATE TABLE _sqlx_migrations (version BIGINT, checksum BYTEA); INSERT INTO _sqlx_migrations VALUES (1, CAST('x' AS BYTEA))",
    ];
    for program in programs {
        for url in fresh_databases(&folder).await {
            let program = if matches!(url, DatabaseUrl::Sqlite(_)) && program.contains("CAST") {
                "CREATE TABLE _sqlx_migrations (version BIGINT, checksum BLOB); INSERT INTO _sqlx_migrations VALUES (1, x'78')"
            } else {
                program
            };
            run_sql(&url, program).await;
            let file = || {
                if let DatabaseUrl::Sqlite(path) = &url {
                    fs::read(path).unwrap()
                } else {
                    Vec::new()
                }
            };
            let before = (tables(&url).await, file());
            for refusal in [
                Database::open(&url).await.err(),
                Database::open_existing(&url).await.err(),
            ] {
                assert!(
                    refusal
                        .unwrap()
                        .to_string()
                        .contains("not a Chagok database")
                );
            }
            assert_eq!((tables(&url).await, file()), before);
        }
    }
    let notes = folder.path().join("notes.txt");
    fs::write(&notes, "not a database, and long enough to tell").unwrap();
    let refusal = Database::open(&DatabaseUrl::Sqlite(notes.clone()))
        .await
        .err()
        .unwrap();
    assert!(
        refusal
            .to_string()
            .contains("notes.txt: this is not a Chagok database"),
        "{refusal}"
    );
    assert_eq!(
        fs::read_to_string(notes).unwrap(),
        "not a database, and long enough to tell"
    );
}

#[tokio::test]
async fn a_database_that_cannot_hold_hangul_is_refused_at_once() {
    let Some(url) = fresh_postgres("ENCODING 'LATIN1' TEMPLATE template0").await else {
        return;
    };
    assert!(
        Database::open(&url)
            .await
            .err()
            .unwrap()
            .to_string()
            .contains("its encoding is LATIN1")
    );
    assert_eq!(tables(&url).await, [""; 0]);
}

#[tokio::test]
async fn a_database_of_version_one_opens_whole() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("server.sqlite");
    fs::write(
        &path,
        include_bytes!("../../../../../tests/fixtures/online-v1/server.sqlite"),
    )
    .unwrap();
    let database = open(&DatabaseUrl::Sqlite(path.clone())).await;
    assert_eq!(
        database.community().await.unwrap().id,
        CommunityId(-6_878_956_848_755_045_859)
    );
    assert_eq!(scores(&database, false).await, [("<b>'x'".into(), 216)]);
    let ratings = database.ratings(false, 9).await.unwrap();
    assert_eq!(
        ratings.iter().map(|entry| entry.rating).collect::<Vec<_>>(),
        [1720, 1280]
    );
    let history = history(&database, "hasty").await;
    assert_eq!(history.rounds.len(), 2);
    for round in history.rounds {
        let file = database
            .replay(&round.replay.unwrap())
            .await
            .unwrap()
            .unwrap();
        assert_eq!(Replay::decode(&file).unwrap().verify(), Ok(()));
    }
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o077,
        0
    );
}

#[tokio::test]
async fn a_database_of_version_four_opens_with_its_tournament_and_its_admin() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("server.sqlite");
    fs::write(
        &path,
        include_bytes!("../../../../../tests/fixtures/online-v4/server.sqlite"),
    )
    .unwrap();
    let database = open(&DatabaseUrl::Sqlite(path)).await;
    let tournament = database
        .tournament(&"CUP".parse().unwrap())
        .await
        .unwrap()
        .unwrap();
    let expected: serde_json::Value = serde_json::from_str(include_str!(
        "../../../../../tests/fixtures/online-v4/tournament.json"
    ))
    .unwrap();
    assert_eq!(
        tournament.view(None, false, Duration::ZERO).as_json(),
        expected
    );
    assert_eq!(database.admins().await.unwrap(), [name("Ada")]);
}

#[tokio::test]
async fn a_database_of_version_two_opens_whole() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("server.sqlite");
    fs::write(
        &path,
        include_bytes!("../../../../../tests/fixtures/online-v2/server.sqlite"),
    )
    .unwrap();
    let database = open(&DatabaseUrl::Sqlite(path)).await;
    let ratings = database.ratings(false, 9).await.unwrap();
    assert_eq!(
        ratings.iter().map(|entry| entry.rating).collect::<Vec<_>>(),
        [1662, 1338]
    );
    let file = database
        .replay(ratings[0].replay.as_ref().unwrap())
        .await
        .unwrap()
        .unwrap();
    assert_eq!(Replay::decode(&file).unwrap().verify(), Ok(()));
}
