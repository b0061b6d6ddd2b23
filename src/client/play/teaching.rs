//! The finesse coach, its drill, and hints.

use std::time::Duration;

use bevy::prelude::*;

use super::{Beat, FieldEvents, Fields, Mode, Session, undo::travel};
use crate::{
    bot::{Choice, Coach, FinesseFault, Searcher, Situation, Strategy},
    client::{
        base::{Frame, Jobs},
        files::Prefs,
    },
};

const HINT_NODES: u32 = 6000;
/// The keys stay over the first game until this many pieces are down.
const FIRST_PIECES: u32 = 3;

#[derive(Default)]
pub(in crate::client) struct Coaching {
    /// The last fault, and when it was made.
    pub fault: Option<(FinesseFault, Duration)>,
    /// A placement to show for the piece in hand.
    pub hint: Option<Choice>,
    /// Faulty pieces that a drill has taken back.
    pub repeats: u32,
}

pub(super) fn teach(
    mut happened: MessageReader<FieldEvents>,
    session: Option<ResMut<Session>>,
    fields: Fields,
    mut prefs: ResMut<Prefs>,
    frame: Res<Frame>,
    mut coach: Local<Coach>,
    mut commands: Commands,
) {
    let Some(mut session) = session.filter(|session| session.is_solo()) else { return happened.clear() };
    let (game, drills) = (session.game(), session.plan.mode == Mode::Drill);
    let Some(field) = fields.get(game) else { return };
    for lock in happened.read().filter(|happened| happened.game == game).flat_map(|happened| &happened.locks) {
        session.undo.forget();
        session.coaching.hint = None;
        if !prefs.has_played && lock.outcome.pieces >= FIRST_PIECES {
            prefs.has_played = true;
        }
        let Some(fault) =
            (prefs.coach || drills).then(|| coach.judge(field.active_rules, field.timing, lock)).flatten()
        else {
            session.coaching.fault = None;
            continue;
        };
        session.coaching.fault = Some((fault, frame.now));
        commands.write_message(Beat::Fault);
        if drills && session.verdict.is_none() && lock.outcome.pieces == field.score.pieces {
            let again = Choice { hold: false, kind: lock.dealt.kind, place: lock.place, worth: 0 };
            session.coaching.repeats += 1;
            commands.queue(move |world: &mut World| {
                travel(world, true);
                world.resource_mut::<Session>().coaching.hint = Some(again);
            });
        }
    }
}

pub(super) fn ask_for_hint(world: &mut World) {
    let game = world.resource::<Session>().game();
    let field = game.view(world);
    let Some(situation) = Situation::of(&field) else { return };
    let grid = situation.grid;
    let think = move || {
        Searcher::new(Strategy::advice(situation.active_rules.ruleset(), HINT_NODES), 0)
            .rank(&situation)
            .first()
            .copied()
    };
    world.resource::<Jobs>().spawn(think, move |world, choice| {
        let is_current = world
            .get_resource::<Session>()
            .is_some_and(|session| session.game() == game && *game.view(world).board.grid() == grid);
        if is_current {
            world.resource_mut::<Session>().coaching.hint = choice;
        }
    });
}
