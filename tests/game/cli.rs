//! The real binary, with no window: its output, its JSON keys and its exit statuses.

use std::{
    fs,
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

/// An empty folder that is both the working directory and the user's folder.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chagok"));
        command
            .args(line.split_whitespace())
            .current_dir(self.0.path())
            .env("CHAGOK_HOME", self.0.path());
        for name in [
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "WAYLAND_SOCKET",
            "CHAGOK_ASSETS",
        ] {
            command.env_remove(name);
        }
        command
    }

    /// Checks the exit status, and returns standard output and standard error.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(
            output.status.code(),
            Some(status),
            "chagok {line}\n{out}{errors}"
        );
        (out, errors)
    }

    #[track_caller]
    fn text(&self, line: &str) -> String {
        self.run(line, 0).0
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    fn refuses(&self, line: &str, cause: &str) {
        let (out, errors) = self.run(line, 1);
        assert!(
            out.is_empty() && errors.contains(cause) && errors.len() < 1500,
            "chagok {line}\n{out}{errors}"
        );
    }
}

#[test]
fn rules_lists_ours_and_the_users_even_a_broken_one() {
    let home = Home::new();
    home.text("new mine");
    home.write("rules/torn.ron", "(extends:");
    let list = home.text("rules");
    let row = |name: &str| {
        list.lines()
            .find(|row| row.starts_with(&format!("{name} ")))
            .expect(name)
    };
    for name in "modern marathon sprint ultra dig zen versus classic master slowburn confetti creep dial hex".split(' ')
    {
        assert!(!row(name).contains("broken"), "{list}");
    }
    assert!(
        row("mine").contains("mine.ron") && row("torn").contains("broken"),
        "{list}"
    );
    assert_eq!(home.json("rules")[0]["name"], "all-clears");
}

#[test]
fn new_writes_a_ruleset_whose_curve_can_be_edited_and_never_overwrites() {
    let home = Home::new();
    let paths = home.text("new 느림 --from Slowburn");
    assert_eq!(
        paths
            .lines()
            .filter(|path| fs::exists(path).unwrap())
            .count(),
        2
    );
    assert_eq!(home.run("check rules/느림.ron curves/느림.ron", 0).1, "");
    assert_eq!(home.json("curve 느림"), home.json("curve slowburn"));
    home.write(
        "curves/느림.ron",
        home.read("curves/느림.ron").replace("4000", "5000"),
    );
    home.refuses("new 느림", "exists already");
    assert_eq!(home.json("curve 느림")[0]["ms_per_row"], 5000.0);
    home.refuses("new ../outside", "cannot be a name");
}

#[test]
fn check_tells_kinds_apart_warns_of_slips_and_goes_on_after_a_bad_file() {
    let home = Home::new();
    home.write("bad.ron", "(\n    extends: \"modern\",\n    prevews: 2,\n)");
    home.write(
        "slip.ron",
        "(gravity: (unit: MsPerRow, form: Table([500, 900])))",
    );
    let (out, errors) = home.run("check slip.ron", 0);
    assert!(
        out.contains("a valid curve") && errors.contains("suddenly slows"),
        "{out}{errors}"
    );
    home.refuses("check bad.ron", "bad.ron:3:5");
    let reports: Value =
        serde_json::from_str(&home.run("check bad.ron slip.ron --json", 1).0).unwrap();
    assert_eq!([&reports[0]["valid"], &reports[1]["valid"]], [false, true]);
}

#[test]
fn every_command_that_reads_a_file_names_a_bad_one() {
    let home = Home::new();
    home.write("empty.ron", "");
    home.write("cut.ron", "(extends: \"mod");
    home.write("binary.ron", [0x89_u8, 0, 0xff, 1]);
    home.write("deep.ron", "[".repeat(200_000));
    fs::File::create(home.0.path().join("huge.ron"))
        .unwrap()
        .set_len(100_000_000)
        .unwrap();
    fs::create_dir(home.0.path().join("folder.ron")).unwrap();
    for file in [
        "empty.ron",
        "cut.ron",
        "binary.ron",
        "deep.ron",
        "huge.ron",
        "folder.ron",
        "absent.ron",
    ] {
        for command in [
            "check",
            "play",
            "curve hex --curve",
            "autoplay hex --player",
            "replay verify",
        ] {
            home.refuses(&format!("{command} {file}"), file);
        }
    }
}

#[test]
fn curve_gives_json_csv_or_a_table_with_a_plot() {
    let home = Home::new();
    let second = json!([{"level": 2, "ms_per_row": 793.0, "lock_ms": 500.0, "entry_ms": 0.0, "clear_ms": 0.0}]);
    assert_eq!(home.json("curve MODERN --levels 2-2"), second);
    assert_eq!(home.json("curve master --levels 500")[0]["ms_per_row"], 0.0);
    let csv = "level,ms_per_row,lock_ms,entry_ms,clear_ms\n1,4000,0,0,0\n2,3800,0,0,0\n";
    assert_eq!(home.text("curve slowburn --levels 1-2 --csv"), csv);
    let table = home.text("curve slowburn");
    assert!(table.contains("3800") && table.contains('•'), "{table}");
    home.write(
        "flat.ron",
        "(gravity: (unit: MsPerRow, form: Constant(77)))",
    );
    assert_eq!(
        home.json("curve modern --curve flat.ron")[0]["ms_per_row"],
        77.0
    );
}

#[test]
fn script_answers_every_line_and_fails_if_one_was_bad() {
    let home = Home::new();
    let good = r#"{"id": "a", "rules": "modern", "board": ["XXX....XXX"], "queue": "IOT", "inputs": "drop hold", "note": 1}"#;
    let answer = json!({
        "id": "a", "board": [], "hold": "O", "score": 938, "lines": 1, "level": 1, "over": false,
        "won": false, "stage": 1, "lives": 1, "counters": {},
        "piece": {"kind": "T", "facing": "north", "cells": [[3, 19], [4, 19], [4, 20], [5, 19]]},
        "clears": [{"lines": 1, "spin": "none", "all_clear": true, "attack": 0}],
    });
    let bad = r#"{"id": 7, "rules": "modern", "inputs": "lefft"}"#;
    home.write(
        "cases.jsonl",
        format!("\u{feff}{bad}\r\nnonsense\r\n\r\n{good}"),
    );
    let (out, errors) = home.run("script cases.jsonl", 1);
    let answers: Vec<Value> = out
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        answers[0],
        json!({"id": 7, "error": "inputs: unknown token `lefft`; did you mean `left`?"})
    );
    assert!(
        answers[1]["error"].is_string() && errors.contains("cases.jsonl:2"),
        "{errors}"
    );
    assert_eq!(answers[2], answer);

    home.write(
        "wide.jsonl",
        format!("\u{feff}{good}\r\n")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    assert_eq!(home.json("script wide.jsonl"), answer);

    home.write("good.jsonl", good);
    let piped = home
        .command("script")
        .stdin(fs::File::open(home.0.path().join("good.jsonl")).unwrap())
        .output()
        .unwrap();
    assert!(piped.status.success());
    assert_eq!(
        serde_json::from_slice::<Value>(&piped.stdout).unwrap(),
        answer
    );
}

#[test]
fn an_autoplayed_game_follows_its_seed_and_verifies_until_it_is_damaged() {
    let home = Home::new();
    let played =
        home.json("autoplay sprint --player expert --seed 3 --pieces 20 --save game.replay");
    assert_eq!(played["pieces"], 20);
    assert!(
        ["score", "lines", "seconds"]
            .iter()
            .all(|&key| played[key].as_f64().unwrap() > 0.0),
        "{played}"
    );
    assert_eq!(home.json("replay verify game.replay"), played);
    assert_eq!(
        home.json("autoplay sprint --player expert --seed 3 --pieces 20"),
        played
    );
    assert_ne!(
        home.json("autoplay sprint --player expert --seed 4 --pieces 20"),
        played
    );
    let bytes = fs::read(home.0.path().join("game.replay")).unwrap();
    home.write("game.replay", &bytes[..bytes.len() - 3]);
    home.refuses("replay verify game.replay", "game.replay");
}

#[test]
fn lab_rows_follow_the_arguments_whatever_the_threads() {
    let home = Home::new();
    let line = "lab sprint classic --player expert --player casual --games 2 --max-pieces 10";
    let rows = home.json(&format!("{line} --threads 1 --csv out.csv --html out.html"));
    let order = [
        ["sprint", "expert"],
        ["sprint", "casual"],
        ["classic", "expert"],
        ["classic", "casual"],
    ];
    for (index, names) in order.into_iter().enumerate() {
        let row = &rows[index];
        assert_eq!([&row["rules"], &row["player"]], names);
        assert_eq!([&row["games"], &row["pieces"]], [2, 20]);
        assert!(
            ["median_level", "median_lines", "median_seconds"]
                .iter()
                .all(|&key| row[key].is_number()),
            "{row}"
        );
        assert!(row["survival"][0]["level"].is_u64(), "{row}");
        assert_eq!(row["survival"][0]["alive"], 1.0);
    }
    assert_eq!(home.json(&format!("{line} --threads 2")), rows);
    assert!(home.read("out.csv").contains("classic") && home.read("out.html").contains("<svg"));
}

#[test]
fn tuning_writes_a_player_whose_weights_depend_only_on_the_seed() {
    let home = Home::new();
    let tune = |more: &str| {
        home.json(&format!("tune bot-4 --games 4 --nodes 40 {more}"))["weights"].clone()
    };
    let weights = tune("--out one.ron --threads 1");
    assert_eq!(tune("--out two.ron --threads 2"), weights);
    assert_ne!(tune("--out three.ron --seed 2"), weights);
    assert!(
        home.read("one.ron")
            .contains(&format!("hole: {},", weights["hole"]))
    );
    home.text("autoplay modern --player one.ron --pieces 5 --save one.chagok");
    home.refuses("tune casual --out four.ron", "no weights to tune");
}

#[test]
fn every_command_has_a_man_page() {
    let home = Home::new();
    home.text("man-pages pages");
    assert!(home.read("pages/chagok.6").contains("chagok\\-duel(6)"));
    assert!(home.read("pages/chagok-duel.6").contains("think\\-ms"));
    home.write("taken", "");
    home.refuses("man-pages taken", "taken");
}

#[test]
fn a_duel_accounts_for_every_round() {
    let result = Home::new().json("duel 1 4 --games 2 --threads 1");
    let counts = [&result["wins"][0], &result["wins"][1], &result["draws"]]
        .map(|count| count.as_u64().unwrap());
    assert_eq!(counts.iter().sum::<u64>(), 2);
}

#[test]
fn perft_prints_its_count_first() {
    let home = Home::new();
    for (queue, count) in [("I", "17"), ("tt", "1182"), ("IOLJ", "188374")] {
        assert_eq!(
            home.text(&format!("perft {queue}")).lines().next(),
            Some(count)
        );
    }
}

#[test]
fn bad_input_is_status_1_and_names_the_cause() {
    let home = Home::new();
    home.refuses("curve modren", "did you mean `modern`?");
    home.refuses("play dial --level 11", "1 to 10");
    home.refuses("autoplay modern --player exprt", "did you mean `expert`?");
    home.refuses("new mine --from nothing", "no ruleset");
    home.refuses("script absent.jsonl", "absent.jsonl");
    home.refuses("duel 1 9", "1 to 6");
    home.refuses(
        "fit zen --player beginner --minutes 5 --out x",
        "zen cannot be lost",
    );
    home.write(
        "stuck.ron",
        r#"(extends: "zen", goal: Level(10), levels: (advance: Never))"#,
    );
    home.refuses(
        "fit stuck.ron --player beginner --minutes 5 --out x",
        "neither lost nor won",
    );
    home.refuses(
        "fit ultra --player beginner --minutes 5 --out x",
        "ends after 120 seconds",
    );
    home.refuses("perft IQ", "no piece `Q`");
}

#[test]
fn bad_usage_is_status_2() {
    let home = Home::new();
    for line in [
        "fly",
        "check",
        "curve modern --levels 9-1",
        "lab modern --games 0",
        "play modern --seed x",
        "replay",
    ] {
        let (out, errors) = home.run(line, 2);
        assert!(out.is_empty() && !errors.is_empty(), "chagok {line}");
    }
    assert!(home.text("--help").contains("CHAGOK_HOME"));
    assert!(home.text("completions bash").contains("autoplay"));
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let home = Home::new();
    for line in [
        "curve creep --levels 0-10000 --json",
        "rules",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = home
            .command(line)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "chagok {line}: {output:?}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_window_commands_say_so() {
    let home = Home::new();
    for line in ["", "play modern", "studio"] {
        home.refuses(line, "no display");
    }
}

#[test]
fn check_points_at_an_inherited_until_and_at_the_points_that_it_cuts_off() {
    let home = Home::new();
    let curve =
        r#"(extends: "modern", by: Seconds, gravity: (form: Points([(1, 1000), (360, 100)])))"#;
    home.write(
        "timed.ron",
        format!("(extends: \"modern\", curve: {curve})"),
    );
    let problems = home.json("check timed.ron")[0]["problems"].to_string();
    assert!(
        problems.contains("modern.ron:3:12: curve.until") && problems.contains("timed.ron:1:96"),
        "{problems}"
    );
}

#[test]
fn check_takes_a_file_for_what_the_game_would() {
    let home = Home::new();
    let stray = r#"(extends: "modern", gravity: (unit: MsPerRow, form: Constant(300)))"#;
    home.write("rules/oops.ron", stray);
    for command in ["check rules/oops.ron", "check oops", "play oops"] {
        home.refuses(command, "`gravity`: it belongs under `curve`");
    }
    home.write("pack/rules/oops.ron", stray);
    home.refuses("check pack/rules/oops.ron", "it belongs under `curve`");
    home.write(
        "pack/rules/fast.ron",
        "(gravity: (unit: MsPerRow, form: Constant(300)))",
    );
    assert!(
        home.text("check pack/rules/fast.ron")
            .contains("a valid curve")
    );
    home.write("loose.ron", stray);
    home.write(
        "tint.ron",
        r##"(extends: "night", pieces: {"I": "#112233"})"##,
    );
    home.write(
        "tint-2.ron",
        r##"(extends: "./tint.ron", pieces: {"O": "#112233"}, accent: "#112233")"##,
    );
    assert_eq!(
        home.text("check loose.ron tint.ron tint-2.ron"),
        "loose.ron: a valid curve\ntint.ron: a valid theme\ntint-2.ron: a valid theme\n"
    );
}

#[cfg(unix)]
#[test]
fn no_escape_in_a_text_or_a_name_reaches_the_terminal() {
    let home = Home::new();
    home.write(
        "rules/a\u{1b}[31m\u{9b}.ron",
        r#"(extends: "zen", about: "a\u{1b}[31mred\nrow\u{202e}")"#,
    );
    home.write("rules/b\u{1b}c.ron", "(\u{1b}[2J\u{9b})");
    let name = "a\u{1b}[31m\u{9b}";
    let lines = [
        ("rules".into(), 0),
        ("rules --json".into(), 0),
        (format!("lab {name} --games 1 --max-pieces 2"), 0),
        (format!("autoplay {name} --pieces 2 --save game"), 0),
        ("replay verify game".into(), 0),
        (format!("check rules/{name}.ron rules/b\u{1b}c.ron"), 1),
        (format!("play {name} --level 99999"), 1),
    ];
    for (line, status) in lines {
        let (out, errors) = home.run(&line, status);
        let text = out + &errors;
        assert!(
            text.contains("\\u001b") && !text.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{line:?}: {text:?}"
        );
    }
    let usage = home
        .command("replay verify a")
        .arg("b\u{1b}]0;hi\u{7}")
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap();
    assert!(usage.status.code() == Some(2) && !usage.stderr.contains(&0x1b));
    home.write("two\nlines.ron", r#"(extends: "zen")"#);
    for command in ["autoplay --pieces 2", "check"] {
        let printed = home
            .command(command)
            .arg("two\nlines.ron")
            .output()
            .unwrap()
            .stdout;
        assert_eq!(
            String::from_utf8(printed).unwrap().lines().count(),
            1,
            "{command}"
        );
    }
    assert_eq!(
        home.text("rules").lines().count(),
        1 + home.json("rules").as_array().unwrap().len()
    );
}

#[test]
fn an_output_keeps_what_it_replaces_beside_it_and_says_where() {
    let home = Home::new();
    let lines = [
        "fit hex --player beginner --minutes 0.1 --out mine",
        "autoplay hex --pieces 2 --save mine",
        "duel 1 5 --games 1 --save mine",
        "lab hex --games 1 --max-pieces 2 --csv mine",
        "lab hex --games 1 --max-pieces 2 --html mine",
    ];
    for (number, line) in (1..).zip(lines) {
        home.write("mine", line);
        let kept = format!("mine.old-{number}");
        assert!(home.run(line, 0).1.contains(&kept), "{line}");
        assert_eq!(home.read(&kept), line);
        assert!(
            !line.contains("--save") || home.run(&format!("{line} --seed 2"), 0).1.is_empty(),
            "a simulated game is not kept: {line}"
        );
    }
    home.run("lab hex --games 1 --max-pieces 2 --csv report", 0);
    home.write("report", home.read("report") + "my,notes");
    home.run("lab hex --games 1 --max-pieces 2 --csv report", 0);
    assert!(home.read("report.old-1").ends_with("my,notes"));
}

#[test]
fn script_takes_whole_numbers_with_a_point_and_names_the_key_of_a_wrong_value() {
    let home = Home::new();
    home.write(
        "a",
        r#"{"rules": "modern", "level": 12.0, "seed": 1.7e15, "handling": {"das_ms": 90.0}}"#,
    );
    assert_eq!(home.json("script a")["level"], 12);
    let wrong = [
        (r#""level": 1.5"#, "level: "),
        (r#""lines": "3""#, "lines: "),
        (r#""handling": {"das_ms": -1}"#, "handling.das_ms: "),
        (r#""board": ["..........", 7]"#, "board[1]: "),
        (r#""inputs": "bogus""#, "inputs: "),
        (r#""hold": "Q""#, "hold: "),
        (r#""queue": "TQ""#, "queue: "),
    ];
    for (field, key) in wrong {
        home.write("a", format!(r#"{{"rules": "modern", {field}}}"#));
        assert!(
            home.run("script a", 1)
                .0
                .contains(&format!(r#""error":"{key}"#)),
            "{field}"
        );
    }
}

#[test]
fn cargo_install_from_git_sees_one_package() {
    // It looks in every folder that is not hidden.
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut waiting = vec![root.to_path_buf()];
    let mut packages = Vec::new();
    while let Some(folder) = waiting.pop() {
        for entry in std::fs::read_dir(&folder).unwrap().map(Result::unwrap) {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name == "Cargo.toml" {
                packages.push(folder.clone());
            } else if entry.file_type().unwrap().is_dir()
                && !name.starts_with('.')
                && name != "target"
            {
                waiting.push(entry.path());
            }
        }
    }
    assert_eq!(packages, [root]);
}

#[test]
fn a_pack_plays_the_same_in_another_folder_and_its_replays_make_a_playtest() {
    let designer = Home::new();
    let tester = Home::new();
    designer.write(
        "curves/saw.ron",
        "(gravity: (unit: MsPerRow, form: Table([900, 60, 700])))",
    );
    designer.write("rules/saw.ron", r#"(extends: "modern", curve: "saw")"#);
    assert_eq!(designer.json("pack saw --out sent.ron")["file"], "sent.ron");
    tester.write("sent.ron", designer.read("sent.ron"));
    assert_eq!(
        tester.run("curve sent.ron --csv", 0).0,
        designer.run("curve saw --csv", 0).0
    );
    for (rules, seed) in [("sent.ron", 1), ("sent.ron", 2), ("modern", 3)] {
        tester.run(
            &format!(
                "autoplay {rules} --player newcomer --seed {seed} --pieces 900 --save {seed}.chagok"
            ),
            0,
        );
    }
    let (table, _) = tester.run("playtest . --csv", 0);
    let versions: Vec<&str> = table
        .lines()
        .skip(1)
        .map(|row| row.split(',').nth(2).unwrap())
        .collect();
    assert!(
        versions == ["1", "1", "2"] && table.contains("-out"),
        "{table}"
    );
}

#[test]
fn a_printed_table_imports_as_the_same_curve() {
    let home = Home::new();
    for rules in ["classic", "modern"] {
        let (table, _) = home.run(&format!("curve {rules} --csv"), 0);
        home.write("table.csv", &table);
        home.run(
            &format!("curve import table.csv --out {rules}-again.ron"),
            0,
        );
        let play = |curve: &str| {
            home.run(
                &format!("lab {rules} --player amateur --games 4 --json {curve}"),
                0,
            )
            .0
        };
        assert_eq!(play(&format!("--curve {rules}-again.ron")), play(""));
    }
}

#[test]
fn check_shows_every_error_of_a_file_at_once() {
    let home = Home::new();
    home.write(
        "bad.ron",
        "(\n  extends: \"modern\",\n  previws: 3,\n  well: (width: 900),\n  hold: 7,\n  goal: Lines(0),\n)",
    );
    let (out, errors) = home.run("check bad.ron", 1);
    assert!(
        (3..=6).all(|line| format!("{out}{errors}").contains(&format!("bad.ron:{line}:"))),
        "{out}{errors}"
    );
}

#[test]
fn the_lab_says_what_share_of_a_crowd_reaches_a_level() {
    let home = Home::new();
    let rows = home.json("lab classic --player crowd --games 40");
    let share = rows[0]["survival"][3]["alive"].as_f64().unwrap();
    let (text, _) = home.run("lab classic --player crowd --games 40 --reach 3", 0);
    assert!(
        text.contains(&format!("crowd: {:.0}%", share * 100.0)),
        "{text}"
    );
}

#[test]
fn solve_reads_a_board_however_it_is_written_and_refuses_what_it_cannot_answer() {
    let home = Home::new();
    let boards = [
        "XXXX....XX\nXXXX...XXX\nXXXX..XXXX\nXXXX...XXX",
        "My opener\r\n4\r\n\r\nllli____ss\r\nl o o i _ _ _ s s t\r\n1,1,1,1,0,0,1,1,1,1\r\n####...###\r\n",
    ];
    for board in boards {
        home.write("board.txt", board);
        let answer = home.json("solve --board board.txt --queue *p4 --no-half-turns");
        assert_eq!(
            (&answer["solved"], &answer["orders"]),
            (&json!(514), &json!(840)),
            "{board}"
        );
    }
    assert!(
        home.text("solve --board v115@bhA8SeAgH --queue I")
            .starts_with("0 of 1")
    );
    let drawn: String = home
        .text("solve --board board.txt --queue JTI")
        .lines()
        .rev()
        .take(4)
        .collect();
    assert_eq!(
        ['J', 'T', 'I', 'X'].map(|mark| drawn.matches(mark).count()),
        [4, 4, 4, 28]
    );
    home.write("short.txt", "XXXX....XX\nXXXX...XX");
    home.refuses("solve --board short.txt --queue I", "short.txt:2");
    home.refuses("solve --board board.txt --queue *p9", "1 to 7");
    home.refuses("solve --board board.txt --queue I --rows 3", "above row 3");
    home.refuses(
        "solve --board v115@vhAAgH --queue *!,*! --rows 4",
        "too large",
    );
}

#[test]
fn lessons_solves_ours_and_the_users_own_and_names_one_that_fails() {
    let home = Home::new();
    home.text("make-puzzles --count 2 --out two.ron");
    home.write("puzzles/two.ron", home.read("two.ron"));
    let all = home.json("lessons");
    let count = |kind: &str| {
        all.as_array()
            .unwrap()
            .iter()
            .filter(|own| own["kind"] == kind && own["solved"] == true)
            .count()
    };
    assert!(
        count("lesson") >= 30
            && count("puzzle") >= 102
            && count("lesson") + count("puzzle") == all.as_array().unwrap().len()
    );
    home.write(
        "lessons/mine.ron",
        r#"(goal: Lines(1), start: (queue: "I", then: Stop), lesson: (teach: "a", task: "b", keys: "drop"))"#,
    );
    assert!(
        home.run("lessons", 1)
            .0
            .lines()
            .any(|line| line.starts_with("mine") && line.contains("NO"))
    );
    assert!(
        home.run("check lessons/mine.ron", 0)
            .1
            .contains("do not solve")
    );
}

#[test]
fn rules_searches_by_players_words_and_by_a_users_own() {
    let home = Home::new();
    home.write(
        "rules/brie.ron",
        r#"(extends: "dig", keywords: "soft, Camembert")"#,
    );
    home.write("rules/heir.ron", r#"(extends: "brie")"#);
    let firsts = [
        ("cheese", "dig"),
        ("40l", "sprint"),
        ("perfect clear", "all-clears"),
        ("tgm", "master"),
        ("nes", "classic"),
        ("4-wide", "combo"),
    ];
    for (words, mode) in firsts {
        assert_eq!(
            home.json(&format!("rules --search {words}"))[0]["name"],
            mode
        );
    }
    let own = home.json("rules --search camembert");
    assert_eq!(
        (own.as_array().unwrap().len(), &own[0]["name"]),
        (1, &json!("brie"))
    );
    assert_eq!(home.json("rules --search zzzz"), json!([]));
}

#[test]
fn import_writes_replays_that_verify_and_review_and_says_why_it_refuses_one() {
    let home = Home::new();
    let small = include_str!("../fixtures/import/small.ttrm");
    home.write("games/one/a.ttrm", small);
    home.write("games/two/A.TTRM", format!("\u{feff}{small}"));
    home.write(
        "games/tower.ttrm",
        small.replace("\"hasgarbage\"", "\"zenith\""),
    );
    let (out, _) = home.run("import games --out new --json", 1);
    let listed: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(
        [&listed[0]["replay"], &listed[2]["replay"]],
        ["a", "A-2"]
            .map(|name| json!(format!("new{}{name}.chagok", std::path::MAIN_SEPARATOR)))
            .each_ref()
    );
    assert!(
        listed[1]["refused"]
            .as_str()
            .unwrap()
            .contains("Quick Play")
    );

    let games = &home.json("replay verify new/a.chagok")["games"];
    let last =
        ["round", "seat", "player", "pieces", "lines", "attack"].map(|key| games[3][key].clone());
    assert_eq!(json!(last), json!([1, 1, "보람", 12, 0, 0]));
    assert_eq!(
        games[0]["board"].as_array().unwrap().last().unwrap(),
        "XXXXXXX.XX"
    );

    let reviews = home.json("review games/one/a.ttrm --name 보람");
    assert_eq!(reviews.as_array().unwrap().len(), 2);
    let mistake = &reviews[0]["mistakes"][0];
    assert!(
        mistake["piece"] == 2
            && mistake["reason"]
                .as_str()
                .unwrap()
                .starts_with("This covers"),
        "{reviews}"
    );
    assert!(
        home.run("review new/a.chagok --name cy", 1)
            .1
            .contains("ada")
    );
    assert!(home.run("twin new --out twin.ron", 1).1.contains("--name"));
}

#[test]
fn a_duel_says_how_each_side_plays() {
    let duel = Home::new().json("duel rank-b casual --rules league --games 4");
    let pair = |key: &str| [0, 1].map(|seat| duel[key][seat].as_f64().unwrap());
    assert!(
        pair("keys_per_piece")[0] > pair("keys_per_piece")[1],
        "{duel}"
    );
    assert!(pair("mean_height")[0] > pair("mean_height")[1], "{duel}");
    assert!(
        pair("quads_per_100")[0] > pair("quads_per_100")[1],
        "{duel}"
    );
    assert!(
        pair("held_share")[0] > 0.1 && pair("spins_per_100")[1] < 1.0,
        "{duel}"
    );
}

/// Its games last a few seconds.
const QUICK_MODE: &str = r#"(extends: "modern", well: (height: 8), levels: (advance: Pieces(2)))"#;

#[test]
fn fit_meets_several_targets_or_names_those_that_conflict_and_writes_nothing() {
    let home = Home::new();
    home.write("rules/quick.ron", QUICK_MODE);
    let fitted = home.json("fit quick --target newcomer=0.4 --target novice=0.4 --out both.ron");
    assert_eq!(
        (
            &fitted["file"],
            &fitted["targets"][1]["player"],
            &fitted["targets"][1]["minutes"]
        ),
        (&json!("both.ron"), &json!("novice"), &json!(0.4))
    );
    let seconds = home.json("lab both.ron --player novice --games 300")[0]["median_seconds"]
        .as_f64()
        .unwrap();
    assert!((21.6..=26.4).contains(&seconds), "{seconds}");

    home.refuses(
        "fit quick --target novice=0.2 --target novice=0.6 --out no.ron",
        "these targets conflict",
    );
    home.refuses(
        "fit ultra --target novice=1 --target casual=6 --out no.ron",
        "casual=6 cannot be reached",
    );
    for wrong in [
        "novice",
        "=3",
        "novice=0",
        "novice=nan",
        "novice=3 --player casual",
    ] {
        home.run(&format!("fit quick --target {wrong} --out no.ron"), 2);
    }
    assert!(!home.0.path().join("no.ron").exists());
}

#[test]
fn compare_finds_no_change_in_a_copy_and_the_change_in_another_mode() {
    let home = Home::new();
    home.write("rules/quick.ron", QUICK_MODE);
    home.write("rules/copy.ron", r#"(extends: "quick", title: "A copy")"#);
    home.write(
        "rules/low.ron",
        r#"(extends: "quick", well: (height: 5), goal: Lines(99))"#,
    );
    let same = home.json("compare quick copy --player novice --games 20");
    let seconds = &same["players"][0]["seconds"];
    assert_eq!(
        (
            &same["changes"],
            &seconds["low"],
            &seconds["high"],
            &seconds["old"]
        ),
        (&json!([]), &json!(0.0), &json!(0.0), &seconds["new"])
    );
    let lower = home.json("compare quick low --player novice");
    assert_eq!(
        lower["changes"],
        json!([{"field": "goal", "old": "Endless", "new": "Lines(99)"}, {"field": "well.height", "old": 8, "new": 5}])
    );
    assert!(lower["players"][0]["seconds"]["high"].as_f64() < Some(0.0));
    assert!(
        home.text("compare quick low --player novice")
            .contains("well.height: 8 -> 5")
    );

    let ranked = home.json("sensitivity quick --player novice --games 20");
    assert!(
        ranked[0]["numbers"]
            .as_array()
            .unwrap()
            .iter()
            .any(|own| own["number"] == "lock_delay")
    );
    home.text("autoplay low --player novice --save game.chagok");
    home.text("report low --against quick --target novice=1 --testers game.chagok --games 20 --out page.html");
    assert!(
        ["Compared with quick", "Targets", "Testers", "missed"]
            .iter()
            .all(|part| home.read("page.html").contains(part))
    );
}

#[test]
fn the_lab_gives_stages_and_survival_by_time() {
    let rows = Home::new().json("lab gems --player casual --games 10");
    let first = &rows[0]["stages"][0];
    assert_eq!(
        (
            &first["stage"],
            &first["reached"],
            &rows[0]["survival_by_time"][0]["second"]
        ),
        (&json!(1), &json!(1.0), &json!(0))
    );
    assert!(
        first["title"].is_string()
            && first["median_seconds"].as_f64() > Some(0.0)
            && rows[0]["survival_by_time"][0]["alive"] == 1.0
    );
}

#[test]
fn check_writes_a_line_for_each_problem_as_editors_read_them() {
    let home = Home::new();
    home.write(
        "wrong.ron",
        "(\n  extends: \"modern\",\n  previews: 9,\n  hodl: true,\n)",
    );
    home.write("odd.ron", "(\n  extends: \"modern\", theme: \"nigth\")");
    let (out, errors) = home.run("check --short wrong.ron odd.ron", 1);
    let starts = [
        "wrong.ron:3:13: error: previews",
        "wrong.ron:4:3: error: unknown field `hodl` (did you mean `hold`?",
        "odd.ron:2:29: warning: theme",
    ];
    assert!(
        errors.is_empty()
            && out.lines().count() == 3
            && out
                .lines()
                .zip(starts)
                .all(|(line, start)| line.starts_with(start)),
        "{out}"
    );
}
