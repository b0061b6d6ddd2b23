//! A screen of our own, with the real game on it and real key presses.

use std::{
    ffi::OsString,
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    ops::Range,
    path::PathBuf,
    process::{Command, ExitStatus, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::process::Running;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Software rendering takes every core, so windows take turns.
static TURN: Mutex<()> = Mutex::new(());

pub struct Desktop {
    game: Option<Running>,
    _server: Running,
    display: String,
    home: TempDir,
    /// What starts the game, before its arguments.
    pub program: Vec<OsString>,
    pub environment: Vec<(&'static str, OsString)>,

    _turn: Option<MutexGuard<'static, ()>>,
}

impl Desktop {
    /// `None` if the tools are missing and `scripts/test` has not promised them.
    pub fn open() -> Option<Self> {
        Self::open_in(Some(TURN.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// Another screen, for the same test.
    pub fn beside(&self) -> Self {
        Self::open_in(None).unwrap()
    }

    fn open_in(turn: Option<MutexGuard<'static, ()>>) -> Option<Self> {
        let home = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1280x720x24",
                "-nolisten",
                "tcp",
                "-noreset",
                "-fbdir",
            ])
            .arg(home.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let Ok(mut server) = Command::new("xdotool")
            .arg("version")
            .output()
            .and_then(|_| server.spawn())
            .map(Running)
        else {
            crate::skipping::skip("this test needs Xvfb and xdotool; scripts/test installs them");
            return None;
        };
        let number = BufReader::new(server.0.stdout.take()?)
            .lines()
            .next()
            .expect("Xvfb's display")
            .unwrap();
        Some(Self {
            game: None,
            _server: server,
            display: format!(":{number}"),
            home,
            program: vec![env!("CARGO_BIN_EXE_chagok").into()],
            environment: Vec::new(),
            _turn: turn,
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn chagok(&self) -> Command {
        let mut command = Command::new(&self.program[0]);
        command
            .args(&self.program[1..])
            .current_dir(self.home.path())
            .env("CHAGOK_HOME", self.home.path())
            .env("CHAGOK_ASSETS", "");
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY");
        // Nothing may reach the desktop of whoever runs the tests.
        command
            .env_remove("XDG_CURRENT_DESKTOP")
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        command.envs(self.environment.clone());
        command
    }

    /// Starts the game, after killing the one that is running.
    pub fn launch(&mut self, arguments: &[&str]) {
        self.launch_behind(arguments);
        self.focus_game();
    }

    pub fn focus_game(&self) {
        self.xdotool("search --sync --onlyvisible --name ^Chagok$ windowfocus --sync");
    }

    /// As `launch`, and leaves the focus where it is.
    pub fn launch_behind(&mut self, arguments: &[&str]) {
        self.game = None;
        let _ = std::fs::remove_file(self.path("probe"));
        self.game = Some(Running(
            self.chagok()
                .args(arguments)
                .env("CHAGOK_PROBE", self.path("probe"))
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        ));
        self.until("the first frames", |state| {
            state["frame"].as_u64() > Some(0)
        });
    }

    pub fn process_id(&self) -> u32 {
        self.game.as_ref().expect("a running game").0.id()
    }

    /// Does what Ctrl+C does in a terminal, and waits for the game to end.
    pub fn interrupt(&mut self) -> ExitStatus {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", self.process_id())])
                .status()
                .unwrap()
                .success()
        );
        let mut game = self.game.take().unwrap();
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(status) = game.0.try_wait().unwrap() {
                return status;
            }
            assert!(Instant::now() < deadline, "the game goes on");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// How many pixels of the screen are `0xrrggbb`, give or take rounding.
    pub fn pixels_of(&self, colour: u32) -> usize {
        let dump = std::fs::read(self.path("Xvfb_screen0")).unwrap();
        let (pixels, _) = dump[dump.len() - 1280 * 720 * 4..].as_chunks::<4>();
        pixels
            .iter()
            .filter(|pixel| (0..3).all(|at| pixel[at].abs_diff(colour.to_le_bytes()[at]) <= 1))
            .count()
    }

    /// A row of the screen's pixels, as they are now.
    #[allow(dead_code, reason = "the window benchmark uses it")]
    pub fn row(&self, y: u64, columns: Range<u64>) -> Vec<u8> {
        let mut dump = File::open(self.path("Xvfb_screen0")).unwrap();
        let mut row = vec![0; 4 * columns.clone().count()];
        dump.seek(SeekFrom::End(
            -4 * ((720 - y) * 1280 - columns.start) as i64,
        ))
        .unwrap();
        dump.read_exact(&mut row).unwrap();
        row
    }

    /// An xdotool that is running already, and does each line that is written to it.
    #[allow(dead_code, reason = "the window benchmark uses it")]
    pub fn typist(&self) -> Running {
        Running(
            Command::new("xdotool")
                .arg("-")
                .env("DISPLAY", &self.display)
                .stdin(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    pub fn xdotool(&self, words: &str) {
        assert!(
            Command::new("xdotool")
                .args(words.split_whitespace())
                .env("DISPLAY", &self.display)
                .status()
                .unwrap()
                .success(),
            "xdotool {words}"
        );
    }

    pub fn set_layout(&self, layout: &str) {
        assert!(
            Command::new("setxkbmap")
                .args(["-display", &self.display, layout])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn keys(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    pub fn state(&self) -> Value {
        std::fs::read(self.path("probe"))
            .ok()
            .and_then(|text| serde_json::from_slice(&text).ok())
            .unwrap_or_default()
    }

    /// Waits until `holds` is true of what the game says is on screen, and returns that.
    pub fn until(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let state = self.state();
            if holds(&state) {
                return state;
            }
            assert!(
                Instant::now() < deadline,
                "waited in vain for {what}: {state}\n{:?}",
                std::fs::read_to_string(self.path("chagok.log"))
            );
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub fn until_still(&self) -> Value {
        self.until("the frames to stop", |before| {
            std::thread::sleep(Duration::from_millis(700));
            self.state()["frame"] == before["frame"]
        })
    }

    pub fn until_screen(&self, screen: &str) -> Value {
        self.until(screen, |state| {
            state["screen"] == screen && state["guarded"] == false
        })
    }

    /// Goes down to a control and presses Enter on it.
    pub fn choose(&self, id: &str) {
        let mut focus = self.until("a focus", |state| !state["focus"].is_null())["focus"].clone();
        for _ in 0..40 {
            if focus.as_str().is_some_and(|action| action.starts_with(id)) {
                return self.keys("Return");
            }
            self.keys("Down");
            focus =
                self.until("the focus to move", |state| state["focus"] != focus)["focus"].clone();
        }
        panic!("no control {id}");
    }

    /// Presses keys that lock one piece of a seat, and returns the state afterwards.
    pub fn place(&self, seat: usize, keys: &str) -> Value {
        let before = self.state()["seats"][seat]["pieces"].as_u64();
        self.keys(keys);
        self.until("a piece to lock", |state| {
            state["seats"][seat]["pieces"].as_u64() > before
                || state["screen"] == "GameOver/Summary"
        })
    }
}
