use std::io::Write;

use serde_json::{Value, json};

use crate::desktop::Desktop;

/// The keys of a tidy placement, found by trying each through `chagok script`.
fn tidy_keys(desktop: &Desktop, position: &Value) -> String {
    let moves: Vec<(usize, i32)> = (0..4)
        .flat_map(|turns| (-5..=5).map(move |shift| (turns, shift)))
        .collect();
    let mut file = std::fs::File::create(desktop.path("moves.jsonl")).unwrap();
    for (turns, shift) in &moves {
        let mut case = position.clone();
        case["inputs"] = json!(format!(
            "cw*{turns} {}*{} drop",
            if *shift < 0 { "left" } else { "right" },
            shift.abs()
        ));
        writeln!(file, "{case}").unwrap();
    }
    let output = desktop
        .chagok()
        .args(["script", "moves.jsonl"])
        .output()
        .unwrap()
        .stdout;
    let cost = |line: &str| {
        let board: Vec<String> =
            serde_json::from_value(serde_json::from_str::<Value>(line).unwrap()["board"].clone())
                .unwrap();
        let column = |x: usize| {
            board
                .iter()
                .map(move |row| row.as_bytes()[x])
                .skip_while(|&cell| cell == b'.')
        };
        (0..10)
            .map(|x| column(x).count().pow(2) + 30 * column(x).filter(|&cell| cell == b'.').count())
            .sum::<usize>()
    };
    let ((turns, shift), _) = moves
        .iter()
        .zip(str::from_utf8(&output).unwrap().lines())
        .min_by_key(|(_, line)| cost(line))
        .unwrap();
    format!(
        "{}{}space",
        "x ".repeat(*turns),
        if *shift < 0 { "Left " } else { "Right " }.repeat(shift.unsigned_abs() as usize)
    )
}

#[test]
fn from_the_menu_through_a_line_clear_a_pause_and_game_over_back_to_the_menu() {
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    desktop.launch(&[]);
    desktop.choose("Open(Play)");
    desktop.until_screen("Menu/Play");
    desktop.choose(r#"ModeAction("modern", Play)"#);
    let mut state = desktop.until_screen("Playing/Running");
    while state["seats"][0]["position"]["lines"] == 0 {
        assert!(
            state["seats"][0]["pieces"].as_u64() < Some(40),
            "no line was cleared: {state}"
        );
        state = desktop.place(0, &tidy_keys(&desktop, &state["seats"][0]["position"]));
    }
    desktop.keys("Escape");
    assert_eq!(
        desktop.until_screen("Paused")["seats"][0]["pieces"],
        state["seats"][0]["pieces"]
    );
    desktop.keys("Return");
    desktop.until_screen("Playing/Running");
    assert!((0..40).any(|_| desktop.place(0, "space")["seats"][0]["position"]["piece"].is_null()));
    desktop.until_screen("GameOver/Summary");
    desktop.keys("Escape");
    assert_eq!(desktop.until_screen("Menu/Play")["seats"], json!([]));
}

#[test]
fn the_screen_is_drawn_in_its_colours_with_and_without_the_overlay() {
    const BACKGROUND: u32 = 0x10131c;
    const ACCENT: u32 = 0xffc857;
    const PANEL: u32 = 0x181c29;
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    // With no fade, nothing else asks for the first frames.
    desktop.write("settings.ron", "(reduced_motion: true)");
    desktop.launch(&[]);
    let shows_menu =
        || desktop.pixels_of(BACKGROUND) > 400_000 && desktop.pixels_of(ACCENT) > 15_000;
    desktop.until("the menu", |_| shows_menu());
    let panels = desktop.pixels_of(PANEL);
    desktop.keys("F3");
    desktop.until("the overlay", |_| {
        desktop.pixels_of(PANEL) > panels + 50_000
    });
    desktop.keys("F3");
    desktop.until("the menu again", |_| {
        shows_menu() && desktop.pixels_of(PANEL) == panels
    });
}

#[test]
fn a_users_skin_is_drawn_with_the_well_and_the_themes_own_ghost() {
    const WELL: u32 = 0x0f1022;
    const TILE: u32 = 0x12ef34;
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    desktop.write("settings.ron", r#"(theme: "mine")"#);
    desktop.write(
        "themes/mine.ron",
        r#"(extends: "patchwork", skin: "green.png")"#,
    );
    image::RgbImage::from_pixel(64, 8, [0x12, 0xef, 0x34].into())
        .save(desktop.path("themes/green.png"))
        .unwrap();
    desktop.launch(&["play", "zen"]);
    desktop.until_screen("Playing/Running");
    desktop.place(0, "space");
    desktop.until("the blocks in their well", |_| {
        desktop.pixels_of(TILE) > 12_000 && desktop.pixels_of(WELL) > 100_000
    });
}

#[test]
fn with_no_vulkan_driver_it_draws_with_opengl_and_still_rests() {
    const WELL: u32 = 0x0f1022;
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    desktop
        .environment
        .push(("VK_ICD_FILENAMES", "/nonexistent".into()));
    desktop.launch(&["play", "zen"]);
    desktop.until_screen("Playing/Running");
    desktop.until("the well", |_| desktop.pixels_of(WELL) > 100_000);
    desktop.keys("Escape");
    desktop.until_still();
    let log = std::fs::read_to_string(desktop.path("chagok.log")).unwrap();
    assert!(log.contains(", Gl)"), "{log}");
}

#[test]
fn with_no_driver_at_all_it_says_what_to_install() {
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    for drivers in ["VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"] {
        desktop.environment.push((drivers, "/nonexistent".into()));
    }
    let output = desktop.chagok().output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(complaint.contains("no graphics driver"), "{complaint}");
}

#[test]
fn ctrl_c_ends_a_still_screen() {
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    desktop.launch(&[]);
    desktop.until_still();
    assert!(desktop.interrupt().success());
}

#[test]
fn a_curve_edited_in_mid_game_changes_the_speed_and_a_broken_one_does_not_stop_it() {
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    let curve = |ms: &str| {
        format!(
            "(gravity: (unit: MsPerRow, form: Constant({ms})), lock: (unit: Ms, form: Constant(500)))"
        )
    };
    desktop.write("curves/modern.ron", &curve("1000"));
    desktop.launch(&["play", "modern", "--seed", "1"]);
    assert_eq!(
        desktop.until_screen("Playing/Running")["seats"][0]["ms_per_row"],
        1000.0
    );
    desktop.write("curves/modern.ron", &curve("300"));
    desktop.until("the new speed", |state| {
        state["seats"][0]["ms_per_row"] == 300.0
    });
    desktop.write("curves/modern.ron", &curve("-5"));
    desktop.until("the error", |state| {
        state["problem"]
            .as_str()
            .is_some_and(|problem| problem.contains("modern.ron:1:43"))
    });
    let state = desktop.place(0, "space");
    assert_eq!(
        (&state["screen"], &state["seats"][0]["ms_per_row"]),
        (&json!("Playing/Running"), &json!(300.0))
    );
}

#[test]
fn a_killed_game_continues_from_the_same_board() {
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    desktop.launch(&["play", "modern", "--seed", "1"]);
    desktop.until_screen("Playing/Running");
    let [.., state] = ["Left Left space", "x space", "Right Right Right space"]
        .map(|keys| desktop.place(0, keys));
    desktop.until("the autosave", |_| {
        let files = std::fs::read_dir(desktop.path("replays"))
            .into_iter()
            .flatten()
            .flatten();
        // A save that is still under way has another name.
        let saved = files
            .map(|file| file.path())
            .filter(|path| path.extension().is_some_and(|own| own == "chagok"));
        let mut verified = saved.filter_map(|path| chagok::read_replay(path).ok());
        verified.any(|replay| replay.pieces == 3 && !replay.finished)
            && desktop.path("continue.ron").exists()
    });
    desktop.launch(&[]);
    desktop.choose("Continue");
    let continued = desktop.until_screen("Paused");
    for key in ["board", "queue"] {
        assert_eq!(
            continued["seats"][0]["position"][key],
            state["seats"][0]["position"][key]
        );
    }
}

#[test]
fn a_rebound_key_works_after_a_restart() {
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    desktop.launch(&[]);
    for (id, screen) in [
        ("Open(Settings)", "Menu/Settings"),
        ("Open(Controls)", "Menu/Controls"),
    ] {
        desktop.choose(id);
        desktop.until_screen(screen);
    }
    desktop.choose("Listen(HardDrop)");
    desktop.until("the game to listen", |state| state["keys_taken"] == true);
    desktop.keys("j");
    desktop.until("the settings on disk", |_| {
        std::fs::read_to_string(desktop.path("settings.ron"))
            .is_ok_and(|text| text.contains("KeyJ"))
    });
    desktop.launch(&["play", "zen"]);
    desktop.until_screen("Playing/Running");
    assert!(
        desktop.place(0, "j")["seats"][0]["tick"].as_u64() < Some(30_000),
        "it was dropped, and did not fall by itself"
    );
}

#[test]
fn dragging_a_point_in_the_studio_and_saving_changes_just_that_value() {
    const CURVE: &str = "// Mine.\n(\n    gravity: (unit: MsPerRow, form: Points([\n        (1, 900),   // gentle\n        (10, 200),  // the middle\n        (20, 30),\n    ])),\n)\n";
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    desktop.write("curves/mine.ron", CURVE);
    desktop.write("rules/mine.ron", r#"(extends: "modern", curve: "mine")"#);
    desktop.launch(&["studio", "mine"]);
    let state = desktop.until("a forecast", |state| {
        state["studio"]["games"].as_u64() > Some(2) && state["frame"].as_u64() > Some(6)
    });
    let [x, y] = [1, 2].map(|axis| state["studio"]["handles"][1][axis].as_f64().unwrap() as i32);
    for step in [
        format!("mousemove {x} {y}"),
        "mousedown 1".into(),
        format!("mousemove {x} {}", y + 12),
        format!("mousemove {x} {}", y + 30),
        "mouseup 1".into(),
    ] {
        let frame = desktop.state()["frame"].as_u64().unwrap();
        desktop.xdotool(&step);
        desktop.until("the pointer to be seen", |state| {
            state["frame"].as_u64() > Some(frame + 1)
        });
    }
    desktop.until("the edit", |state| state["studio"]["unsaved"] == true);
    desktop.keys("ctrl+s");
    desktop.until("the save", |state| state["studio"]["unsaved"] == false);
    let (before, after) = CURVE.split_once("200").unwrap();
    let saved = std::fs::read_to_string(desktop.path("curves/mine.ron")).unwrap();
    let value: f64 = saved
        .strip_prefix(before)
        .and_then(|rest| rest.strip_suffix(after))
        .expect(&saved)
        .parse()
        .unwrap();
    assert!(value < 200.0);
}

#[test]
fn the_studio_shows_a_broken_save_over_its_panels() {
    const DANGER: u32 = 0xf4707a;
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    desktop.write(
        "curves/zen.ron",
        "(gravity: (unit: MsPerRow, form: Constant(900)))",
    );
    desktop.launch(&["studio", "zen"]);
    desktop.until("the plots", |state| {
        state["studio"]["games"].as_u64() > Some(0)
    });
    let before = desktop.pixels_of(DANGER);
    desktop.write("curves/zen.ron", "(gravity: (unit: MsPerRo");
    // Both long sides of its outline.
    desktop.until("the notice", |_| desktop.pixels_of(DANGER) > before + 600);
}

#[test]
fn garbage_crosses_between_two_people_on_one_keyboard() {
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    let only_i =
        r#####"(pieces: [(name: "I", shape: Drawn(["....", "####", "....", "...."]))])"#####;
    desktop.write(
        "rules/versus.ron",
        &format!("(extends: \"versus\", well: (width: 4), rotation: {only_i}, spins: None)"),
    );
    desktop.launch(&[]);
    desktop.choose("Open(Lobby)");
    desktop.until_screen("Menu/Lobby");
    desktop.keys("l");
    desktop.choose("Start");
    desktop.until_screen("Playing/Running");
    let sent_at = ["w", "w"].map(|key| desktop.place(0, key))[1]["seats"][0]["tick"]
        .as_u64()
        .unwrap();
    desktop.until("the garbage to travel", |state| {
        state["seats"][1]["tick"].as_u64() > Some(sent_at + 333)
    });
    let state = desktop.place(1, "l Up");
    assert_eq!(
        (
            &state["seats"][0]["garbage_rows"],
            &state["seats"][1]["garbage_rows"]
        ),
        (&json!(0), &json!(8))
    );
    desktop.place(1, "l Up");
    desktop.until_screen("GameOver/Summary");
}

#[test]
fn a_size_that_fills_the_screen_is_not_taken_for_the_players_choice() {
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    let stored = |desktop: &Desktop| {
        std::fs::read_to_string(desktop.path("settings.ron")).unwrap_or_default()
    };
    desktop.write("settings.ron", "(window: (640, 480))");
    desktop.launch(&[]);
    desktop.xdotool("search --onlyvisible --name ^Chagok$ windowsize --sync 800 600");
    desktop.until("the size on disk", |_| {
        stored(&desktop).contains("(800, 600)")
    });
    desktop
        .xdotool("search --onlyvisible --name ^Chagok$ windowmove 0 0 windowsize --sync 1280 720");
    desktop.until_still();
    assert!(desktop.interrupt().success());
    assert!(
        stored(&desktop).contains("(800, 600)"),
        "{}",
        stored(&desktop)
    );
}

#[test]
fn a_key_held_since_before_the_focus_came_does_nothing_until_it_is_pressed_again() {
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    // With no window manager, keys go to whatever is under the pointer.
    desktop.write("settings.ron", "(window: (640, 480))");
    desktop.xdotool("mousemove 1279 719");
    desktop.launch_behind(&[]);
    desktop.until_still();
    desktop.xdotool("keydown Return sleep 1");
    desktop.focus_game();
    desktop.xdotool("sleep 0.5 keyup Return");
    assert_eq!(desktop.until_still()["screen"], "Menu/Main");
    desktop.keys("Return");
    desktop.until_screen("Menu/Play");
}

#[test]
fn a_key_is_shown_by_what_the_keyboards_layout_prints_on_it() {
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    for (layout, shown) in [("fr", "↑ W"), ("de", "↑ Y"), ("ru", "↑ Z")] {
        desktop.set_layout(layout);
        desktop.launch(&[]);
        desktop.until(layout, |state| state["turn_keys"] == shown);
    }
}

#[test]
fn four_people_on_one_keyboard_play_on_until_one_is_left() {
    let Some(mut desktop) = Desktop::open() else {
        return;
    };
    desktop.launch(&[]);
    desktop.choose("Open(Lobby)");
    desktop.until_screen("Menu/Lobby");
    desktop.keys("l m KP_9");
    desktop.choose("Start");
    desktop.until_screen("Playing/Running");
    assert_eq!(desktop.place(3, "KP_8")["seats"][3]["pieces"], 1);
    for (seat, drop) in ["w", "Up", "space"].into_iter().enumerate() {
        assert_eq!(desktop.state()["screen"], "Playing/Running");
        assert!(
            (0..40)
                .any(|_| desktop.place(seat, drop)["seats"][seat]["position"]["piece"].is_null())
        );
    }
    desktop.until_screen("GameOver/Summary");
}
