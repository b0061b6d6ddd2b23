//! The figures of the real window that the docs state. It needs Linux, Xvfb and xdotool.
//!
//! `cargo bench --bench window -- MINUTES` plays the long game for that long; the default is 2.
//! With `crowd`, `studio` or `themes` in place of the minutes, it measures only those.

#[expect(dead_code, reason = "the window tests use the rest")]
#[path = "../tests/game/desktop.rs"]
mod desktop;
#[path = "../tests/game/process.rs"]
mod process;
#[path = "../tests/game/skipping.rs"]
mod skipping;

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::Stdio,
    thread::sleep,
    time::{Duration, Instant},
};

use desktop::Desktop;
use serde_json::Value;

/// Five of its pieces make a four-line clear, on top of a half-full well.
const QUADS: &str = r###"(
    extends: "modern",
    rotation: (pieces: [(name: "I", shape: Drawn([".##.", ".##.", ".##.", ".##."]))]),
    spins: None,
    levels: (advance: Never),
    garbage: (starting_rows: 10),
)"###;
/// In pixels from the top: the middle of the well's lowest row.
const GHOST_ROW: u64 = 640;
/// A clear's effects are over by then.
const EFFECTS: Duration = Duration::from_millis(530);

/// What can be asked for by name.
type Part = (&'static str, fn(&mut Desktop));

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let minutes: u64 = std::env::args()
        .find_map(|argument| argument.parse().ok())
        .unwrap_or(2);
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    let parts: [Part; 3] = [
        ("crowd", compare_with_a_crowd),
        ("studio", drags_to_forecasts),
        ("themes", compare_themes),
    ];
    let is_named = |name: &str| std::env::args().any(|argument| argument == name);
    let is_whole = !parts.iter().any(|(name, _)| is_named(name));
    for (name, part) in parts {
        if is_whole || is_named(name) {
            part(&mut desktop);
        }
    }
    if !is_whole {
        return;
    }

    report("R to a new game under control", restarts(&mut desktop));
    desktop.write("settings.ron", r#"(theme: "patchwork")"#);
    report(
        "launch to the menu",
        (0..10).map(|_| launch(&mut desktop)).collect(),
    );
    desktop.until_still();
    println!("CPU in a still menu: {:.1}%", cpu_percent(&desktop));
    report("a saved curve to its effect", reloads(&mut desktop));
    desktop.keys("Escape");
    println!("CPU while paused: {:.1}%", cpu_percent(&desktop));
    long_game(&mut desktop, minutes);
}

fn report(what: &str, mut ms: Vec<f64>) {
    ms.sort_by(f64::total_cmp);
    let at = |percent: usize| ms[(ms.len() - 1) * percent / 100];
    println!(
        "{what}: median {:.2} ms, p99 {:.2} ms, worst {:.2} ms, of {}",
        at(50),
        at(99),
        at(100),
        ms.len()
    );
}

fn timed(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1000.0
}

/// Five turns each, by turns.
fn compare_themes(desktop: &mut Desktop) {
    let mut themes = ["night", "patchwork"].map(|theme| (theme, Vec::new(), 0));
    for turn in 0..10 {
        let (theme, ms, memory) = &mut themes[turn % 2];
        desktop.write(
            "settings.ron",
            &format!("(theme: {theme:?}, has_played: true)"),
        );
        start_solo_game(desktop);
        ms.extend(keys_to_pixels(desktop));
        *memory = resident_mb(desktop).max(*memory);
    }
    for (theme, ms, memory) in themes {
        report(
            &format!("key to pixel in {theme}, with {memory} MB resident"),
            ms,
        );
    }
}

/// Five turns each, by turns. The server and its 99 bots have the same cores as the window.
fn compare_with_a_crowd(desktop: &mut Desktop) {
    let mut serve = desktop.chagok();
    serve
        .args(["serve", "--listen", "127.0.0.1:0", "--max-bots", "500"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut server = process::Running(serve.spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines();
    let url = lines.next().unwrap().unwrap().replace("listening on ", "");
    desktop.write("settings.ron", "(has_played: true)");
    let (mut solo, mut crowd) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        start_solo_game(desktop);
        solo.extend(keys_to_pixels(desktop));
        desktop.launch(&[
            "join", &url, "--name", "Ada", "--rules", "royale", "--seats", "100",
        ]);
        desktop.until("a room", |state| state["online"]["room"].is_string());
        desktop.choose("Fill");
        desktop.until("a full room", |state| {
            state["online"]["members"][99].is_string()
        });
        desktop.until("the focus on Start", |_| {
            desktop.keys("Up");
            sleep(Duration::from_millis(300));
            desktop.state()["focus"] == "Start"
        });
        desktop.keys("Return");
        desktop.until_screen("Playing/Running");
        // By then every board has a stack, and the first piece has yet to land.
        sleep(Duration::from_secs(10));
        crowd.extend(keys_to_pixels(desktop));
        desktop.keys(&"space ".repeat(15));
        desktop.until_screen("GameOver/Summary");
    }
    report("key to pixel alone", solo);
    report("key to pixel in a room of 100", crowd);
}

/// A line's standard error is at most 0.05 after 100 games, and its 95% interval within ±0.05 after 385.
fn drags_to_forecasts(desktop: &mut Desktop) {
    desktop.launch(&["studio", "modern"]);
    let games = |state: &Value| state["studio"]["games"].as_u64().unwrap_or(0);
    let mut waits = [(100, Vec::new()), (385, Vec::new())];
    for _ in 0..3 {
        let state = desktop.until("a forecast", |state| games(state) >= 20);
        let [x, y] =
            [1, 2].map(|axis| state["studio"]["handles"][1][axis].as_f64().unwrap() as i32);
        desktop.xdotool(&format!(
            "mousemove {x} {y} sleep 0.4 mousedown 1 sleep 0.4"
        ));
        let began = Instant::now();
        desktop.xdotool(&format!("mousemove {x} {} sleep 0.1 mouseup 1", y + 12));
        desktop.until("a new forecast", |state| games(state) < 20);
        for (enough, ms) in &mut waits {
            desktop.until("enough games", |state| games(state) >= *enough);
            ms.push(began.elapsed().as_secs_f64() * 1000.0);
        }
    }
    for (enough, ms) in waits {
        report(&format!("a drag to {enough} games of each player"), ms);
    }
}

fn start_solo_game(desktop: &mut Desktop) {
    desktop.launch(&["play", "sprint", "--seed", "1"]);
    desktop.until_screen("Playing/Running");
    sleep(Duration::from_secs(1));
}

/// Each tap is timed until a strip of the well through the ghost changes.
fn keys_to_pixels(desktop: &mut Desktop) -> Vec<f64> {
    let mut typist = desktop.typist();
    let strip = || desktop.row(GHOST_ROW, 510..770);
    let tap = |tap: u64| {
        // Taps fall all over the tenths of the clock.
        sleep(Duration::from_millis(120 + tap * 37 % 100));
        let before = strip();
        let key = if tap.is_multiple_of(2) {
            "Left"
        } else {
            "Right"
        };
        timed(|| {
            writeln!(typist.0.stdin.as_mut().unwrap(), "key --delay 0 {key}").unwrap();
            while strip() == before {
                sleep(Duration::from_micros(200));
            }
        })
    };
    (0..30).map(tap).collect()
}

fn restarts(desktop: &mut Desktop) -> Vec<f64> {
    desktop.write(
        "settings.ron",
        r#"(version: 4, theme: "patchwork", rhythm: (tap_restarts: true, countdown: 0))"#,
    );
    desktop.launch(&["play", "sprint"]);
    let mut typist = desktop.typist();
    let restart = |_| {
        desktop.until_screen("Playing/Running");
        desktop.place(0, "space");
        sleep(Duration::from_millis(600));
        timed(|| {
            writeln!(typist.0.stdin.as_mut().unwrap(), "key --delay 0 r").unwrap();
            desktop.until("a new game's clock to run", |state| {
                state["seats"][0]["pieces"] == 0 && state["seats"][0]["tick"].as_u64() > Some(0)
            });
        })
    };
    (0..20).map(restart).collect()
}

fn launch(desktop: &mut Desktop) -> f64 {
    timed(|| {
        desktop.launch(&[]);
        desktop.until("the menu's first row", |_| {
            desktop.pixels_of(0xffc857) > 15_000
        });
    })
}

fn process_file(desktop: &Desktop, name: &str) -> String {
    fs::read_to_string(format!("/proc/{}/{name}", desktop.process_id())).unwrap()
}

fn cpu_percent(desktop: &Desktop) -> f64 {
    // User and system time, in hundredths of a second.
    let used = || -> f64 {
        process_file(desktop, "stat")
            .split(' ')
            .skip(13)
            .take(2)
            .map(|time| time.parse::<f64>().unwrap())
            .sum()
    };
    sleep(Duration::from_secs(4));
    let before = used();
    sleep(Duration::from_secs(10));
    (used() - before) / 10.0
}

/// A virtual machine's host can take the cores away in mid-frame, which shows in a 99th percentile.
fn stolen_seconds() -> f64 {
    fs::read_to_string("/proc/stat")
        .unwrap()
        .split_whitespace()
        .nth(8)
        .unwrap()
        .parse::<f64>()
        .unwrap()
        / 100.0
}

fn resident_mb(desktop: &Desktop) -> u64 {
    let status = process_file(desktop, "status");
    status
        .split("VmRSS:")
        .nth(1)
        .and_then(|rest| rest.split_whitespace().next()?.parse::<u64>().ok())
        .unwrap()
        / 1024
}

fn reloads(desktop: &mut Desktop) -> Vec<f64> {
    desktop.launch(&["play", "zen"]);
    desktop.until_screen("Playing/Running");
    let reload = |round: u32| {
        // Saves fall all over the watcher's interval.
        sleep(Duration::from_millis((round * 37 % 200).into()));
        let ms = f64::from(5000 + round);
        timed(|| {
            desktop.write(
                "curves/zen.ron",
                &format!("(gravity: (unit: MsPerRow, form: Constant({ms})))"),
            );
            desktop.until("the new speed", |state| {
                state["seats"][0]["ms_per_row"] == ms
            });
        })
    };
    (0..20).map(reload).collect()
}

fn long_game(desktop: &mut Desktop, minutes: u64) {
    desktop.write("rules/quads.ron", QUADS);
    desktop.launch(&["play", "quads", "--seed", "1"]);
    desktop.until_screen("Playing/Running");
    let began = Instant::now();
    let mut own_ms = Vec::new();
    for minute in 1..=minutes {
        let first_frame = own_ms.len();
        let stolen_before = stolen_seconds();
        while began.elapsed().as_secs() < minute * 60 {
            own_ms.extend(four_line_clear(desktop));
        }
        let state = desktop.state();
        let pieces = &state["seats"][0]["pieces"];
        let entities = &state["entities"];
        println!(
            "minute {minute}: {} MB, {pieces} pieces, {entities} entities",
            resident_mb(desktop)
        );
        let stolen = stolen_seconds() - stolen_before;
        report(
            &format!("  with {stolen:.1} s stolen by the host"),
            own_ms[first_frame..].to_vec(),
        );
    }
    report("our systems in a frame of a four-line clear", own_ms);
}

/// The time in our systems in each frame, from the last piece's drop to the end of the effects.
fn four_line_clear(desktop: &Desktop) -> Vec<f64> {
    for keys in [
        "Left Left Left Left",
        "Left Left",
        "Right Right Right Right",
        "Right Right",
    ] {
        desktop.place(0, &format!("{keys} space"));
    }
    let before = desktop.state();
    desktop.keys("space");
    // Watching the probe meanwhile would take a core from the game.
    sleep(EFFECTS);
    let after = desktop.state();
    let rise = |pointer: &str| {
        let [before, after] =
            [&before, &after].map(|state| state.pointer(pointer).and_then(Value::as_u64).unwrap());
        (after - before) as usize
    };
    assert_eq!(rise("/seats/0/position/lines"), 4);
    after["update_ms"]
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .take(rise("/frame"))
        .filter_map(Value::as_f64)
        .collect()
}
