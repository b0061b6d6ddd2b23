//! The server's pages, as a person with a browser meets them.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    process::Command,
};

use crate::host::Host;

const BROWSER: &str = "Accept: text/html\r\n";

impl Host {
    /// With a stand-in for the browser game.
    fn with_game(flags: &[&str]) -> Self {
        let mut host = Self::new();
        fs::create_dir_all(host.path("web/0123")).unwrap();
        for (file, content) in [
            ("index.html", r#"<meta charset="utf-8"><body data-mode="">"#),
            ("0123/page.js", "plain"),
            ("0123/page.js.br", "brotli"),
        ] {
            fs::write(host.path("web").join(file), content).unwrap();
        }
        host.serve_with(&[&["--web", "web"], flags].concat());
        host
    }

    /// Where Cargo built it, the binary would find the checkout's browser game.
    fn install_binary(&mut self) {
        let installed = self.path("chagok");
        // Another test's child process could inherit a file that this one had open for writing.
        assert!(
            Command::new("cp")
                .args([&self.binary, &installed])
                .status()
                .unwrap()
                .success()
        );
        self.binary = installed;
    }

    /// Follows redirections. Returns where they end, with the status and the page.
    fn browse(&self, path: &str) -> (String, u16, String) {
        let (status, head, body) = self.request(path, BROWSER);
        match head
            .lines()
            .find_map(|line| line.strip_prefix("location: "))
        {
            Some(next) => self.browse(next),
            None => (path.into(), status, String::from_utf8(body).unwrap()),
        }
    }

    fn page(&self, path: &str) -> String {
        let (_, status, page) = self.browse(path);
        assert_eq!(status, 200, "{path}");
        page
    }

    fn lets_in(&self, origin: &str) -> bool {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
        write!(
            stream,
            "GET /play HTTP/1.1\r\nHost: club.test:7427\r\nOrigin: {origin}\r\n{upgrade}\r\n\r\n"
        )
        .unwrap();
        BufReader::new(stream)
            .lines()
            .next()
            .unwrap()
            .unwrap()
            .contains(" 101 ")
    }
}

#[test]
fn a_mistyped_address_leads_to_the_page_that_was_meant_or_says_what_is_wrong() {
    let host = Host::with_game(&[]);
    for (typed, meant) in [
        ("/leaderboards/sprint/", "/leaderboards/sprint"),
        ("/Ratings/?bots=true", "/ratings?bots=true"),
        ("/rooms/K7PQ2.", "/game/?room=K7PQ2"),
        ("/game?rules=zen", "/game/?rules=zen"),
        ("/join", "/game/"),
        ("/api", "/api"),
    ] {
        let (path, status, _) = host.browse(typed);
        assert_eq!((path.as_str(), status), (meant, 200), "{typed}");
    }
    for typed in [
        "/ratings?limit=x",
        "/nothing",
        "/api/v1/nothing",
        "/replays/0123",
        "/modes/x",
        "/play",
        "//other.test/",
    ] {
        let (path, status, page) = host.browse(typed);
        assert!(!path.starts_with("//"), "{typed} stays on this site");
        assert!(
            status >= 400 && page.contains(r#"class="button" href="/""#),
            "{typed}: {page}"
        );
    }
    assert!(
        host.request("/api/v1/nothing", "")
            .2
            .starts_with(br#"{"error""#)
    );
}

#[test]
fn a_name_is_found_in_any_case_and_its_history_has_opponents_units_and_replays() {
    let host = Host::with_game(&[]);
    let won = host.quick_round(["Celebrity", "<b>Fan"], &["--quick"]);
    let replay = won["replay"].as_str().unwrap();
    assert!(
        host.page("/players?name=LEBR")
            .contains("/players?name=Celebrity")
    );
    let history = host.page("/players?name=+cELEBRITY+");
    for wanted in [
        "&lt;b&gt;Fan",
        " lines",
        &format!(r#"href="/replays/{replay}""#),
    ] {
        assert!(history.contains(wanted), "{wanted}: {history}");
    }
    let (path, ..) = host.browse(&format!("/replays/{replay}?t=5"));
    assert_eq!(path, format!("/game/?replay={replay}&t=5"));
    assert_eq!(
        host.browse("/players?name=%25").1,
        404,
        "no letter is a wildcard"
    );

    let lost = host.bot(&[
        "--name",
        "Hasty",
        "--bot",
        "hasty.ron",
        "--ranked",
        "--rules",
        "sprint",
    ]);
    lost.result().unwrap();
    assert_eq!(
        host.json("/api/v1/players/Hasty")["rounds"][0]["finished"],
        false
    );
    assert!(
        host.page("/players?name=Hasty")
            .to_lowercase()
            .contains("not finished")
    );
}

#[test]
fn the_front_page_has_the_game_who_is_on_and_the_days_challenges() {
    let host = Host::with_game(&[]);
    let _waiting = host.bot(&["--name", "Early", "--bot", "1", "--room", "club"]);
    let front = crate::host::until("the name", || {
        Some(host.page("/")).filter(|page| page.contains("Early"))
    });
    assert!(front.contains(r#"href="/game/""#) && !front.contains("<script"));
    let days = front
        .split(r#"href=""#)
        .filter(|link| link.starts_with("/leaderboards/daily-"));
    let days: Vec<&str> = days.filter_map(|link| link.split('"').next()).collect();
    assert!(
        days.len() >= 2 && days[1] < days[0],
        "today and yesterday: {days:?}"
    );
    assert!(host.page(days[1]).contains(days[0]));
}

#[test]
fn the_game_is_sent_compressed_and_kept_for_ever_and_nothing_beside_it_is_sent() {
    let host = Host::with_game(&[]);
    for (accepted, sent) in [
        ("gzip, br", "brotli"),
        ("gzip, deflate", "plain"),
        ("gzip", "plain"),
        ("identity", "plain"),
    ] {
        let (_, head, mut body) = host.request(
            "/game/0123/page.js",
            &format!("Accept-Encoding: {accepted}\r\n"),
        );
        if accepted.starts_with("gzip") && sent == "plain" {
            assert!(head.contains("content-encoding: gzip"), "{head}");
            body = std::io::read_to_string(flate2::read::GzDecoder::new(&body[..]))
                .unwrap()
                .into();
        }

        assert_eq!(body, sent.as_bytes());
        assert!(head.contains("immutable"), "{head}");
    }
    for path in [
        "/game/../server.sqlite",
        "/game/%2e%2e/server.sqlite",
        "/game/0123/",
    ] {
        assert_eq!(host.request(path, "").0, 404, "{path}");
    }
}

#[test]
fn a_server_without_the_game_says_so_with_the_command() {
    let mut host = Host::new();
    let refusal = host
        .spawn(&["serve", "--listen", "0", "--web", "."])
        .result();
    assert!(refusal.unwrap_err().contains("scripts/web"));
    host.install_binary();
    host.serve();
    for path in ["/", "/game/", "/rooms/CLUB", "/join"] {
        assert!(host.browse(path).2.contains("scripts/web"), "{path}");
    }
    assert!(
        fs::read_to_string(host.path("log"))
            .unwrap()
            .contains("scripts/web")
    );
}

#[test]
fn only_the_servers_own_page_and_those_that_the_host_names_may_connect() {
    let host = Host::with_game(&["--allow-origin", "https://school.test"]);
    for origin in ["http://club.test:7427", "https://school.test"] {
        assert!(host.lets_in(origin), "{origin}");
    }
    for origin in [
        "http://club.test:8000",
        "http://school.test",
        "https://other.test",
        "null",
    ] {
        assert!(!host.lets_in(origin), "{origin}");
    }
}

#[test]
fn pack_writes_a_site_and_never_over_anothers() {
    let mut host = Host::new();
    fs::create_dir_all(host.path("web")).unwrap();
    fs::write(
        host.path("web/index.html"),
        r#"<meta charset="utf-8"><body data-mode="">"#,
    )
    .unwrap();
    host.install_binary();
    for rules in ["zen", "sprint"] {
        host.spawn(&["pack", rules, "--web", "site"])
            .result()
            .unwrap();
    }
    let page = fs::read_to_string(host.path("site/index.html")).unwrap();
    let mode = page
        .split("data-mode=\"")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    assert!(
        fs::read_to_string(host.path("site").join(mode))
            .unwrap()
            .contains("sprint")
    );
    assert!(page.contains("Content-Security-Policy"));

    fs::write(host.path("site/index.html"), "mine").unwrap();
    assert!(
        host.spawn(&["pack", "zen", "--web", "site"])
            .result()
            .is_err()
    );
    assert_eq!(
        fs::read_to_string(host.path("site/index.html")).unwrap(),
        "mine"
    );
}
