use bevy::ecs::world::World;

use super::{Seat, advance, duel, winner};
use crate::{
    bot::Opponent,
    data::Library,
    replay::{Game, Replay, Track},
    rules::Ticks,
    sim::{Button, Edit, Input, Logged, Position, Setup, bare_world, tests::rules},
};

fn bot(level: &str) -> Opponent {
    Opponent::find(&Library::default(), level).unwrap()
}

fn tap(world: &mut World, seat: &Seat, tick: u32, button: Button) {
    seat.game.push(world, Ticks(tick), Input::Press(button));
    seat.game.push(world, Ticks(tick + 1), Input::Release(button));
}

/// The first seat clears four lines at tick 100 for 4 rows, and again at tick 1100 for 5.
fn one_sided(attack_percent: u32) -> (World, [Seat; 2]) {
    let (rules, mut world) = (rules("versus"), bare_world());
    let position = Position {
        board: Some(vec!["XXXXX.XXXX".into(); 9]),
        queue: rules.pieces_named("II").unwrap(),
        ..Position::default()
    };
    let seats = [
        Seat::new(Game::start(&mut world, &Setup { position, ..Setup::new(&rules, 1) }), None, attack_percent),
        Seat::new(Game::start(&mut world, &Setup::new(&rules, 1)), None, 100),
    ];
    for tick in [100, 1100] {
        tap(&mut world, &seats[0], tick - 10, Button::Clockwise);
        tap(&mut world, &seats[0], tick, Button::HardDrop);
    }
    (world, seats)
}

fn attacks_in(inputs: &[Logged]) -> Vec<u8> {
    let rows = |logged: &Logged| match logged.input {
        Input::Edit(Edit::Garbage { rows, .. }) => Some(rows),
        _ => None,
    };
    inputs.iter().filter_map(rows).collect()
}

#[test]
fn garbage_crosses_as_a_logged_input_and_rises_once_it_has_travelled() {
    let (mut world, mut seats) = one_sided(100);
    let rival = seats[1].game;
    advance(&mut world, &mut seats, Ticks(200), |_, _| {});
    let attack = Input::Edit(Edit::Garbage { rows: 4, wait: Ticks(283) });
    assert_eq!(rival.tape(&world).inputs, [Logged { tick: Ticks(150), input: attack }]);
    assert_eq!(rival.view(&world).incoming.rows(), 4);

    // The ruleset's 333 ms run from the clear.
    for (tick, risen) in [(432, 0), (440, 4)] {
        tap(&mut world, &seats[1], tick, Button::HardDrop);
        advance(&mut world, &mut seats, Ticks(tick + 2), |_, _| {});
        assert_eq!(rival.view(&world).board.garbage_rows, risen);
    }
    assert_eq!(Replay::solo(rival.track(&world, "")).verify(), Ok(()), "the log is enough without the attacker");
}

#[test]
fn a_handicap_scales_attacks_and_carries_the_fractions() {
    for (percent, expected) in [(100, vec![4_u8, 5]), (200, vec![8, 10]), (50, vec![2, 2]), (15, vec![1]), (0, vec![])]
    {
        let (mut world, mut seats) = one_sided(percent);
        advance(&mut world, &mut seats, Ticks(1500), |_, _| {});
        assert_eq!(attacks_in(&seats[1].game.tape(&world).inputs), expected, "{percent}%");
    }
}

#[test]
fn garbage_and_a_key_of_one_tick_are_logged_alike_whichever_comes_first() {
    let log = |is_key_early: bool| {
        let (mut world, mut seats) = one_sided(100);
        advance(&mut world, &mut seats, Ticks(if is_key_early { 90 } else { 120 }), |_, _| {});
        tap(&mut world, &seats[1], 150, Button::Left);
        advance(&mut world, &mut seats, Ticks(200), |_, _| {});
        seats[1].game.tape(&world).inputs.clone()
    };
    assert_eq!(log(true), log(false));
}

#[test]
fn how_time_is_sliced_does_not_change_a_match() {
    const END: u32 = 30_000;
    let rules = rules("versus");
    let played = |slice: u32| -> [Track; 2] {
        let mut world = bare_world();
        let mut seats = [1, 2].map(|seed| {
            let game = Game::start(&mut world, &Setup::new(&rules, seed));
            // Half the attack keeps both alive to the end.
            Seat::new(game, Some(bot("4").pilot(&rules, seed, false).unwrap()), 50)
        });
        for step in 1..=END.div_ceil(slice) {
            advance(&mut world, &mut seats, Ticks(END.min(step * slice)), |_, _| {});
        }
        seats.map(|seat| seat.game.track(&world, ""))
    };
    let whole = played(END);
    assert!(whole.iter().any(|track| !attacks_in(&track.inputs).is_empty()), "no garbage crossed");
    for slice in [7, 133] {
        for (sliced, whole) in played(slice).iter().zip(&whole) {
            assert_eq!(sliced.summary, whole.summary, "slices of {slice}");
            assert!(sliced.inputs == whole.inputs, "slices of {slice}");
        }
    }
}

#[test]
fn the_first_to_top_out_loses_and_topping_out_together_is_a_draw() {
    let rules = rules("versus");
    for (delays, expected) in [([0, 0], None), ([0, 1], Some(1)), ([1, 0], Some(0)), ([0, 5000], Some(1))] {
        let mut world = bare_world();
        let mut seats = delays.map(|delay: u32| {
            let seat = Seat::new(Game::start(&mut world, &Setup::new(&rules, 1)), None, 100);
            for piece in 0..30 {
                tap(&mut world, &seat, delay + 5 + 10 * piece, Button::HardDrop);
            }
            seat
        });
        advance(&mut world, &mut seats, Ticks(10_000), |_, _| {});
        assert_eq!(winner(&world, &seats), expected, "{delays:?}");
        seats[1].forfeit = Some("it left".into());
        assert_eq!(winner(&world, &seats), Some(0), "a forfeit is worse than any top-out");
    }
}

#[test]
fn a_duel_repeats_for_a_seed_and_its_replay_verifies() {
    let (rules, bots, mut world) = (rules("versus"), [bot("3"), bot("2")], bare_world());
    let [first, other, again] = [5, 6, 5].map(|seed| duel(&mut world, &rules, &bots, seed).unwrap());
    assert!(first.replay == again.replay && first.replay != other.replay);
    assert_eq!((first.winner, first.attack), (again.winner, again.attack));
    let replay = Replay::decode(&first.replay.encode().unwrap()).unwrap();
    assert!(replay == first.replay && !replay.is_solo());
    assert_eq!(replay.verify(), Ok(()));
    assert_eq!(replay.rounds[0][0].setup.seed, replay.rounds[0][1].setup.seed, "both get the same pieces");
}

#[test]
fn a_high_level_beats_a_low_one_from_either_seat() {
    let (rules, mut world) = (rules("versus"), bare_world());
    for (levels, stronger) in [(["4", "1"], 0), (["1", "4"], 1)] {
        for seed in 0..2 {
            let round = duel(&mut world, &rules, &levels.map(bot), seed).unwrap();
            assert_eq!((round.winner, round.forfeits), (Some(stronger), [None, None]), "seed {seed}");
        }
    }
}
