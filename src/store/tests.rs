use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::{Home, Notice, ReplayId, Resume, Run, Settings, StoredReplay, Table};
use crate::{
    game::{
        replay::{Game, Mark, Replay},
        rules::{Ranking, Rules, Ruleset, Ticks},
        sim::{Button, Input, Setup, bare_world, tests::rules},
    },
    platform::storage::{WriteStep, write_atomically, write_in_steps},
};

fn new_home() -> (TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home(folder.path().into());
    (folder, home)
}

fn of_a_bare_file() -> Settings {
    Settings {
        theme: "night".into(),
        ..Settings::default()
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

fn table_file(home: &Home, rules: &Rules) -> PathBuf {
    home.0
        .join(format!("records/{:016x}.ron", rules.fingerprint()))
}

/// Higher numbers are newer.
fn id(number: u64) -> ReplayId {
    ReplayId::new(&format!("{number:04}"), "modern", number)
}

fn run(number: u64, score: u64) -> Run {
    Run {
        replay: id(number),
        date: number,
        score,
        lines: 0,
        level: 1,
        ms: 1000,
        reached_goal: false,
        grade: None,
        figure: None,
        stats: None,
    }
}

/// A game of nothing but hard drops. Thirty of them top out.
fn dropped(pieces: u32) -> Replay {
    let mut world = bare_world();
    let game = Game::start(&mut world, &Setup::new(&rules("modern"), 1));
    for piece in 1..=pieces {
        game.push(
            &mut world,
            Ticks(10 * piece),
            Input::Press(Button::HardDrop),
        );
        game.push(
            &mut world,
            Ticks(10 * piece + 1),
            Input::Release(Button::HardDrop),
        );
    }
    game.advance(&mut world, Ticks(10 * pieces + 5));
    Replay::solo(game.track(&world, ""))
}

fn quiet() -> Settings {
    Settings {
        music_volume: 0,
        language: Some("ko".into()),
        ..Settings::default()
    }
}

#[test]
fn a_write_that_fails_at_any_step_leaves_the_old_file_whole_and_no_litter() {
    for failing in [
        WriteStep::MakeFolder,
        WriteStep::Open,
        WriteStep::WriteFirstHalf,
        WriteStep::WriteSecondHalf,
        WriteStep::Commit,
    ] {
        let (_folder, home) = new_home();
        let path = home.0.join("file");
        write_atomically(&path, b"what was there").unwrap();
        let written = write_in_steps(&path, b"something else, and longer", |step| {
            // A crash at this moment would find the old file too.
            assert_eq!(fs::read_to_string(&path)?, "what was there");
            if step == failing {
                Err(io::ErrorKind::StorageFull.into())
            } else {
                Ok(())
            }
        });
        assert_eq!(
            written.unwrap_err().kind(),
            io::ErrorKind::StorageFull,
            "{failing:?}"
        );
        assert_eq!(
            fs::read_to_string(&path).unwrap(),
            "what was there",
            "{failing:?}"
        );
        assert_eq!(files_in(&home.0), [path], "{failing:?}");
    }
}

#[cfg(windows)]
#[test]
fn a_write_waits_for_a_file_that_another_program_holds_and_leaves_no_draft_if_that_is_for_ever() {
    use std::os::windows::fs::OpenOptionsExt;
    let (_folder, home) = new_home();
    let path = home.0.join("settings.ron");
    write_atomically(&path, b"old").unwrap();
    let held = fs::File::options()
        .read(true)
        .share_mode(0)
        .open(&path)
        .unwrap();
    assert!(write_atomically(&path, b"new").is_err());
    assert_eq!(files_in(&home.0), std::slice::from_ref(&path));
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(200));
        drop(held);
    });
    write_atomically(&path, b"new").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    assert_eq!(files_in(&home.0), [path]);
}

#[cfg(unix)]
#[test]
fn a_write_goes_through_a_link() {
    let (_folder, home) = new_home();
    let real = home.0.join("real");
    let link = home.0.join("link");
    fs::write(&real, "old").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(real).unwrap(), "new");
}

#[test]
fn settings_come_back_and_missing_ones_are_the_defaults() {
    let (_folder, home) = new_home();
    assert_eq!(home.settings(), (Settings::default(), None));
    home.save_settings(&Settings::default(), &quiet()).unwrap();
    assert_eq!(home.settings(), (quiet(), None));
    fs::write(home.0.join("settings.ron"), "(version: 1, ui_scale: 80)").unwrap();
    assert_eq!(
        home.settings(),
        (
            Settings {
                ui_scale: 80,
                ..of_a_bare_file()
            },
            None
        )
    );
}

#[test]
fn settings_of_any_version_are_written_back_in_the_newest() {
    let (_folder, home) = new_home();
    fs::write(
        home.0.join("settings.ron"),
        "(version: 1, music_volume: 20)",
    )
    .unwrap();
    let before = home.settings().0;
    let mut after = before.clone();
    after.more_seats[1].handling.das_ms = 90;
    home.save_settings(&before, &after).unwrap();
    assert_eq!(home.settings(), (after, None));
    assert_eq!(before.music_volume, 20);
    assert!(
        fs::read_to_string(home.0.join("settings.ron"))
            .unwrap()
            .contains("version: 5")
    );
}

#[test]
fn damaged_settings_are_set_aside_each_time_and_the_rest_loads() {
    let (_folder, home) = new_home();
    let modern = rules("modern");
    home.add_record(&modern, &run(1, 100), &[]).unwrap();
    let damages: [&[u8]; 4] = [
        b"(version: 1, music_vol",
        b"",
        b"\x80\x81\x82",
        b"(music_volume: 101)",
    ];
    for (number, damaged) in (1..).zip(damages) {
        fs::write(home.0.join("settings.ron"), damaged).unwrap();
        let (settings, Some(Notice::SetAside { file, .. })) = home.settings() else {
            panic!("{damaged:?} passed")
        };
        assert_eq!(
            settings,
            if number == 4 {
                of_a_bare_file()
            } else {
                Settings::default()
            }
        );
        assert_eq!(file, home.0.join(format!("settings.ron.damaged-{number}")));
        assert_eq!(fs::read(file).unwrap(), damaged);
        assert_eq!(home.settings().1, None);
    }
    assert_eq!(home.table(modern.fingerprint()).0.best, [run(1, 100)]);
}

#[test]
fn a_wrong_setting_costs_only_itself() {
    let (_folder, home) = new_home();
    let text = r#"(ui_scale: 150, solo: (handling: (das_ms: 100, arr_ms: "fast")), them: 1, window: (5, 600), coach: true)"#;
    fs::write(home.0.join("settings.ron"), text).unwrap();
    let mut kept = Settings {
        coach: true,
        ..of_a_bare_file()
    };
    kept.solo.handling.das_ms = 100;
    let (settings, Some(Notice::SetAside { file, .. })) = home.settings() else {
        panic!("it passed")
    };
    assert_eq!(
        (&settings, fs::read_to_string(file).unwrap().as_str()),
        (&kept, text)
    );
    assert_eq!(home.settings(), (kept, None));
}

#[test]
fn a_wrong_record_costs_only_itself() {
    let (_folder, home) = new_home();
    let modern = rules("modern");
    for run in [run(1, 100), run(2, 200)].iter() {
        home.add_record(&modern, run, &[]).unwrap();
    }
    let text = fs::read_to_string(table_file(&home, &modern)).unwrap();
    fs::write(
        table_file(&home, &modern),
        text.replace("score: 100", "score: \"many\""),
    )
    .unwrap();
    assert!(matches!(
        home.add_record(&modern, &run(3, 300), &[]),
        Err(Notice::SetAside { .. })
    ));
    assert_eq!(
        home.table(modern.fingerprint()).0.best,
        [run(3, 300), run(2, 200)]
    );
}

#[test]
fn a_damaged_table_is_set_aside_and_the_new_record_stands() {
    let (_folder, home) = new_home();
    let modern = rules("modern");
    let ultra = rules("ultra");
    home.add_record(&ultra, &run(1, 100), &[]).unwrap();
    fs::write(table_file(&home, &modern), "(best: [(").unwrap();
    assert!(matches!(
        home.add_record(&modern, &run(2, 200), &[]),
        Err(Notice::SetAside { .. })
    ));
    assert_eq!(home.table(modern.fingerprint()).0.best, [run(2, 200)]);
    assert_eq!(home.table(ultra.fingerprint()).0.best, [run(1, 100)]);
}

#[test]
fn a_damaged_replay_is_set_aside_and_no_longer_offered() {
    let (_folder, home) = new_home();
    home.save_replay(&id(1), &dropped(30)).unwrap();
    home.save_replay(&id(2), &dropped(2)).unwrap();
    fs::write(
        home.replay_path(&id(2)),
        &dropped(2).encode().unwrap()[..50],
    )
    .unwrap();
    assert!(
        matches!(home.open_replay(&id(2)), Err(Notice::SetAside { file, .. }) if file.exists())
    );
    assert_eq!(home.open_replay(&id(2)).err(), Some(Notice::ReplayGone));
    assert_eq!(
        home.replays(),
        [StoredReplay {
            id: id(1),
            kept: false
        }]
    );
    assert_eq!(home.resume(), (Resume::default(), None));
    assert!(home.open_replay(&id(1)).unwrap() == dropped(30));
}

#[test]
fn a_whole_replay_with_rules_that_this_build_lacks_stays_where_it_is() {
    let (_folder, home) = new_home();
    let file = dropped(2).encode().unwrap();
    let mut body = miniz_oxide::inflate::decompress_to_vec(&file[12..file.len() - 4]).unwrap();
    let field = body
        .windows(9)
        .position(|text| text == b"previews:")
        .unwrap();
    body[field..][..9].copy_from_slice(b"cascades:");
    let packed = miniz_oxide::deflate::compress_to_vec(&body, 1);
    let mut file = [&file[..8], &(packed.len() as u32).to_le_bytes(), &packed].concat();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    write_atomically(&home.replay_path(&id(1)), &file).unwrap();
    assert!(
        matches!(home.open_replay(&id(1)), Err(Notice::LeftUnread { why, .. }) if why.contains("cascades"))
    );
    assert_eq!(fs::read(home.replay_path(&id(1))).unwrap(), file);
}

#[test]
fn files_of_a_newer_version_are_never_overwritten_or_moved() {
    const NEWER: &str = "(version: 99, unheard_of: true)";
    let (_folder, home) = new_home();
    let modern = rules("modern");
    let files = [
        home.0.join("settings.ron"),
        table_file(&home, &modern),
        home.0.join("continue.ron"),
    ];
    for file in &files {
        write_atomically(file, NEWER.as_bytes()).unwrap();
    }
    let notice = |file: &Path| Notice::FromNewerVersion { file: file.into() };
    assert_eq!(
        home.settings(),
        (Settings::default(), Some(notice(&files[0])))
    );
    assert_eq!(
        home.save_settings(&Settings::default(), &quiet()),
        Err(notice(&files[0]))
    );
    assert_eq!(
        home.add_record(&modern, &run(1, 100), &[]),
        Err(notice(&files[1]))
    );
    assert_eq!(
        home.save_replay(&id(1), &dropped(2)),
        Err(notice(&files[2]))
    );
    for file in &files {
        assert_eq!(fs::read_to_string(file).unwrap(), NEWER);
    }

    let replay = home.replay_path(&id(2));
    fs::write(&replay, b"CHAGOK\x63\x00and so on").unwrap();
    assert_eq!(home.open_replay(&id(2)).err(), Some(notice(&replay)));
    assert!(replay.exists());
}

#[test]
fn an_unwritable_folder_gives_notices_and_reads_as_empty() {
    // Permissions would not stop root, but a file in the folder's place does.
    let file = tempfile::NamedTempFile::new().unwrap();
    let modern = rules("modern");
    let home = Home(file.path().into());
    let writes = [
        home.save_settings(&Settings::default(), &quiet()),
        home.add_record(&modern, &run(1, 100), &[]),
        home.save_replay(&id(1), &dropped(2)),
        home.keep_replay(&id(1), true),
    ];
    for write in writes {
        assert!(
            matches!(write, Err(Notice::CannotWrite { .. })),
            "{write:?}"
        );
    }
    assert_eq!(home.settings(), (Settings::default(), None));
    assert_eq!(home.table(modern.fingerprint()), (Table::default(), None));
    assert!(home.replays().is_empty());
}

#[test]
fn records_added_from_many_threads_at_once_are_all_kept() {
    let (_folder, home) = new_home();
    let modern = rules("modern");
    std::thread::scope(|scope| {
        for thread in 0..8 {
            let home = &home;
            let modern = &modern;
            scope.spawn(move || {
                for number in thread * 4..(thread + 1) * 4 {
                    home.add_record(modern, &run(number, number), &[]).unwrap();
                }
            });
        }
    });
    let (table, notice) = home.table(modern.fingerprint());
    assert_eq!((table.games, table.history.len(), notice), (32, 32, None));
    assert_eq!(
        table.best,
        (22..32)
            .rev()
            .map(|number| run(number, number))
            .collect::<Vec<_>>()
    );
}

#[test]
fn each_ruleset_ranks_by_its_own_goal() {
    let runs = [
        Run {
            lines: 5,
            ms: 900,
            grade: Some(1),
            ..run(0, 300)
        },
        Run {
            lines: 9,
            ms: 3000,
            grade: Some(1),
            reached_goal: true,
            ..run(1, 100)
        },
        Run {
            lines: 9,
            ms: 2000,
            grade: Some(2),
            reached_goal: true,
            ..run(2, 200)
        },
        // A tie goes to the earlier game.
        Run {
            lines: 5,
            ms: 900,
            grade: Some(1),
            ..run(3, 300)
        },
    ];
    let modern = rules("modern");
    for (ranking, expected) in [
        (Ranking::Score, vec![0_u64, 3, 2, 1]),
        (Ranking::Lines, vec![2, 1, 0, 3]),
        (Ranking::Grade, vec![2, 0, 3, 1]),
        (Ranking::Time, vec![2, 1]),
        (Ranking::Unranked, vec![]),
    ] {
        let rules = Rules::compile(
            "ranked",
            Ruleset {
                ranking,
                ..modern.ruleset().clone()
            },
        )
        .unwrap();
        let mut table = Table::default();
        for run in &runs {
            let place = table.add(&rules, run, &[]);
            assert_eq!(
                place,
                table.best.iter().position(|best| best.date == run.date)
            );
        }
        assert_eq!(
            table.best.iter().map(|run| run.date).collect::<Vec<_>>(),
            expected,
            "{ranking:?}"
        );
        assert_eq!(table.history, runs);
    }
}

#[test]
fn the_pace_is_that_of_the_best_game() {
    let modern = rules("modern");
    let mut table = Table::default();
    let mark = |ms: u32, lines: u32, points: u64| Mark {
        tick: Ticks(ms),
        lines,
        points,
        level: 1,
        attack: 0,
        height: 0,
    };
    table.add(
        &modern,
        &run(1, 500),
        &[mark(1000, 0, 30), mark(2000, 2, 330), mark(3000, 3, 500)],
    );
    table.add(&modern, &run(2, 400), &[mark(10, 4, 400)]);
    assert_eq!(
        [1, 3, 4].map(|lines| table.best_ms_at(lines)),
        [Some(2000), Some(3000), None]
    );
    assert_eq!(
        [999, 2500, 9000].map(|ms| table.best_score_at(ms)),
        [0, 330, 500]
    );
}

#[test]
fn an_unfinished_game_is_offered_until_it_ends() {
    let (_folder, home) = new_home();
    home.save_replay(&id(1), &dropped(2)).unwrap();
    home.save_replay(&id(2), &dropped(30)).unwrap();
    assert_eq!(home.resume(), (Resume::of(&id(1), &rules("modern")), None));
    home.save_replay(&id(1), &dropped(30)).unwrap();
    assert_eq!(home.resume(), (Resume::default(), None));
}

#[test]
fn replays_can_be_kept_exported_and_deleted() {
    let (_folder, home) = new_home();
    home.save_replay(&id(1), &dropped(30)).unwrap();
    home.keep_replay(&id(1), true).unwrap();
    assert_eq!(
        home.replays(),
        [StoredReplay {
            id: id(1),
            kept: true
        }]
    );
    let copy = home.export_replay(&id(1), &home.0.join("exports")).unwrap();
    home.delete_replay(&id(1)).unwrap();
    assert!(home.replays().is_empty());
    assert!(Replay::read_verified(&copy).unwrap() == dropped(30));
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for path in files_in(from) {
        let copy = to.join(path.file_name().unwrap());
        if path.is_dir() {
            copy_folder(&path, &copy);
        } else {
            fs::copy(&path, copy).unwrap();
        }
    }
}

#[test]
fn a_folder_written_by_version_one_opens_with_no_notice() {
    assert_opens_whole("home-v1");
}

#[test]
fn a_folder_written_by_version_two_opens_with_its_third_seats_keys_and_its_teams() {
    let (_folder, home) = assert_opens_whole("home-v2");
    assert_eq!(
        home.settings().0.more_seats[0].keys[&super::KeyAction::Hold],
        ["KeyZ", "KeyX"]
    );
    let replays: Vec<Replay> = home
        .replays()
        .iter()
        .map(|stored_replay| home.open_replay(&stored_replay.id).unwrap())
        .collect();
    let tracks = &replays
        .iter()
        .find(|replay| replay.rules().name() == "versus")
        .unwrap()
        .rounds[0];
    assert_eq!(
        tracks
            .iter()
            .map(|track| track.team == tracks[0].team)
            .collect::<Vec<_>>(),
        [true, true, false, false]
    );
}

#[test]
fn a_folder_with_settings_of_version_three_keeps_its_zone_key_its_figures_and_its_favourites() {
    let (_folder, home) = assert_opens_whole("home-v3");
    assert!(home.settings().0.solo.keys[&super::KeyAction::Zone].contains(&"KeyB".into()));
    assert_eq!(
        home.table(rules("combo").fingerprint()).0.best[0].figure,
        Some(1)
    );
    let (notes, notice) = home.mode_notes();
    assert_eq!(
        (
            notice,
            notes.favourites.contains("sprint"),
            &notes.choices["sprint"]["lines"][..]
        ),
        (None, true, "20")
    );
}

#[test]
fn a_folder_with_settings_of_version_four_keeps_its_rhythm_its_handling_and_its_profile() {
    let (_folder, home) = assert_opens_whole("home-v4");
    let settings = home.settings().0;
    let (career, notice) = home.career();
    assert_eq!(
        (settings.play.countdown, settings.play.figures.len()),
        (1, 1)
    );
    assert!(settings.play.tap_restarts && settings.solo.handling.cancels_repeat);
    assert_eq!(
        (notice, career.totals.pieces, career.speed, career.finesse),
        (None, 33, vec![135], vec![30])
    );
}

#[test]
fn a_folder_with_replays_of_version_six_keeps_its_figures_openers_ghost_and_imported_match() {
    let (_folder, home) = assert_opens_whole("home-v6");
    let table = home.table(rules("sprint@lines=20").fingerprint()).0;
    assert_eq!((table.games, table.resets), (5, 1));
    assert!(
        table
            .best
            .iter()
            .all(|run| run.stats.is_some_and(|stats| stats.pieces >= 50))
    );
    assert_eq!(
        (
            home.progress().0.openers.len(),
            home.career().0.totals.pieces
        ),
        (1, 274)
    );
    assert!(home.ghost_of(&home.resume().0.replay.unwrap()).is_some());
    let imported = home
        .replays()
        .into_iter()
        .find(|stored| stored.id.is_imported())
        .unwrap();
    assert_eq!(
        home.open_replay(&imported.id)
            .unwrap()
            .first()
            .imported_name(),
        Some("ada")
    );
}

#[test]
fn a_folder_with_settings_of_version_five_keeps_its_own_keys_its_drafts_its_keys_and_its_winners() {
    let (_folder, home) = assert_opens_whole("home-v5");
    assert_eq!(
        home.settings().0.solo.own_keys[&super::KeyAction::Hold][0],
        "KeyQ"
    );
    assert_eq!(
        (home.drafts().0[0].rules.as_str(), home.drafts().1),
        ("modern", None)
    );
    let keys = fs::read_to_string(home.0.join("online/keys.ron")).unwrap();
    assert!(
        crate::data::parse::<crate::online::connection::ServerKeys>("keys.ron", &keys).unwrap()
            != Default::default()
    );
    let replays = home
        .replays()
        .into_iter()
        .map(|stored_replay| home.open_replay(&stored_replay.id).unwrap());
    assert!(
        replays
            .filter(|replay| !replay.is_solo())
            .map(|replay| replay.winners(0).len())
            .eq([1, 1])
    );
}

#[test]
fn a_folder_written_by_the_last_release_opens_with_its_records_under_their_modes() {
    let (_folder, home) = assert_opens_whole("release-da351ea/home");
    assert_eq!(
        ["modern", "ultra"].map(|name| home.table(rules(name).fingerprint()).0.games),
        [1, 3]
    );
    assert_eq!(
        [home.contacts().1, home.career().1, home.progress().1],
        [None, None, None]
    );
}

#[test]
fn a_zone_key_that_was_never_chosen_takes_no_key_from_older_settings() {
    let (_folder, home) = new_home();
    write_atomically(
        &home.0.join("settings.ron"),
        br#"(version: 1, solo: (keys: {Hold: ["KeyV"]}))"#,
    )
    .unwrap();
    let (settings, notice) = home.settings();
    assert_eq!(
        (notice, &settings.solo.keys[&super::KeyAction::Hold][..]),
        (None, &["KeyV".to_owned()][..])
    );
    assert!(
        settings
            .solo
            .keys
            .get(&super::KeyAction::Zone)
            .is_none_or(Vec::is_empty)
    );
}

#[test]
fn presets_of_version_one_keep_their_settings_and_their_rules() {
    let (_folder, home) = new_home();
    copy_folder(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/online-v4"),
        &home.0,
    );
    let (presets, notice) = home.presets();
    let room = &presets.rooms[0];
    assert_eq!(
        (notice, room.settings.seats, room.settings.starts_with),
        (None, 100, Some(2))
    );
    assert_eq!(
        room.rules.read().unwrap().fingerprint(),
        rules("royale").fingerprint()
    );
}

#[test]
fn online_files_of_version_one_keep_the_name_the_servers_and_the_token() {
    let (_folder, home) = new_home();
    copy_folder(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/online-v1"),
        &home.0,
    );
    let (contacts, notice) = home.contacts();
    assert_eq!((notice, contacts.servers.len()), (None, 1));
    let before = fs::read(home.0.join("online/tokens.ron")).unwrap();
    assert!(
        crate::online::connection::Keyring::tokens(
            &home,
            crate::online::protocol::CommunityId(-6_878_956_848_755_045_859),
            &contacts.name.unwrap()
        )
        .is_ok()
    );
    assert_eq!(
        fs::read(home.0.join("online/tokens.ron")).unwrap(),
        before,
        "no new token was needed"
    );
}

fn assert_opens_whole(fixture: &str) -> (TempDir, Home) {
    // A copy, since reading sets aside what it cannot read.
    let (folder, home) = new_home();
    copy_folder(
        &Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures")
            .join(fixture),
        &home.0,
    );
    assert!(home.0.join("settings.ron").exists());
    assert_eq!(home.settings().1, None);
    let (resume, notice) = home.resume();
    assert_eq!(notice, None);
    assert!(!home.open_replay(&resume.replay.unwrap()).unwrap().finished);
    for stored_replay in home.replays() {
        assert_eq!(home.open_replay(&stored_replay.id).err(), None);
    }

    let mut tables = files_in(&home.0.join("records"));
    tables.retain(|path| path.extension().is_some_and(|extension| extension == "ron"));
    assert!(!tables.is_empty());
    for path in tables {
        let fingerprint =
            u64::from_str_radix(path.file_stem().unwrap().to_str().unwrap(), 16).unwrap();
        let (table, notice) = home.table(fingerprint);
        assert!(notice.is_none() && table.games > 0, "{notice:?}");
        // If the same rules came to have another fingerprint, players would lose their records.
        for run in &table.best {
            assert_eq!(
                home.open_replay(&run.replay).unwrap().rules().fingerprint(),
                fingerprint
            );
        }
    }
    (folder, home)
}

#[test]
fn settings_that_are_damaged_under_a_running_game_are_written_again_whole() {
    let (_folder, home) = new_home();
    fs::create_dir_all(&home.0).unwrap();
    fs::write(home.0.join("settings.ron"), "(oops").unwrap();
    let after = Settings {
        patterns: true,
        ..quiet()
    };
    assert!(
        home.save_settings(&quiet(), &after).is_err(),
        "the player hears of the damage"
    );
    assert_eq!(home.settings(), (after, None));
}

#[test]
fn the_first_format_of_learning_progress_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("learning.ron"),
        include_str!("../../tests/fixtures/learning-v1.ron"),
    )
    .unwrap();
    let (progress, notice) = Home(folder.path().into()).progress();
    assert!(
        notice.is_none() && progress.was_offered && progress.solved.contains("lesson:first-line")
    );
    assert!(progress.fading.contains_key("opener:tki") && !progress.mistakes.is_empty());
    for puzzle in &progress.mistakes {
        let task = puzzle.task(&crate::data::Library::default()).unwrap();
        assert!(task.play(&task.keys).1);
    }
}

#[test]
fn the_frame_cap_follows_a_quick_screen_unless_it_is_set() {
    let folder = tempfile::tempdir().unwrap();
    let usual = Settings::default();
    assert_eq!(
        [None, Some(60), Some(144), Some(240)].map(|rate| usual.frame_cap_on(rate)),
        [120, 120, 144, 240]
    );
    let home = Home(folder.path().into());
    let set = Settings {
        frame_cap: Some(60),
        ..usual.clone()
    };
    home.save_settings(&usual, &set).unwrap();
    assert!(
        std::fs::read_to_string(folder.path().join("settings.ron"))
            .unwrap()
            .contains("frame_cap: 60,")
    );
    assert_eq!(home.settings().0.frame_cap_on(Some(240)), 60);
    home.save_settings(&set, &usual).unwrap();
    assert_eq!(home.settings().0.frame_cap, None);
}

#[test]
fn an_average_is_of_the_last_games_that_count_and_resets_are_kept() {
    let (_folder, home) = new_home();
    let sprint = rules("sprint");
    let ranking = sprint.ruleset().ranking;
    for (number, seconds) in (1..).zip([90, 50, 40, 3, 45, 55, 60]) {
        let run = Run {
            ms: seconds * 1000,
            reached_goal: seconds != 3,
            ..run(number, 0)
        };
        home.add_record(&sprint, &run, &[]).unwrap();
    }
    home.add_reset(&sprint).unwrap();
    let table = home.table(sprint.fingerprint()).0;
    assert_eq!(
        [5, 12].map(|count| table.average(ranking, count)),
        [Some(50_000), None]
    );
    assert_eq!((table.games, table.resets), (7, 1));
}

#[test]
fn an_opener_that_was_missed_comes_back_sooner_than_one_that_was_built() {
    let openers = crate::coach::learn::shipped_openers();
    let missed = openers[1].task_name();
    let mut progress = super::Progress::default();
    let mut dealt = Vec::new();
    for _ in 0..40 {
        let next = progress.next_opener(openers.iter()).unwrap().task_name();
        progress.note_drill(&next, next != missed);
        dealt.push(next);
    }
    let times = |name: &String| dealt.iter().filter(|own| *own == name).count();
    assert_eq!([&dealt[1], &dealt[3]], [&missed; 2]);
    assert!(
        dealt
            .iter()
            .all(|name| *name == missed || 2 * times(name) < times(&missed)),
        "{dealt:?}"
    );
    assert!(dealt.contains(&openers[4].task_name()));
}

#[test]
fn older_progress_is_written_back_whole_in_the_newest_version() {
    let (_folder, home) = new_home();
    let file = home.0.join("learning.ron");
    write_atomically(
        &file,
        include_bytes!("../../tests/fixtures/learning-v1.ron"),
    )
    .unwrap();
    let before = home.progress().0;
    home.change_progress(|progress| progress.note_drill("opener:mko", true))
        .unwrap();
    let after = home.progress().0;
    assert!(fs::read_to_string(file).unwrap().contains("version: 2"));
    assert_eq!(
        (after.solved, after.mistakes, after.sandbox),
        (before.solved, before.mistakes, before.sandbox)
    );
}
