//! Brings a designer's saved files into the running game.

use bevy::prelude::*;

use super::{Plan, Session};
use crate::{
    client::{
        base::Notices,
        files::{Catalog, FilesChanged, Watched},
    },
    data::Folder,
    replay::MAX_RETUNES,
    rules::Ticks,
    sim::{Edit, Input},
};

pub(super) fn watch_files(world: &World, plan: &Plan) {
    let (Some(source), library) = (&plan.source, &world.resource::<Catalog>().library) else { return };
    let trees = [Some((Folder::Rules, &source.rules)), source.curve.as_ref().map(|curve| (Folder::Curves, curve))];
    let files = trees
        .into_iter()
        .flatten()
        .filter_map(|(folder, name)| library.tree(folder, name).ok())
        .flat_map(|tree| tree.files());
    world.resource::<Watched>().add(files);
}

pub(super) fn reload_rules(mut changed: MessageReader<FilesChanged>, mut commands: Commands) {
    if changed.read().count() > 0 {
        commands.queue(|world: &mut World| {
            world.try_resource_scope(|world, mut session: Mut<Session>| reload(world, &mut session));
        });
    }
}

fn reload(world: &mut World, session: &mut Session) {
    let Some(read) = session.plan.source.as_ref().map(|source| source.load(&world.resource::<Catalog>().library))
    else {
        return;
    };
    session.problem = read.as_ref().err().cloned();
    let Ok(rules) = read else { return };
    let playing = session.game().view(world).rules().clone();
    let curve = &rules.speeds().curve;
    let retunes =
        session.game().tape(world).inputs.iter().filter(|logged| matches!(logged.input, Input::Edit(Edit::Retune(_))));
    let has_room = retunes.count() * session.seats.len() * (session.rounds.len() + 1) + 2 < MAX_RETUNES;
    if *curve != session.plan.rules.speeds().curve && session.verdict.is_none() && has_room {
        session
            .seats
            .iter()
            .for_each(|seat| seat.game.push(world, Ticks::ZERO, Input::Edit(Edit::Retune(curve.clone()))));
        world.resource_mut::<Notices>().tell("notice.retuned", &[]);
    }
    let same_but_for_the_curve = rules.with_curve(playing.ruleset().curve.clone());
    session.needs_restart = !has_room
        || same_but_for_the_curve.is_ok_and(|same| {
            same.fingerprint() != playing.fingerprint() || same.ruleset().colours != playing.ruleset().colours
        });
    session.plan.rules = rules;
    watch_files(world, &session.plan);
}
