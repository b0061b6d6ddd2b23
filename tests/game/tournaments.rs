//! Whole tournaments of bots, through bad luck and a crash.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{
    host::{Host, until},
    process::Running,
};

const PLAYERS: usize = 13;

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

/// One bot never shows, one leaves in its first match, and the server is killed once a third of the matches are over.
fn play(format: &str, rounds: u64, least_matches: usize) -> Value {
    let mut host = Host::serving();
    let url = format!("http://127.0.0.1:{}", host.port);
    let rounds_text = rounds.to_string();
    let new = [
        "tournament",
        "new",
        "cup",
        "--on",
        &url,
        "--players",
        "13",
        "--format",
        format,
        "--rounds",
        &rounds_text,
        "--wait",
        "6",
    ];
    let opened = host.spawn(&new).result().unwrap();
    assert!(
        opened["code"] == "CUP"
            && opened["link"]
                .as_str()
                .unwrap()
                .contains("/tournaments/CUP")
    );
    let enter = |host: &Host, name: &str, bot: &str| {
        host.bot(&["--tournament", "cup", "--name", name, "--bot", bot])
    };
    let state = |host: &Host| host.json("/api/v1/tournaments/cup");

    let absentee = enter(&host, "absent", "hasty.ron");
    until("an entry", || {
        (list(&state(&host), "standings").len() == 1).then_some(())
    });
    drop(absentee);
    let leaver = enter(&host, "leaver", "2");
    let bots: Vec<Running> = (2..PLAYERS)
        .map(|number| enter(&host, &format!("bot{number}"), "hasty.ron"))
        .collect();
    let has = |game: &Value, name: &str| list(game, "names").contains(&name.into());
    until("the leaver's first round", || {
        list(&state(&host), "matches")
            .iter()
            .any(|game| has(game, "leaver") && !list(game, "replays").is_empty())
            .then_some(())
    });
    drop(leaver);

    let over = |host: &Host| {
        list(&state(host), "matches")
            .iter()
            .filter(|game| game["finished"] == true)
            .count()
    };
    let await_matches = |host: &Host, count: usize| {
        for count in 1..=count {
            until("another match", || (over(host) >= count).then_some(()));
        }
    };
    await_matches(&host, least_matches / 3);
    let before = state(&host);
    assert_eq!(before["finished"], false);
    host.kill_and_serve_again();
    await_matches(&host, least_matches);

    let results: Vec<Value> = bots.into_iter().map(|bot| bot.result().unwrap()).collect();
    let after = state(&host);
    assert_eq!(
        (&after["finished"], list(&after, "standings").len()),
        (&true.into(), PLAYERS)
    );
    for game in list(&before, "matches")
        .iter()
        .filter(|game| game["finished"] == true)
    {
        assert!(list(&after, "matches").contains(game), "{game}");
    }
    let mut replays = BTreeSet::new();
    for game in list(&after, "matches") {
        let wins: Vec<u64> = list(game, "wins")
            .iter()
            .map(|wins| wins.as_u64().unwrap())
            .collect();
        assert!(
            list(game, "replays")
                .iter()
                .all(|id| replays.insert(id.to_string()))
        );
        if game["forfeit"] == true {
            assert!(has(game, "absent") || has(game, "leaver"), "{game}");
        } else {
            let side = list(game, "names")
                .iter()
                .position(|name| *name == game["winner"])
                .unwrap();
            assert!(wins[side] == rounds && wins[1 - side] < rounds, "{game}");
        }
        assert_ne!(game["winner"], "absent");
    }
    for (number, result) in (2..).zip(results) {
        let name = format!("bot{number}");
        let standing = list(&after, "standings")
            .iter()
            .find(|standing| standing["name"] == *name)
            .unwrap();
        assert_eq!(
            (&result["placing"], &result["seats"]),
            (&standing["placing"], &PLAYERS.into())
        );
        let own = list(&after, "matches")
            .iter()
            .filter(|game| has(game, &name));
        let in_bracket: usize = own.map(|game| list(game, "replays").len()).sum();
        assert_eq!(
            list(&host.json(&format!("/api/v1/players/{name}")), "rounds").len(),
            in_bracket,
            "{name}"
        );
    }
    let last = list(&after, "matches")
        .iter()
        .rev()
        .find_map(|game| list(game, "replays").first());
    host.verify(last.unwrap());
    assert!(
        host.text("/tournaments/CUP")
            .contains(&format!("/replays/{}", last.unwrap().as_str().unwrap()))
    );
    after
}

#[test]
fn thirteen_bots_finish_a_knock_out() {
    let end = play("knockout", 2, 12);
    assert_eq!(list(&end, "matches").len(), 12);
    assert_eq!(
        end["standings"][0]["name"],
        list(&end, "matches")[11]["winner"]
    );
}

#[test]
fn thirteen_bots_finish_a_double_elimination() {
    let end = play("double", 1, 20);
    let matches = list(&end, "matches");
    assert!(
        matches.len() <= 25 && end["standings"][0]["name"] == matches[matches.len() - 1]["winner"]
    );
}

#[test]
fn thirteen_bots_finish_a_round_robin() {
    let end = play("round-robin", 1, 78);
    assert_eq!(list(&end, "matches").len(), 78);
    assert!(
        list(&end, "standings")
            .iter()
            .all(|row| row["wins"].as_u64().unwrap() + row["losses"].as_u64().unwrap() == 12)
    );
}

#[test]
fn a_mistake_in_a_tournament_command_is_named() {
    let host = Host::serving();
    let url = format!("http://127.0.0.1:{}", host.port);
    let run = |words: &str| {
        let arguments: Vec<&str> = ["tournament"]
            .into_iter()
            .chain(words.split(' '))
            .chain(["--on", &url])
            .collect();
        host.spawn(&arguments).result()
    };
    assert!(run("new cup --players 4 --format Double-Elimination --name ada").is_ok());
    for (words, cause) in [
        ("new cup --players 5 --name bo", "has this code already"),
        (
            "new big --players 33 --format round-robin",
            "32 players at most",
        ),
        ("new zen --players 4 --rules zen", "would never end"),
        ("start cup --name bo", "Only the organiser"),
        ("start cup --name ada", "two sides"),
        ("show none", "no tournament"),
    ] {
        let error = run(words).unwrap_err();
        assert!(error.contains(cause), "{words}: {error}");
    }
    assert!(host.spawn(&["admin", "BO"]).result().is_ok());
    assert_eq!(run("cancel cup --name bo").unwrap()["cancelled"], true);
    assert_eq!(host.request("/api/v1/tournaments/cup", "").0, 404);
}
