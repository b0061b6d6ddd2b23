//! The Windows build under Wine and the Arm build under QEMU, together with this one. `scripts/test-platforms` runs these.

use std::{
    env,
    ffi::OsString,
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;

use crate::{
    desktop::Desktop,
    host::{Host, until},
    process::Running,
};

const AWKWARD_FOLDER: &str = "차곡 차곡/My Games";

fn named_by(variable: &str) -> OsString {
    env::var_os(variable).expect("scripts/test-platforms to name the binary")
}

fn windows() -> Vec<OsString> {
    vec!["wine".into(), named_by("CHAGOK_TEST_WINDOWS")]
}

fn command(program: &[OsString], host: &Host, arguments: &[&str]) -> Command {
    let mut command = Command::new(&program[0]);
    command
        .args(&program[1..])
        .args(arguments)
        .current_dir(host.path(""))
        .env("CHAGOK_HOME", AWKWARD_FOLDER);
    command
}

fn windows_desktop() -> Desktop {
    let mut desktop = Desktop::open().expect("Xvfb");
    desktop.program = windows();
    // Wine keeps a desktop for each prefix, on the screen that it first saw.
    Command::new("wineserver").arg("-k").status().unwrap();
    desktop
        .environment
        .push(("CHAGOK_HOME", AWKWARD_FOLDER.into()));
    desktop
}

/// Those that verify on this platform.
fn replays_in(home: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(home.join("replays"))
        .into_iter()
        .flatten()
        .flatten();
    files
        .map(|file| file.path())
        .filter(|path| path.extension().is_some_and(|own| own == "chagok"))
        .filter(|path| chagok::read_replay(path).is_ok())
        .collect()
}

/// A bot's game takes in the search, the curves and the randomness.
fn plays_the_same_games(program: &[OsString]) {
    let host = Host::new();
    for rules in ["sprint", "modern", "classic", "versus", "journey"] {
        let file = format!("기록 {rules}.chagok");
        let play = [
            "autoplay", rules, "--player", "expert", "--pieces", "300", "--json",
        ];
        let output = command(program, &host, &play)
            .args(["--save", &file])
            .output()
            .unwrap();
        let theirs: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(host.spawn(&play[..6]).result().unwrap(), theirs);
        assert_eq!(
            host.spawn(&["replay", "verify", &file]).result().unwrap(),
            theirs
        );
    }
}

#[test]
#[ignore = "needs QEMU"]
fn arm_plays_the_same_games_and_its_replays_verify_here() {
    plays_the_same_games(&["qemu-aarch64".into(), named_by("CHAGOK_TEST_ARM")]);
}

#[test]
#[ignore = "needs Wine"]
fn windows_plays_the_same_games_and_its_replays_verify_here() {
    plays_the_same_games(&windows());
}

#[test]
#[ignore = "needs Wine"]
fn windows_continues_a_killed_game_from_a_folder_with_hangul_and_spaces() {
    let mut desktop = windows_desktop();
    let home = desktop.path(AWKWARD_FOLDER);
    desktop.launch(&["play", "modern", "--seed", "1"]);
    desktop.until_screen("Playing/Running");
    let [.., state] = ["Left Left space", "x space", "Right Right Right space"]
        .map(|keys| desktop.place(0, keys));
    desktop.until("the autosave", |_| {
        let has_all =
            |path: &PathBuf| chagok::read_replay(path).is_ok_and(|replay| replay.pieces == 3);
        replays_in(&home).iter().any(has_all) && home.join("continue.ron").exists()
    });
    desktop.launch(&[]);
    desktop.choose("Continue");
    assert_eq!(
        desktop.until_screen("Paused")["seats"][0]["position"]["board"],
        state["seats"][0]["position"]["board"]
    );
}

#[test]
#[ignore = "needs Wine"]
fn windows_plays_a_round_on_a_server_of_this_platform() {
    let mut desktop = windows_desktop();
    let host = Host::serving();
    let bot = host.bot(&["--room", "club", "--bot", "2"]);
    until("the bot", || {
        (host.json("/api/v1/rooms")[0]["players"] == 1).then_some(())
    });
    let address = format!("127.0.0.1:{}", host.port);
    desktop.launch(&["join", &address, "--room", "club", "--name", "민아"]);
    desktop.until("the room", |state| state["focus"] == "Ready");
    desktop.keys("Return");
    desktop.until_screen("Playing/Running");
    while desktop.place(0, "space")["screen"] == "Playing/Running" {}
    bot.result().unwrap();
    until("a replay", || {
        replays_in(&desktop.path(AWKWARD_FOLDER)).pop()
    });
}

#[test]
#[ignore = "needs Wine"]
fn windows_serves_bots_of_this_platform() {
    let _turn = windows_desktop();
    let mut host = Host::new();
    let mut serve = command(&windows(), &host, &["serve", "--listen", "127.0.0.1:0"]);
    let mut server = Running(serve.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines();
    let first_line = lines.next().unwrap().unwrap();
    host.port = first_line.rsplit(':').next().unwrap().parse().unwrap();
    host.quick_round(["Ada", "Bo"], &["--room", "club"]);
    assert_eq!(host.request("/players?name=Ada", "").0, 200);
    assert!(host.path(AWKWARD_FOLDER).join("server.sqlite").exists());
}
