//! `serve`, `join --bot` and their kin, as a host would run them.

use std::{fs, process::Command, thread, time::Duration};

use serde_json::{Value, json};

use crate::host::{Host, Proxy, until};

const ODD_NAME: &str = "<b>'x'";
const ODD_NAME_IN_A_URL: &str = "%3Cb%3E%27x%27";

fn ranked(name: &str) -> [&str; 7] {
    [
        "--ranked",
        "--rules",
        "Ultra",
        "--bot",
        "hasty.ron",
        "--name",
        name,
    ]
}

#[test]
fn a_ranked_game_is_on_the_board_in_the_history_and_on_the_page_under_its_name_as_typed() {
    let host = Host::serving();
    let played = host.bot(&ranked(ODD_NAME)).result().unwrap();
    assert_eq!(
        (&played["placing"], &played["seats"]),
        (&json!(1), &json!(1))
    );
    let verified = host.verify(&played["replay"]);
    let board = host.json("/api/v1/leaderboards/ultra?bots=true");
    for key in ["score", "lines"] {
        assert_eq!([&board[0][key], &verified[key]], [&played[key]; 2]);
    }
    assert_eq!(
        (&board[0]["name"], &board[0]["seconds"], &board[0]["replay"]),
        (&json!(ODD_NAME), &verified["seconds"], &played["replay"])
    );
    assert_eq!(host.json("/api/v1/leaderboards/ultra"), json!([]));
    assert_eq!(
        host.json(&format!("/api/v1/players/{ODD_NAME_IN_A_URL}"))["rounds"][0]["pieces"],
        played["pieces"]
    );
    for page in [
        "/",
        "/leaderboards/ultra?bots=true",
        &format!("/players?name={ODD_NAME_IN_A_URL}"),
    ] {
        let text = host.text(page);
        assert!(
            text.contains("&lt;b&gt;'x'") && !text.contains("<b>"),
            "{page}"
        );
    }
    assert!(
        String::from_utf8(host.request("/", "Accept-Language: ko-KR,en;q=0.5\r\n").2)
            .unwrap()
            .contains("순위표")
    );
    assert_eq!(host.text("/health"), "ok\n");
    assert!(host.text("/metrics").contains("\nchagok_rounds_total 1\n"));
    for path in [
        "leaderboards/versus",
        "leaderboards/..%2Fsprint",
        "replays/0",
        "replays/%00",
        "players/nobody",
        "nothing",
    ] {
        let (status, _, body) = host.request(&format!("/api/v1/{path}"), "");
        assert!(
            status == 404 && serde_json::from_slice::<Value>(&body).unwrap()["error"].is_string(),
            "{path}"
        );
    }

    let log = fs::read_to_string(host.path("log")).unwrap();
    assert!(
        log.lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .any(|line| line["name"] == ODD_NAME)
    );
    let tokens = fs::read_to_string(host.path("online/tokens.ron")).unwrap();
    let token = tokens
        .split("token:")
        .nth(1)
        .unwrap()
        .split('"')
        .nth(1)
        .unwrap();
    for file in [
        "log",
        "server.sqlite",
        "server.sqlite-wal",
        "fetched.chagok",
    ] {
        assert!(
            !String::from_utf8_lossy(&fs::read(host.path(file)).unwrap()).contains(token),
            "{file}"
        );
    }
}

#[test]
fn bots_from_one_folder_finish_a_round_through_delay_jitter_and_a_cut() {
    let host = Host::serving();
    let rules = host.short_rules(12);
    let proxies = [(); 2].map(|()| Proxy::to(host.port));
    let arguments = [
        "--room", "club", "--seats", "5", "--rules", &rules, "--bot", "3",
    ];
    let bots = [
        host.port,
        proxies[0].port,
        proxies[0].port,
        proxies[1].port,
        proxies[1].port,
    ]
    .map(|port| host.bot_at(port, &arguments));
    until("the round", || {
        (host.json("/api/v1/rooms")[0]["playing"] == true).then_some(())
    });
    assert!(host.text("/").contains("CLUB"));
    assert!(
        host.bot(&arguments)
            .result()
            .unwrap_err()
            .contains("The room is full")
    );
    thread::sleep(Duration::from_secs(6));
    proxies[0].cut(true);
    proxies[1].cut(false);
    // Each has compared every board with the server's.
    let results = bots.map(|bot| bot.result().unwrap());
    assert!(
        results
            .iter()
            .all(|result| result["replay"] == results[0]["replay"]
                && result["seats"] == 5
                && result["pieces"].as_u64() > Some(8)),
        "{results:?}"
    );
    assert_eq!(host.verify(&results[0]["replay"])["finished"], true);
}

#[test]
fn two_bots_with_no_room_meet_in_a_rated_match() {
    let host = Host::serving();
    let mut placings = ["hasty.ron", "2"]
        .map(|bot| host.bot(&["--bot", bot]))
        .map(|bot| bot.result().unwrap()["placing"].as_u64());
    placings.sort();
    assert_eq!(placings, [Some(1), Some(2)]);
    assert_eq!(
        (
            &host.json("/api/v1/ratings?bots=true")[0]["rating"],
            host.json("/api/v1/ratings")
        ),
        (&json!(1662), json!([]))
    );
}

fn survive_kills(mut host: Host) {
    let mut told: Vec<(String, Value)> = Vec::new();
    for (turn, ms_after_first_result) in [0, 150, 400].into_iter().enumerate() {
        host.serve();
        let names: Vec<String> = (0..8).map(|bot| format!("bot {bot}")).collect();
        let mut bots = Vec::new();
        for name in &names {
            bots.push(host.bot(&ranked(name)));
            thread::sleep(Duration::from_millis(60));
        }
        until("a result", || {
            bots.iter_mut().find_map(|bot| bot.0.try_wait().unwrap())
        });
        thread::sleep(Duration::from_millis(ms_after_first_result));
        host.server = None;
        // Whoever has been told by now leaves at once.
        thread::sleep(Duration::from_millis(300));
        for (name, mut bot) in names.into_iter().zip(bots) {
            if bot.0.try_wait().unwrap().is_some() {
                told.push((name, bot.result().unwrap()));
            }
        }
        assert!(told.len() > turn);
    }
    host.serve();
    for (name, result) in &told {
        let history = host.json(&format!("/api/v1/players/{}", name.replace(' ', "%20")));
        let rounds = history["rounds"].as_array().unwrap();
        assert_eq!(
            rounds
                .iter()
                .filter(|round| round["replay"] == result["replay"])
                .count(),
            1
        );
        assert!(rounds.len() <= 3);
        assert_eq!(host.verify(&result["replay"])["score"], result["score"]);
    }
}

#[test]
fn after_kills_sqlite_has_every_result_that_a_player_was_told_of_once() {
    survive_kills(Host::new());
}

#[test]
fn after_kills_postgresql_has_every_result_that_a_player_was_told_of_once() {
    Host::on_postgres().into_iter().for_each(survive_kills);
}

#[test]
fn a_host_can_remove_a_result_ban_a_name_and_stop_cleanly() {
    let mut host = Host::serving();
    let replay = host.bot(&ranked(ODD_NAME)).result().unwrap()["replay"].clone();
    let entries = || {
        host.json("/api/v1/leaderboards/ultra?bots=true")
            .as_array()
            .unwrap()
            .len()
    };
    host.spawn(&["remove", replay.as_str().unwrap()])
        .result()
        .unwrap();
    assert_eq!(entries(), 0);
    host.spawn(&["remove", "--undo", replay.as_str().unwrap()])
        .result()
        .unwrap();
    assert_eq!(entries(), 1);
    assert!(
        host.spawn(&["remove", "0123"])
            .result()
            .unwrap_err()
            .contains("no result")
    );
    assert_eq!(
        host.spawn(&["ban", "<B>'X'"]).result().unwrap()["changed"],
        true
    );
    assert_eq!(entries(), 0);
    assert!(
        host.bot(&ranked(ODD_NAME))
            .result()
            .unwrap_err()
            .contains("banned")
    );

    let waiting = host.bot(&["--room", "last", "--bot", "1"]);
    until("the room", || host.json("/api/v1/rooms").get(0).cloned());
    host.stop();
    assert!(
        waiting
            .result()
            .unwrap_err()
            .contains("The server has been stopped")
    );
}

#[test]
fn what_cannot_work_says_why_at_once() {
    let mut host = Host::serving();
    let (port, taken) = (host.port, format!("127.0.0.1:{}", host.port));
    let cases: [(&[&str], &str); 12] = [
        (
            &["ban", "x", "--database", "host=localhost dbname=x"],
            "postgres://USER",
        ),
        (&["restore", "missing.sqlite"], "missing.sqlite"),
        (&["reset-name", "nobody"], "nobody has the name"),
        (&["serve", "--listen", &taken], "cannot listen on 127.0.0.1"),
        (&["serve", "--listen", "0", "--announce"], "loopback"),
        (
            &["serve", "--listen", "0", "--database", "hasty.ron"],
            "hasty.ron",
        ),
        (
            &["ban", "x", "--database", "missing.sqlite"],
            "there is no database",
        ),
        (
            &["join", &taken, "--name", "123456789012345678901"],
            "1 to 20 characters",
        ),
        (&["join", &taken, "--room", "a-b"], "letters or digits"),
        (&["join", &taken, "--seats", "101"], "101"),
        (
            &[
                "join", &taken, "--ranked", "--rules", "versus", "--bot", "1",
            ],
            "no leaderboard",
        ),
        (
            &["join", &format!("{taken}/rooms/gone"), "--bot", "1"],
            "No room has this code",
        ),
    ];
    for (arguments, cause) in cases {
        let complaint = host.spawn(arguments).result().unwrap_err();
        assert!(complaint.contains(cause), "{arguments:?}: {complaint}");
    }
    let upgrade = "Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    assert_eq!(
        host.request("/play", &format!("{upgrade}Origin: http://other.test\r\n"))
            .0,
        403
    );
    host.server = None;
    assert!(
        host.bot_at(port, &["--bot", "1"])
            .result()
            .unwrap_err()
            .contains("does not answer")
    );
}

#[test]
fn a_small_swarm_drops_nobody_and_agrees_with_its_server() {
    let report = Host::new()
        .spawn(&["swarm", "--players", "7", "--seconds", "2"])
        .result()
        .unwrap();
    assert_eq!(
        ["players", "dropped", "mismatches"].map(|key| report[key].as_u64()),
        [7, 0, 0].map(Some)
    );
    assert!(report["rounds"].as_u64() >= Some(7));
    for key in ["relay_ms_p99", "bytes_per_player_second", "server_rss_mb"] {
        assert!(report[key].as_f64() > Some(0.0), "{report}");
    }
}

/// Two machines on a wire of their own. Each namespace goes when its last process does.
#[cfg(target_os = "linux")]
const TWO_MACHINES: &str = r#"
    set -e
    unshare --net sh -c 'until ip link show far >/dev/null 2>&1; do sleep 0.05; done
        ip link set lo up; ip address add 10.9.0.2/24 dev far; ip link set far up
        until ip link show far | grep -q "state UP"; do sleep 0.05; done
        "$0" serve --listen 0.0.0.0:7500 >/dev/null &
        exec "$0" serve --listen 0.0.0.0 --database other.sqlite --announce "$1"' "$0" "$1" >serving 2>/dev/null &
    until [ "$(readlink /proc/$!/ns/net)" != "$(readlink /proc/self/ns/net)" ]; do sleep 0.05; done
    ip link add near type veth peer name far netns $!
    ip link set lo up; ip address add 10.9.0.1/24 dev near; ip link set near up
    until [ -s serving ] && ip link show near | grep -q "state UP"; do sleep 0.05; done
    "$0" find --seconds 4 --json
    "$0" join 10.9.0.2 --ranked --rules ultra --bot hasty.ron --json
"#;

/// Runs a script on a network and with mounts of its own, and returns the lines of JSON that it prints.
#[cfg(target_os = "linux")]
fn isolated(script: &str, argument: &str) -> Option<Vec<Value>> {
    let host = Host::new();
    let run = |script: &str| {
        let mut command = Command::new("timeout");
        command.args(
            "-s KILL 60 unshare --map-root-user --net --pid --kill-child --mount-proc sh -c"
                .split(' '),
        );
        command
            .args([script, env!("CARGO_BIN_EXE_chagok"), argument])
            .current_dir(host.path(""));
        command.env(
            "PATH",
            format!(
                "{}:/usr/sbin:/sbin",
                std::env::var("PATH").unwrap_or_default()
            ),
        );
        command
            .env("CHAGOK_HOME", host.path(""))
            .env_remove("CHAGOK_DATABASE")
            .output()
    };
    if !run("ip link add name near type veth peer name far")
        .is_ok_and(|output| output.status.success())
    {
        crate::skipping::skip("this system does not let a test make network namespaces");
        return None;
    }
    let output = run(script).unwrap();
    assert!(output.status.success(), "{output:?}");
    Some(
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect(),
    )
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_warned_of_and_makes_the_server_unhealthy_until_there_is_room() {
    const SMALL_DISK: &str = r#"
        set -e
        ip link set lo up; mkdir disk; mount -t tmpfs -o size=20m none disk
        head -c 19000000 /dev/zero >disk/other
        "$0" serve --database disk/server.sqlite >serving 2>log &
        until [ -s serving ] && grep -q "90%" log; do sleep 0.05; done
        health() { sleep 1.1; bash -c 'exec 3<>/dev/tcp/127.0.0.1/7427; printf "GET /health HTTP/1.0\r\n\r\n" >&3; head -n 1 <&3' | cut -d ' ' -f 2; }
        health; cat /dev/zero >disk/rest 2>/dev/null || true
        health; rm disk/rest
        health
    "#;
    let Some(statuses) = isolated(SMALL_DISK, "") else {
        return;
    };
    assert_eq!(statuses, [200, 503, 200]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_search_finds_only_the_server_that_announces_itself() {
    let Some(answers) = isolated(TWO_MACHINES, ODD_NAME) else {
        return;
    };
    assert_eq!(
        answers[0],
        json!([{"url": "http://10.9.0.2:7427", "title": ODD_NAME}])
    );
    assert_eq!(answers[1]["placing"], 1);
}
