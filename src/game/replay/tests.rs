use std::{collections::BTreeSet, fs, path::Path, sync::Arc};

use bevy::ecs::world::World;

use super::{
    Game, GameBundle, InputLog, Replay, Summary, Team, Track, Undo, Unopened, body::Writer,
    header::Header, is_edited,
};
use crate::{
    coach::bot::Player,
    data::{Folder, Library},
    game::{
        grid::PieceId,
        rules::Ticks,
        sim::{
            Button, Edit, Ending, Field, Handling, Input, Logged, Offer, Position, RulesRevision,
            Setup, bare_world, tests::rules,
        },
    },
    lab::Trial,
};

fn played(name: &str, pieces: u32) -> Track {
    let player: Player = Library::default().load(Folder::Players, "expert").unwrap();
    let mut world = bare_world();
    Trial::new(Setup::new(&rules(name), 7), &player, pieces)
        .play(&mut world, 7)
        .track(&world, "expert")
}

fn loaded(track: &Track) -> (World, Game) {
    let mut world = bare_world();
    let game = Game::load(&mut world, track);
    (world, game)
}

/// The state at `tick`, reached with no seeking.
fn state_at(track: &Track, tick: Ticks) -> Field {
    let (mut world, game) = loaded(track);
    game.advance(&mut world, tick);
    game.view(&world).snapshot()
}

fn assert_round_trip(replay: &Replay) {
    let read = Replay::decode(&replay.encode().unwrap()).unwrap();
    let name = replay.rules().name();
    assert!(read == *replay, "{name} comes back changed");
    assert_eq!(read.verify(), Ok(()), "{name}");
}

#[track_caller]
fn assert_refused(file: &[u8], reason: &str) {
    let why = Replay::decode(file)
        .and_then(|replay| replay.verify())
        .unwrap_err()
        .to_string();
    assert!(why.contains(reason), "{why}");
}

/// A file with a right checksum round any body.
fn sealed(version: u16, body: &[u8]) -> Vec<u8> {
    let packed = miniz_oxide::deflate::compress_to_vec(body, 1);
    let mut file = b"CHAGOK".to_vec();
    file.extend(version.to_le_bytes());
    file.extend((packed.len() as u32).to_le_bytes());
    file.extend(packed);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

fn short_game() -> Vec<u8> {
    Replay::solo(played("modern", 10)).encode().unwrap()
}

fn body_of(file: &[u8]) -> Vec<u8> {
    miniz_oxide::inflate::decompress_to_vec(&file[12..file.len() - 4]).unwrap()
}

#[test]
fn a_game_of_every_shipped_ruleset_comes_back_the_same() {
    for name in Library::default().list(Folder::Rules).keys() {
        let track = played(name, 30);
        assert!(
            track.summary.pieces > 5
                || track.summary.ending == Some(crate::game::sim::Ending::Failed),
            "{name}"
        );
        assert_round_trip(&Replay {
            date: 1_800_000_000,
            ..Replay::solo(track)
        });
    }
}

#[test]
fn a_position_and_every_kind_of_input_come_back_the_same() {
    let modern = rules("modern");
    let mut world = bare_world();
    let position = Position {
        board: Some(vec!["TTT.XXXXXX".into()]),
        held: Some(PieceId(1)),
        queue: vec![PieceId(2), PieceId(0)],
        lines: 9,
        ..Position::default()
    };
    let game = Game::start(
        &mut world,
        &Setup {
            position,
            level: 4,
            ..Setup::new(&modern, u64::MAX)
        },
    );
    let edits = [
        Edit::Garbage {
            rows: 2,
            wait: Ticks(5),
        },
        Edit::Retune(rules("master").speeds().curve.clone()),
        Edit::Handling(Handling {
            arr_ms: 0,
            ..Handling::default()
        }),
        Edit::Paint {
            cell: (0, 3),
            filled: true,
        },
        Edit::NextPiece(PieceId(3)),
        Edit::Level(12),
        Edit::Offer(Offer {
            rows: 3,
            wait: Ticks(283),
            seen: 70_000,
        }),
    ];
    let keys = Button::ALL.into_iter().flat_map(|button| {
        [
            Input::Press(button),
            Input::Release(button),
            Input::Held(button),
            Input::Release(button),
        ]
    });
    for (step, input) in (1_u32..).zip(
        keys.chain(edits.map(Input::Edit))
            .chain([Input::HeldFor(Button::Right, Ticks(300))]),
    ) {
        game.push(&mut world, Ticks(step * step), input);
    }
    game.advance(&mut world, Ticks(3000));
    let track = game.track(&world, "사람");
    assert_eq!(track.inputs.len(), 4 * Button::ALL.len() + 8);
    assert_round_trip(&Replay {
        practice: true,
        ..Replay::solo(track)
    });
}

#[test]
fn a_sprint_takes_under_ten_kilobytes() {
    let replay = Replay::solo(played("sprint", 400));
    assert_eq!(
        (replay.finished, replay.first().summary.ending),
        (true, Some(Ending::Goal))
    );
    assert!(replay.encode().unwrap().len() < 10_000);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let file = short_game();
    for length in 0..file.len() {
        assert_refused(
            &file[..length],
            if length < 6 {
                "not a Chagok replay"
            } else {
                "cut short"
            },
        );
    }
}

#[test]
fn a_file_altered_anywhere_is_refused() {
    let file = short_game();
    for at in 0..file.len() {
        let mut altered = file.clone();
        altered[at] ^= 1 << (at % 8);
        assert!(Replay::decode(&altered).is_err(), "byte {at}");
    }
    assert_refused(&[file, vec![0]].concat(), "checksum");
}

#[test]
fn a_right_checksum_does_not_excuse_a_wrong_body() {
    let body = body_of(&short_game());
    assert_eq!(Replay::decode(&sealed(1, &body)).unwrap().verify(), Ok(()));
    let all_but_a_tag = &body[..body.len() - 1];
    let half = &body[..body.len() / 2];
    let no_such_button = [all_but_a_tag, &[0x3f_u8][..]].concat();
    let one_input_more = [&body[..], &[0_u8, 0][..]].concat();
    for wrong in [
        all_but_a_tag,
        half,
        &no_such_button[..],
        &one_input_more[..],
        &[0xff_u8; 9][..],
    ] {
        assert_refused(&sealed(1, wrong), "damaged");
    }
}

#[test]
fn an_oversized_file_is_refused_packed_or_not() {
    assert_refused(&sealed(1, &vec![0; (16 << 20) + 1]), "more than 16 MB");
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(17 << 20).unwrap();
    assert!(
        Replay::read(file.path())
            .unwrap_err()
            .summary()
            .contains("larger than the limit")
    );
}

#[test]
fn a_newer_format_is_refused_and_known_for_what_it_is() {
    let body = body_of(&short_game());
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_refused(&sealed(200, &body), "format 200");
    for (version, why) in [
        (1, None),
        (2, None),
        (3, None),
        (200, Some(Unopened::Newer(200))),
    ] {
        fs::write(file.path(), sealed(version, &body)).unwrap();
        assert_eq!(Replay::why_unopened(file.path()), why);
    }
}

fn version_of(replay: &Replay) -> u8 {
    assert!(Replay::decode(&replay.encode().unwrap()).unwrap() == *replay);
    replay.encode().unwrap()[6]
}

#[test]
fn every_kind_of_replay_is_written_in_the_newest_version_and_read_back() {
    let track = played("versus", 3);
    let of = |rounds: Vec<Vec<Track>>| Replay {
        rounds,
        ..Replay::solo(track.clone())
    };
    let seats = |count: usize| vec![track.clone(); count];
    assert_eq!(
        [1, 2, 16, 100].map(|count| version_of(&of(vec![seats(count)]))),
        [6; 4]
    );
    assert!(of(vec![seats(101)]).encode().is_err());
    assert_eq!(version_of(&of(vec![seats(2), seats(2)])), 6);
    assert_eq!(
        version_of(&of(vec![vec![
            Track {
                team: Some(Team(1)),
                ..track.clone()
            };
            2
        ]])),
        6
    );

    let other_rules = of(vec![seats(2), vec![played("classic", 3); 2], seats(2)]);
    let read = Replay::decode(&other_rules.encode().unwrap()).unwrap();
    assert_eq!(
        (other_rules.encode().unwrap()[6], read.verify()),
        (6, Ok(()))
    );

    let attack = Logged {
        tick: Ticks::ONE,
        input: Input::Edit(Edit::Garbage {
            rows: 200,
            wait: Ticks(283),
        }),
    };
    let attacked = |times: usize| {
        of(vec![vec![Track {
            inputs: vec![attack.clone(); times],
            ..track.clone()
        }]])
    };
    assert_eq!(
        [100, 100_000].map(|times| version_of(&attacked(times))),
        [6; 2]
    );
}

#[test]
fn years_of_play_are_neither_written_nor_played() {
    let mut track = played("classic", 3);
    track.summary.ticks = track.setup.rules.rate().tick_at(2 * 365 * 24 * 3600);
    let replay = Replay::solo(track);
    assert!(
        replay
            .encode()
            .unwrap_err()
            .to_string()
            .contains("24 hours")
    );
    let file = replay.encode_unchecked(&Header::of(&replay)).unwrap();
    assert!(
        Replay::decode(&file)
            .unwrap_err()
            .to_string()
            .contains("24 hours")
    );
}

#[test]
fn too_many_curve_changes_are_neither_written_nor_read() {
    let mut track = played("modern", 3);
    let retune = Logged {
        tick: Ticks::ONE,
        input: Input::Edit(Edit::Retune(track.setup.rules.speeds().curve.clone())),
    };
    track.inputs = vec![retune.clone(); 501];
    let replay = Replay::solo(track);
    assert!(
        replay
            .encode()
            .unwrap_err()
            .to_string()
            .contains("curve changes")
    );
    let mut header = Writer::default();
    let mut one = Writer::default();
    header.document(&Header::of(&replay)).unwrap();
    one.inputs(&[retune]).unwrap();
    assert_refused(
        &sealed(1, &[header.bytes, one.bytes.repeat(501)].concat()),
        "curve changes",
    );
}

#[test]
fn a_replay_that_lies_is_refused() {
    let honest = played("zen", 20);
    let assert_caught = |reason: &str, lie: fn(&mut Track)| {
        let mut track = honest.clone();
        lie(&mut track);
        assert_refused(&Replay::solo(track).encode().unwrap(), reason);
    };
    assert_caught("does not play out", |track| track.summary.score += 1);
    assert_caught("does not play out", |track| track.summary.lines += 1);
    assert_caught("does not play out", |track| track.summary.pieces += 1);
    assert_caught("does not play out", |track| track.summary.level += 1);
    assert_caught("does not play out", |track| track.summary.board ^= 1);
    assert_caught("does not play out", |track| {
        track.summary.ending = Some(Ending::Goal)
    });
    assert_caught("does not play out", |track| {
        track.summary.ticks = Ticks(23 * 3_600_000)
    });
    assert_caught("does not play out", |track| track.setup.seed += 1);
    assert_caught("does not play out", |track| track.inputs.truncate(10));
    assert_caught("inputs cannot be read", |track| {
        track.summary.ticks = Ticks::ONE
    });
    assert_caught("piece", |track| {
        track.setup.position.queue = vec![PieceId(200)]
    });
    assert_caught("board", |track| {
        track.setup.position.board = Some(vec!["X".into()])
    });
    assert_caught("das_ms", |track| track.setup.handling.das_ms = u16::MAX);
    let unfinished = Replay {
        finished: true,
        ..Replay::solo(honest)
    };
    assert_refused(
        &unfinished
            .encode_unchecked(&Header::of(&unfinished))
            .unwrap(),
        "does not agree",
    );
}

#[test]
fn seeking_in_any_order_gives_the_state_of_plain_play() {
    for (name, pieces) in [("modern", 150), ("classic", 40)] {
        let track = played(name, pieces);
        let end = track.summary.ticks;
        let keyframe = track.setup.rules.rate().tick_at(10);
        assert!(
            end > keyframe + keyframe,
            "{name} is too short to have keyframes"
        );
        let (mut world, game) = loaded(&track);
        let parts = [50, 3, 99, 98, 0, 71, 71, 20].map(|percent: u32| Ticks(end.0 * percent / 100));
        for tick in parts.into_iter().chain([
            keyframe,
            keyframe - Ticks::ONE,
            end,
            keyframe + Ticks::ONE,
            end,
        ]) {
            game.seek(&mut world, tick);
            assert!(
                game.view(&world).snapshot() == state_at(&track, tick),
                "{name} at {tick:?}"
            );
            assert!(
                game.view(&world).outbox.cues.is_empty(),
                "seeking is silent"
            );
        }
        assert_eq!(game.track(&world, "expert").summary, track.summary);
        assert_eq!(
            game.input_log(&world).marks.len(),
            track.summary.pieces as usize
        );
    }
}

#[test]
fn undo_goes_back_a_piece_at_a_time_and_redo_comes_forward() {
    let track = played("zen", 45);
    let (mut world, game) = loaded(&track);
    let mut undo = Undo::default();
    game.seek(&mut world, track.summary.ticks);
    let starts: Vec<Ticks> = (0..)
        .map_while(|pieces| game.input_log(&world).start_of(pieces))
        .collect();
    assert!(!undo.redo(&mut world, game));
    for &tick in starts.iter().rev().skip(1) {
        assert!(undo.undo(&mut world, game));
        assert!(
            game.view(&world).snapshot() == state_at(&track, tick),
            "back to {tick:?}"
        );
    }
    assert!(!undo.undo(&mut world, game));
    assert!(game.input_log(&world).inputs.is_empty());
    for &tick in &starts[1..] {
        assert!(undo.redo(&mut world, game));
        assert!(
            game.view(&world).snapshot() == state_at(&track, tick),
            "on to {tick:?}"
        );
    }
    assert!(!undo.redo(&mut world, game));
    assert_round_trip(&Replay::solo(game.track(&world, "")));
}

#[test]
fn play_after_an_undo_replaces_what_was_undone() {
    let track = played("zen", 8);
    let (mut world, game) = loaded(&track);
    let mut undo = Undo::default();
    game.seek(&mut world, track.summary.ticks);
    assert!(undo.undo(&mut world, game) && undo.undo(&mut world, game));
    game.push(&mut world, Ticks::ZERO, Input::Release(Button::HardDrop));
    game.push(&mut world, Ticks::ZERO, Input::Press(Button::HardDrop));
    game.advance(&mut world, track.summary.ticks);
    undo.forget();
    assert!(!undo.redo(&mut world, game));
    assert_eq!(game.view(&world).score.pieces, track.summary.pieces - 1);
    assert_round_trip(&Replay::solo(game.track(&world, "")));
}

#[test]
fn a_game_taken_over_on_another_curve_keeps_its_past_and_verifies() {
    let track = played("modern", 40);
    let (mut world, game) = loaded(&track);
    let moment = Ticks(track.summary.ticks.0 / 2);
    game.seek(&mut world, track.summary.ticks);
    game.seek(&mut world, moment);
    game.cut(&mut world);
    let mut curve = track.setup.rules.ruleset().curve.clone();
    curve.gravity.cap = Some(2.0);
    game.push(
        &mut world,
        Ticks::ZERO,
        Input::Edit(Edit::Retune(Arc::new(curve))),
    );
    game.advance(&mut world, moment + Ticks(120_000));

    let taken = game.track(&world, "");
    assert!(
        taken.summary.ending.is_some(),
        "left alone at that speed, the game soon ends"
    );
    assert!(is_edited(&taken.inputs) && !is_edited(&track.inputs));
    assert!(state_at(&taken, moment) == state_at(&track, moment));
    assert_round_trip(&Replay {
        practice: true,
        ..Replay::solo(taken)
    });

    game.seek(&mut world, moment);
    assert_eq!(
        game.view(&world).active_rules.speed,
        track.setup.rules.speeds().at(game.view(&world).score.level)
    );
    assert_eq!(
        Summary::of(&game.view(&world)),
        Summary::of(&state_at(&track, moment).view())
    );
}

#[test]
fn the_committed_replays_verify_and_cover_every_shipped_ruleset() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/replays");
    let mut covered = BTreeSet::new();
    for entry in fs::read_dir(folder).unwrap() {
        let replay =
            Replay::read_verified(&entry.unwrap().path()).unwrap_or_else(|error| panic!("{error}"));
        covered.insert(replay.rules().name().to_string());
    }
    for name in Library::default().list(Folder::Rules).keys() {
        assert!(
            covered.contains(name),
            "run `chagok autoplay {name} --save tests/fixtures/replays/{name}.chagok`"
        );
    }
}

#[test]
fn a_track_put_together_later_is_the_same_whatever_has_been_done_to_the_tape() {
    let mut world = bare_world();
    let game = Game::start(&mut world, &Setup::new(&rules("zen"), 1));
    let tap = |world: &mut World, button: Button, times: u32| {
        for input in (0..times).flat_map(|_| [Input::Press(button), Input::Release(button)]) {
            game.push(world, Ticks::ZERO, input);
            game.advance(world, game.now(world) + Ticks(5));
        }
        let field = game.view(world).snapshot();
        let later = world
            .get_mut::<InputLog>(game.0)
            .unwrap()
            .track_later(&field.view());
        assert!(later() == game.track(world, ""));
    };
    tap(&mut world, Button::Left, 400);
    game.seek(&mut world, Ticks(1500));
    tap(&mut world, Button::Right, 200);
    game.push(&mut world, Ticks::ZERO, Input::Edit(Edit::Level(2)));
    assert!(game.input_log(&world).is_edited);
    game.seek(&mut world, Ticks(700));
    game.cut(&mut world);
    tap(&mut world, Button::Clockwise, 300);
    assert!(!game.input_log(&world).is_edited);
}

#[test]
fn an_old_game_goes_on_with_the_bug_fixes_that_leave_its_past_as_it_was() {
    let [mut early, finished] = [30, 500].map(|pieces| played("marathon", pieces));
    assert_eq!(
        (finished.summary.level, finished.summary.ending),
        (15, Some(Ending::Goal))
    );
    early.setup.revision = RulesRevision::First;
    assert_eq!(
        GameBundle::to_play_on(&early, early.summary.ticks)
            .input_log
            .setup
            .revision,
        RulesRevision::LATEST
    );

    let mut old = finished;
    old.setup.revision = RulesRevision::First;
    old.summary.level = 16;
    assert_round_trip(&Replay::solo(old.clone()));
    assert_eq!(
        GameBundle::to_play_on(&old, old.summary.ticks)
            .field
            .score
            .level,
        16
    );
}
