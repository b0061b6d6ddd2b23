//! The figures of the real window that the docs state. It needs Linux, Xvfb and xdotool.
//!
//! `cargo bench --bench window -- MINUTES` plays the long game for that long; the default is 2.

#[expect(dead_code, reason = "the window tests use the rest")]
#[path = "../tests/game/desktop.rs"]
mod desktop;
#[path = "../tests/game/process.rs"]
mod process;

use std::{
    fs,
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
/// A clear's effects are over by then.
const EFFECTS: Duration = Duration::from_millis(530);

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let minutes: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(2);
    let Some(mut desktop) = Desktop::open() else { return };
    report("launch to the menu", (0..10).map(|_| launch(&mut desktop)).collect());
    println!("CPU in a still menu: {:.1}%", cpu_percent(&desktop));
    report("a saved curve to its effect", reloads(&mut desktop));
    desktop.keys("Escape");
    println!("CPU while paused: {:.1}%", cpu_percent(&desktop));
    long_game(&mut desktop, minutes);
}

fn report(what: &str, mut ms: Vec<f64>) {
    ms.sort_by(f64::total_cmp);
    let at = |percent: usize| ms[(ms.len() - 1) * percent / 100];
    println!("{what}: median {:.2} ms, p99 {:.2} ms, worst {:.2} ms, of {}", at(50), at(99), at(100), ms.len());
}

fn timed(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1000.0
}

fn launch(desktop: &mut Desktop) -> f64 {
    timed(|| {
        desktop.launch(&[]);
        desktop.until("the menu's first row", |_| desktop.pixels_of(0xffc857) > 15_000);
    })
}

fn process_file(desktop: &Desktop, name: &str) -> String {
    fs::read_to_string(format!("/proc/{}/{name}", desktop.process_id())).unwrap()
}

fn cpu_percent(desktop: &Desktop) -> f64 {
    // User and system time, in hundredths of a second.
    let used = || -> f64 {
        process_file(desktop, "stat").split(' ').skip(13).take(2).map(|time| time.parse::<f64>().unwrap()).sum()
    };
    sleep(Duration::from_secs(4));
    let before = used();
    sleep(Duration::from_secs(10));
    (used() - before) / 10.0
}

/// A virtual machine's host can take the cores away in mid-frame, which shows in a 99th percentile.
fn stolen_seconds() -> f64 {
    fs::read_to_string("/proc/stat").unwrap().split_whitespace().nth(8).unwrap().parse::<f64>().unwrap() / 100.0
}

fn resident_mb(desktop: &Desktop) -> u64 {
    let status = process_file(desktop, "status");
    status.split("VmRSS:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse::<u64>().ok()).unwrap() / 1024
}

fn reloads(desktop: &mut Desktop) -> Vec<f64> {
    desktop.launch(&["play", "zen"]);
    desktop.until_screen("Playing/Running");
    let reload = |round: u32| {
        // Saves fall all over the watcher's interval.
        sleep(Duration::from_millis((round * 37 % 200).into()));
        let ms = f64::from(5000 + round);
        timed(|| {
            desktop.write("curves/zen.ron", &format!("(gravity: (unit: MsPerRow, form: Constant({ms})))"));
            desktop.until("the new speed", |state| state["seats"][0]["ms_per_row"] == ms);
        })
    };
    (0..20).map(reload).collect()
}

fn long_game(desktop: &mut Desktop, minutes: u64) {
    desktop.write("rules/quads.ron", QUADS);
    desktop.launch(&["play", "quads", "--seed", "1"]);
    desktop.until_screen("Playing/Running");
    let (began, mut own_ms) = (Instant::now(), Vec::new());
    for minute in 1..=minutes {
        let (first_frame, stolen_before) = (own_ms.len(), stolen_seconds());
        while began.elapsed().as_secs() < minute * 60 {
            own_ms.extend(four_line_clear(desktop));
        }
        let state = desktop.state();
        let (pieces, entities) = (&state["seats"][0]["pieces"], &state["entities"]);
        println!("minute {minute}: {} MB, {pieces} pieces, {entities} entities", resident_mb(desktop));
        let stolen = stolen_seconds() - stolen_before;
        report(&format!("  with {stolen:.1} s stolen by the host"), own_ms[first_frame..].to_vec());
    }
    report("our systems in a frame of a four-line clear", own_ms);
}

/// The time in our systems in each frame, from the last piece's drop to the end of the effects.
fn four_line_clear(desktop: &Desktop) -> Vec<f64> {
    for keys in ["Left Left Left Left", "Left Left", "Right Right Right Right", "Right Right"] {
        desktop.place(0, &format!("{keys} space"));
    }
    let before = desktop.state();
    desktop.keys("space");
    // Watching the probe meanwhile would take a core from the game.
    sleep(EFFECTS);
    let after = desktop.state();
    let rise = |pointer: &str| {
        let [before, after] = [&before, &after].map(|state| state.pointer(pointer).and_then(Value::as_u64).unwrap());
        (after - before) as usize
    };
    assert_eq!(rise("/seats/0/position/lines"), 4);
    after["update_ms"].as_array().unwrap().iter().rev().take(rise("/frame")).filter_map(Value::as_f64).collect()
}
