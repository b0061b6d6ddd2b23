//! A real server on loopback, with bots to play on it and a bad network to put in front of it.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    path::PathBuf,
    process::{Command, ExitStatus, Stdio},
    sync::{Arc, Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::process::Running;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// It tops out within two seconds.
const HASTY: &str = "(reaction_ms: 40, thinking_ms: 0, taps_per_second: 20, auto_repeat: false, variation: 0.5, \
    misdrop_rate: 0, misjudgement: 100, uses_hold: false, previews: 0, tucks: false, nodes: 1)";

pub fn until<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

impl Running {
    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", self.0.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn status(&mut self) -> ExitStatus {
        until("a process to end", || self.0.try_wait().unwrap())
    }

    /// A bot's answer, or its complaint.
    pub fn result(mut self) -> Result<Value, String> {
        let status = self.status();
        let mut out = String::new();
        let mut errors = String::new();
        self.0
            .stdout
            .take()
            .unwrap()
            .read_to_string(&mut out)
            .unwrap();
        self.0
            .stderr
            .take()
            .unwrap()
            .read_to_string(&mut errors)
            .unwrap();
        if status.success() {
            Ok(serde_json::from_str(&out).unwrap())
        } else {
            Err(errors)
        }
    }
}

/// One folder serves the server and all the bots.
pub struct Host {
    pub server: Option<Running>,
    pub port: u16,
    pub database: Option<String>,
    pub binary: PathBuf,
    folder: TempDir,
}

impl Host {
    pub fn new() -> Self {
        let host = Self {
            server: None,
            port: 0,
            database: None,
            binary: env!("CARGO_BIN_EXE_chagok").into(),
            folder: TempDir::new().unwrap(),
        };
        fs::write(host.path("hasty.ron"), HASTY).unwrap();
        host
    }

    pub fn serving() -> Self {
        let mut host = Self::new();
        host.serve();
        host
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn chagok(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .env("CHAGOK_HOME", self.folder.path());
        command
            .env_remove("CHAGOK_DATABASE")
            .env_remove("CHAGOK_LOG")
            .envs(self.database.iter().map(|url| ("CHAGOK_DATABASE", url)));
        command
    }

    pub fn spawn(&self, arguments: &[&str]) -> Running {
        Running(
            self.chagok(arguments)
                .arg("--json")
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    /// Starts the server on a new port, after killing the one that is running.
    pub fn serve(&mut self) {
        self.serve_with(&[]);
    }

    pub fn stop(&mut self) {
        self.server.as_ref().unwrap().signal("TERM");
        assert!(self.server.take().unwrap().status().success());
    }

    /// With `kill -9`, and on the same port.
    pub fn kill_and_serve_again(&mut self) {
        self.serve_on(self.port, &[]);
    }

    pub fn serve_with(&mut self, flags: &[&str]) {
        self.serve_on(0, flags);
    }

    fn serve_on(&mut self, port: u16, flags: &[&str]) {
        self.server = None;
        let log = File::options()
            .create(true)
            .append(true)
            .open(self.path("log"))
            .unwrap();
        let mut server = Running(
            self.chagok(&["serve", "--listen", &format!("127.0.0.1:{port}")])
                .args(flags)
                .stdout(Stdio::piped())
                .stderr(log)
                .spawn()
                .unwrap(),
        );
        let line = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .expect("a first line")
            .unwrap();
        self.port = line
            .strip_prefix("listening on http://127.0.0.1:")
            .unwrap()
            .parse()
            .unwrap();
        self.server = Some(server);
    }

    /// Rules of Versus whose rounds last this long at most. Returns their path.
    pub fn short_rules(&self, seconds: u32) -> String {
        fs::write(
            self.path("short.ron"),
            format!("(extends: \"versus\", goal: Seconds({seconds}))"),
        )
        .unwrap();
        self.path("short.ron").display().to_string()
    }

    /// Two bots play one round, which the second loses at once. Returns the winner's result.
    pub fn quick_round(&self, names: [&str; 2], arguments: &[&str]) -> Value {
        let winner = self.bot(&[&["--name", names[0], "--bot", "2"], arguments].concat());
        self.bot(&[&["--name", names[1], "--bot", "hasty.ron"], arguments].concat())
            .result()
            .unwrap();
        winner.result().unwrap()
    }

    pub fn bot_at(&self, port: u16, arguments: &[&str]) -> Running {
        self.spawn(&[&["join", &format!("http://127.0.0.1:{port}")], arguments].concat())
    }

    pub fn bot(&self, arguments: &[&str]) -> Running {
        self.bot_at(self.port, arguments)
    }

    /// The status, the headers and the body.
    pub fn request(&self, path: &str, headers: &str) -> (u16, String, Vec<u8>) {
        self.exchange(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n").as_bytes())
    }

    /// Returns the status.
    pub fn post(&self, path: &str, body: &[u8]) -> u16 {
        let head = format!(
            "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        self.exchange(&[head.as_bytes(), body].concat()).0
    }

    fn exchange(&self, request: &[u8]) -> (u16, String, Vec<u8>) {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let mut answer = Vec::new();
        stream.write_all(request).unwrap();
        stream.read_to_end(&mut answer).unwrap();
        let body = answer.split_off(
            answer
                .windows(4)
                .position(|four| four == b"\r\n\r\n")
                .unwrap()
                + 4,
        );
        let head = String::from_utf8(answer).unwrap();
        (head[9..12].parse().unwrap(), head, body)
    }

    pub fn text(&self, path: &str) -> String {
        let (status, head, body) = self.request(path, "");
        assert_eq!(status, 200, "{path}: {head}");
        String::from_utf8(body).unwrap()
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.text(path)).unwrap()
    }

    /// Fetches a stored replay, and returns what `replay verify` says of it.
    pub fn verify(&self, id: &Value) -> Value {
        let (status, _, file) =
            self.request(&format!("/api/v1/replays/{}", id.as_str().unwrap()), "");
        assert_eq!(status, 200, "the replay {id}");
        fs::write(self.path("fetched.chagok"), file).unwrap();
        self.spawn(&["replay", "verify", "fetched.chagok"])
            .result()
            .unwrap()
    }
}

/// Delays each direction by 150 ms, give or take 50. It takes no more connections once it is dropped.
pub struct Proxy {
    pub port: u16,
    state: Arc<Mutex<ProxyState>>,
}

#[derive(Default)]
struct ProxyState {
    streams: Vec<TcpStream>,
    cut_until: Option<Instant>,
    /// All that has passed, in both directions.
    heard: Vec<Arc<Mutex<Vec<u8>>>>,
}

impl Proxy {
    pub fn to(server: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Arc::new(Mutex::new(ProxyState::default()));
        let port = listener.local_addr().unwrap().port();
        let shared = Arc::downgrade(&state);
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let Some(state) = shared.upgrade() else {
                    return;
                };
                let is_cut = state
                    .lock()
                    .unwrap()
                    .cut_until
                    .is_some_and(|until| Instant::now() < until);
                let Some(far) = (!is_cut)
                    .then(|| TcpStream::connect(("127.0.0.1", server)).ok())
                    .flatten()
                else {
                    continue;
                };
                for (from, to) in [(&near, &far), (&far, &near)] {
                    carry(
                        from.try_clone().unwrap(),
                        to.try_clone().unwrap(),
                        state.clone(),
                    );
                }
                state.lock().unwrap().streams.extend([near, far]);
            }
        });
        Self { port, state }
    }

    /// The content of every WebSocket frame that has passed, unmasked, after the HTTP that began each connection.
    pub fn overheard(&self) -> Vec<u8> {
        self.state
            .lock()
            .unwrap()
            .heard
            .iter()
            .flat_map(|stream| unmasked(&stream.lock().unwrap()))
            .collect()
    }

    /// Nothing gets through for 5 s. With `resets`, the connections break too.
    pub fn cut(&self, resets: bool) {
        let mut state = self.state.lock().unwrap();
        state.cut_until = Some(Instant::now() + Duration::from_secs(5));
        state
            .streams
            .iter()
            .filter(|_| resets)
            .for_each(|stream| _ = stream.shutdown(Shutdown::Both));
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.cut(true);
    }
}

fn carry(mut from: TcpStream, mut to: TcpStream, state: Arc<Mutex<ProxyState>>) {
    let (sender, chunks) = mpsc::channel::<(Instant, Vec<u8>)>();
    to.set_nodelay(true).unwrap();
    let heard = Arc::<Mutex<Vec<u8>>>::default();
    state.lock().unwrap().heard.push(heard.clone());
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        let mut jitter = 0;
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            heard.lock().unwrap().extend(&buffer[..length]);
            jitter = (jitter * 21 + 37) % 101;
            let _ = sender.send((
                Instant::now() + Duration::from_millis(100 + jitter),
                buffer[..length].into(),
            ));
        }
    });
    thread::spawn(move || {
        for (due, chunk) in chunks {
            let due = due.max(state.lock().unwrap().cut_until.unwrap_or(due));
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let _ = to.write_all(&chunk);
        }
        let _ = to.shutdown(Shutdown::Both);
    });
}

/// A client masks its frames, which alone would hide a word from a plain search.
fn unmasked(stream: &[u8]) -> Vec<u8> {
    let (head, mut rest) = stream.split_at(
        stream
            .windows(4)
            .position(|four| four == b"\r\n\r\n")
            .map_or(0, |at| at + 4),
    );
    let mut content = head.to_vec();
    while let [_, second, after @ ..] = rest {
        let (length, after) = match second & 0x7f {
            126 => (
                usize::from(u16::from_be_bytes([after[0], after[1]])),
                &after[2..],
            ),
            length => (usize::from(length), after),
        };
        let (mask, after) = if second & 0x80 == 0 {
            (&[0; 4][..], after)
        } else {
            after.split_at(4)
        };
        let Some((payload, after)) = after.split_at_checked(length) else {
            break;
        };
        content.extend(
            payload
                .iter()
                .zip(mask.iter().cycle())
                .map(|(byte, mask)| byte ^ mask),
        );
        rest = after;
    }
    content
}
