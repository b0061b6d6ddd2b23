use bevy::ecs::world::World;

use super::{Controller, Entrant, Handicap, Match, ProfileId, Targeting};
use crate::{
    coach::bot::{Opponent, duel},
    data::Library,
    game::{
        replay::{Game, Replay, Team},
        rules::{Rules, Ticks},
        sim::{
            Button, Edit, Input, Logged, Offer, Position, Setup, bare_world,
            tests::{rules, written_rules},
        },
    },
};

fn bot(level: &str) -> Opponent {
    Opponent::find(&Library::default(), level).unwrap()
}

/// A match in a world of its own.
struct Table {
    world: World,
    contest: Match,
}

impl Table {
    fn new(seats: Vec<(Entrant, Setup, Controller)>) -> Self {
        let mut world = bare_world();
        let first = seats[0].1.clone();
        let seat = |(entrant, setup, controller): (Entrant, Setup, Controller)| {
            let game = Game::start(&mut world, &setup);
            world.entity_mut(game.0).insert(controller);
            (entrant, game)
        };
        let contest = Match::new(&first, seats.into_iter().map(seat).collect());
        Self { world, contest }
    }

    fn of_people(seats: impl IntoIterator<Item = (Entrant, Setup)>) -> Self {
        Self::new(
            seats
                .into_iter()
                .map(|(entrant, setup)| (entrant, setup, Controller::Local(ProfileId::Solo)))
                .collect(),
        )
    }

    fn game(&self, seat: usize) -> Game {
        self.contest.seats()[seat].game
    }

    fn tap(&mut self, seat: usize, tick: u32, button: Button) {
        let game = self.game(seat);
        game.push(&mut self.world, Ticks(tick), Input::Press(button));
        game.push(&mut self.world, Ticks(tick + 1), Input::Release(button));
    }

    /// For a seat that began `with_quads`. Its quads send 4, 5 and 6 rows.
    fn quad(&mut self, seat: usize, tick: u32) {
        self.tap(seat, tick - 10, Button::Clockwise);
        self.tap(seat, tick, Button::HardDrop);
    }

    fn top_out(&mut self, seat: usize, from: u32) {
        for piece in 0..30 {
            self.tap(seat, from + 5 + 10 * piece, Button::HardDrop);
        }
    }

    fn play(&mut self, tick: u32) -> &mut Self {
        self.contest
            .advance(&mut self.world, Ticks(tick), |_, _| {});
        self
    }

    /// The attacks on each seat.
    fn attacks(&self) -> Vec<Vec<u8>> {
        self.contest
            .games()
            .map(|game| attacks_in(&game.input_log(&self.world).inputs))
            .collect()
    }

    /// The placings and the winners.
    fn result(&mut self) -> (Vec<u8>, Vec<usize>) {
        assert!(
            self.contest.enter_round(&self.world),
            "the round is not over"
        );
        let round = self.contest.rounds().last().unwrap();
        (
            round.placings.iter().map(|placing| placing.0).collect(),
            round.winners.clone(),
        )
    }
}

fn plain(rules: &Rules) -> (Entrant, Setup) {
    (Entrant::default(), Setup::new(rules, 1))
}

fn in_team(team: u8, (entrant, setup): (Entrant, Setup)) -> (Entrant, Setup) {
    (
        Entrant {
            team: Some(Team(team)),
            ..entrant
        },
        setup,
    )
}

fn with_quads(rules: &Rules, entrant: Entrant) -> (Entrant, Setup) {
    let board = Some(vec!["XXXXX.XXXX".into(); 13]);
    let position = Position {
        board,
        queue: rules.pieces_named("III").unwrap(),
        ..Position::default()
    };
    (
        entrant,
        Setup {
            position,
            ..Setup::new(rules, 1)
        },
    )
}

fn one_sided(attack_percent: u32) -> Table {
    let rules = rules("versus");
    let attacker = Entrant {
        handicap: Handicap { attack_percent },
        ..Entrant::default()
    };
    let mut table = Table::of_people([with_quads(&rules, attacker), plain(&rules)]);
    table.quad(0, 100);
    table.quad(0, 1100);
    table
}

fn attacks_in(inputs: &[Logged]) -> Vec<u8> {
    let rows = |logged: &Logged| match logged.input {
        Input::Edit(Edit::Offer(offer)) => Some(offer.rows),
        _ => None,
    };
    inputs.iter().filter_map(rows).collect()
}

#[test]
fn garbage_crosses_as_a_logged_input_and_rises_once_it_has_travelled() {
    let mut table = one_sided(100);
    let rival = table.play(200).game(1);
    let attack = Input::Edit(Edit::Offer(Offer {
        rows: 4,
        wait: Ticks(283),
        seen: 0,
    }));
    assert_eq!(
        rival.input_log(&table.world).inputs,
        [Logged {
            tick: Ticks(150),
            input: attack
        }]
    );
    assert_eq!(rival.view(&table.world).incoming.rows(), 4);

    // The ruleset's 333 ms run from the clear.
    for (tick, risen) in [(432, 0), (440, 4)] {
        table.tap(1, tick, Button::HardDrop);
        assert_eq!(
            rival.view(&table.play(tick + 2).world).board.garbage_rows,
            risen
        );
    }
    assert_eq!(
        Replay::solo(rival.track(&table.world, "")).verify(),
        Ok(()),
        "the log is enough without the attacker"
    );
}

#[test]
fn attacks_that_cross_cancel_as_if_the_first_had_come_at_once() {
    let rules = rules("versus");
    // Seat 0 sends 4 and then 5, and seat 1 sends 4: at once, within the link, or after it.
    for answer in [100, 101, 130, 149, 150, 151, 300] {
        let mut table = Table::of_people([(); 2].map(|()| with_quads(&rules, Entrant::default())));
        for (seat, tick) in [(0, 100), (0, 120), (1, answer)] {
            table.quad(seat, tick);
        }
        table.play(400);
        let incoming = [0, 1].map(|seat| table.game(seat).view(&table.world).incoming.rows());
        assert_eq!(incoming, [0, 5], "an answer at {answer}");
    }
}

#[test]
fn a_knock_out_raises_the_attacks_of_whoever_attacked_last() {
    let rules =
        written_rules(r#"(extends: "versus", garbage: (attack: (knock_out_percent: [0, 100])))"#);
    for (tops_out, second_attack) in [(false, 5), (true, 10)] {
        let mut table = Table::of_people([
            with_quads(&rules, Entrant::default()),
            plain(&rules),
            plain(&rules),
        ]);
        table.quad(0, 100);
        if tops_out {
            table.top_out(1, 200);
        }
        table.quad(0, 1100);
        assert_eq!(
            table.play(1200).attacks(),
            [vec![], vec![4], vec![second_attack]]
        );
    }
}

#[test]
fn a_handicap_scales_attacks_and_carries_the_fractions() {
    for (percent, expected) in [
        (100, vec![4_u8, 5]),
        (200, vec![8, 10]),
        (50, vec![2, 2]),
        (15, vec![1]),
        (0, vec![]),
    ] {
        assert_eq!(
            one_sided(percent).play(1500).attacks()[1],
            expected,
            "{percent}%"
        );
    }
}

#[test]
fn garbage_and_a_key_of_one_tick_are_logged_alike_whichever_comes_first() {
    let log = |is_key_early: bool| {
        let mut table = one_sided(100);
        table
            .play(if is_key_early { 90 } else { 120 })
            .tap(1, 150, Button::Left);
        table
            .play(200)
            .game(1)
            .input_log(&table.world)
            .inputs
            .clone()
    };
    assert_eq!(log(true), log(false));
}

#[test]
fn attacks_go_round_the_opponents_and_pass_over_allies_and_those_who_are_out() {
    let rules = rules("versus");
    let attacker = in_team(0, with_quads(&rules, Entrant::default()));
    let mut table = Table::of_people([
        plain(&rules),
        attacker,
        in_team(0, plain(&rules)),
        plain(&rules),
        plain(&rules),
    ]);
    table.top_out(3, 0);
    for tick in [500, 600, 700] {
        table.quad(1, tick);
    }
    assert_eq!(
        table.play(1000).attacks(),
        [vec![5], vec![], vec![], vec![], vec![4, 6]]
    );
    assert_eq!(
        table.contest.seats()[3].placing.map(|placing| placing.0),
        Some(4)
    );
    assert!(
        !table.contest.is_round_over(),
        "the first one out does not end the round"
    );
}

#[test]
fn each_way_of_targeting_finds_its_seat() {
    let rules = rules("versus");
    let targets = |targeting: Targeting| {
        let attacker = |targeting: Targeting| {
            with_quads(
                &rules,
                Entrant {
                    targeting,
                    ..Entrant::default()
                },
            )
        };
        // Seat 2 sends most, all to the highest stack, which is seat 3's. Seat 4 attacks seat 0.
        let mut seats = [
            attacker(targeting),
            plain(&rules),
            attacker(Targeting::Weakest),
            attacker(Targeting::InTurn),
            attacker(Targeting::InTurn),
        ];
        seats[3].1.position.board = Some(vec!["XXXXX.XXXX".into(); 15]);
        let mut table = Table::of_people(seats);
        table.tap(3, 10, Button::HardDrop);
        for (seat, tick) in [(2, 100), (2, 200), (4, 300), (0, 500), (0, 600)] {
            table.quad(seat, tick);
        }
        let before = table.play(450).attacks();
        let after = table.play(700).attacks();
        (0..5)
            .filter(|&seat| after[seat] != before[seat])
            .collect::<Vec<_>>()
    };
    let found = [
        Targeting::InTurn,
        Targeting::Payback,
        Targeting::Weakest,
        Targeting::Leader,
    ]
    .map(targets);
    assert_eq!(found, [[1], [4], [3], [2]]);
}

fn of_bots(seats: u64, level: &str) -> Table {
    let rules = rules("versus");
    let seat = |seed: u64| {
        let entrant = Entrant {
            team: (seed < 2).then_some(Team(0)),
            targeting: Targeting::ALL[seed as usize % Targeting::ALL.len()],
            ..Entrant::default()
        };
        let pilot = bot(level).pilot(&rules, seed, false).unwrap();
        (
            entrant,
            Setup::new(&rules, seed),
            Controller::Bot(Box::new(pilot)),
        )
    };
    Table::new((0..seats).map(seat).collect())
}

#[test]
fn how_time_is_sliced_does_not_change_a_match() {
    const END: u32 = 30_000;
    let played = |slice: u32| {
        let mut table = of_bots(5, "4");
        (1..=END.div_ceil(slice)).for_each(|step| _ = table.play(END.min(step * slice)));
        table
            .contest
            .games()
            .map(|game| game.track(&table.world, ""))
            .collect::<Vec<_>>()
    };
    let whole = played(END);
    assert!(
        whole
            .iter()
            .filter(|track| !attacks_in(&track.inputs).is_empty())
            .count()
            > 2,
        "little garbage crossed"
    );
    assert!(played(7) == whole && played(133) == whole);
}

#[test]
fn sixteen_seats_play_to_one_winner_and_the_replay_verifies() {
    let mut table = of_bots(16, "1");
    let (placings, winners) = table.play(u32::MAX).result();
    assert!(
        placings[0] == placings[1] && !winners.is_empty(),
        "{placings:?}"
    );
    assert_eq!(placings.iter().max(), Some(&15), "{placings:?}");
    let replay = Replay {
        date: 0,
        finished: true,
        practice: false,
        rounds: vec![table.contest.rounds()[0].tracks.clone()],
    };
    let read = Replay::decode(&replay.encode().unwrap()).unwrap();
    assert!(read == replay);
    assert_eq!(read.verify(), Ok(()));
}

#[test]
fn the_later_a_side_tops_out_the_better_it_is_placed() {
    let rules = rules("versus");
    let cases: [(&[u32], &[u8], &[usize]); 5] = [
        (&[0, 0], &[1, 1], &[]),
        (&[0, 1], &[2, 1], &[1]),
        (&[1, 0], &[1, 2], &[0]),
        (&[0, 5000], &[2, 1], &[1]),
        (&[2000, 0, 5000, 0], &[2, 3, 1, 3], &[2]),
    ];
    for (delays, placings, winners) in cases {
        let mut table = Table::of_people(delays.iter().map(|_| plain(&rules)));
        for (seat, &delay) in delays.iter().enumerate() {
            table.top_out(seat, delay);
        }
        assert_eq!(
            table.play(10_000).result(),
            (placings.into(), winners.into()),
            "{delays:?}"
        );
    }
}

#[test]
fn a_team_is_in_while_any_of_it_is_and_wins_together() {
    let rules = rules("versus");
    let mut table = Table::of_people([0, 1, 0, 1].map(|team| in_team(team, plain(&rules))));
    for (seat, from) in [(0, 0), (1, 1000), (3, 2000)] {
        table.top_out(seat, from);
    }
    assert!(
        table
            .play(1900)
            .contest
            .seats()
            .iter()
            .all(|seat| seat.placing.is_none())
    );
    assert_eq!(table.play(9000).result(), (vec![1, 2, 1, 2], vec![0, 2]));
    assert_eq!(
        (
            table.contest.score.wins(0),
            table.contest.score.wins(1),
            table.contest.score.is_decided()
        ),
        (1, 0, true)
    );
}

#[test]
fn survivors_are_placed_by_the_ranking_and_else_by_their_attack() {
    for (ranking, expected) in [
        ("Unranked", [3, 1, 2]),
        ("Lines", [3, 2, 1]),
        ("Least(Pieces)", [1, 3, 2]),
    ] {
        let rules = written_rules(&format!(
            "(extends: \"versus\", goal: Seconds(2), ranking: {ranking})"
        ));
        let mut seats = [
            plain(&rules),
            with_quads(&rules, Entrant::default()),
            with_quads(&rules, Entrant::default()),
        ];
        seats[2].1.position.lines = 20;
        let mut table = Table::of_people(seats);
        for (seat, tick) in [(1, 100), (1, 200), (2, 100)] {
            table.quad(seat, tick);
        }
        assert_eq!(table.play(9000).result().0, expected, "{ranking}");
    }
}

#[test]
fn the_first_to_a_goal_wins_at_once() {
    let rules = written_rules("(extends: \"versus\", goal: Lines(4))");
    let mut table = Table::of_people([
        plain(&rules),
        with_quads(&rules, Entrant::default()),
        plain(&rules),
    ]);
    table.quad(1, 100);
    assert_eq!(table.play(200).result(), (vec![2, 1, 2], vec![1]));
}

#[test]
fn a_duel_repeats_for_a_seed_and_its_replay_verifies() {
    let rules = rules("versus");
    let bots = [bot("3"), bot("2")];
    let mut world = bare_world();
    let [first, other, again] =
        [5, 6, 5].map(|seed| duel(&mut world, &rules, &bots, seed).unwrap());
    assert!(first.replay() == again.replay() && first.replay() != other.replay());
    assert_eq!(
        (&first.round.winners, &first.round.stats),
        (&again.round.winners, &again.round.stats)
    );
    let replay = Replay::decode(&first.replay().encode().unwrap()).unwrap();
    assert!(replay == first.replay() && !replay.is_solo());
    assert_eq!(replay.verify(), Ok(()));
    assert_eq!(
        replay.rounds[0][0].setup.seed, replay.rounds[0][1].setup.seed,
        "both get the same pieces"
    );
}

#[test]
fn a_high_level_beats_a_low_one_from_either_seat() {
    let rules = rules("versus");
    let mut world = bare_world();
    for (levels, stronger) in [(["4", "1"], 0), (["1", "4"], 1)] {
        for seed in 0..2 {
            let duel = duel(&mut world, &rules, &levels.map(bot), seed).unwrap();
            assert_eq!(
                (&duel.round.winners, &duel.forfeits),
                (&vec![stronger], &vec![None, None]),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_duel_that_nobody_can_lose_ends_at_the_cap_and_its_replay_can_be_read() {
    let rules = written_rules(
        r######"(
            extends: "versus", well: (width: 5, height: 5), spins: None, top_out: (forgiven: true),
            rotation: (pieces: [(name: "Q", shape: Drawn(["#####", "#####", "#####", "#####", "#####"]))]),
            curve: (gravity: (unit: MsPerRow, form: Constant(0)), lock: (unit: Ms, form: Constant(0))),
        )"######,
    );
    let duel = duel(&mut bare_world(), &rules, &[bot("2"), bot("4")], 1).unwrap();
    assert!((5000..5100).contains(&duel.round.tracks[0].summary.pieces));
    assert_eq!(
        Replay::decode(&duel.replay().encode().unwrap())
            .unwrap()
            .verify(),
        Ok(())
    );
}

#[test]
fn a_replay_marks_who_won_when_the_other_gave_up_and_how_long_the_round_took() {
    let versus = rules("versus");
    let mut referee = super::Referee::new(
        vec![plain(&versus), plain(&versus)],
        super::Cap {
            seconds: 600,
            pieces: 1000,
        },
    );
    for (seat, tick) in [(0, 3400), (1, 9000)] {
        referee.log(seat, &[], Ticks(tick)).unwrap();
        referee.play(seat);
    }
    referee.forfeit(0, "gave up".into());
    let replay = Replay {
        date: 0,
        finished: true,
        practice: false,
        rounds: vec![referee.round().tracks],
    };
    let replay = Replay::decode(&replay.encode().unwrap()).unwrap();
    assert_eq!(replay.winners(0), [1]);
    assert_eq!(crate::ReplayInfo::of(&replay).seconds, 9.0);
}
