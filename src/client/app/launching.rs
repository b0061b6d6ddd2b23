//! Opens what the command line, or a page's address, asks for.

use bevy::prelude::*;

use crate::{
    client::{
        base::OpenStudio,
        online::OnlineRequest,
        play::{Plan, SessionRequest, WatchReplay},
    },
    launch::Launch,
};

pub(super) fn begin_with(app: &mut App, launch: Launch) {
    let world = app.world_mut();
    match launch {
        Launch::Menu => {}
        Launch::Play {
            source,
            rules,
            level,
            seed,
            against,
        } => {
            let mut plan = Plan {
                level,
                ..Plan::solo(Some(source), &rules)
            };
            if let Some(bot) = against {
                plan = plan.against(bot);
            }
            if let Some(seed) = seed {
                plan = plan.seeded(seed);
            }
            world.write_message(SessionRequest::Start(plan));
        }
        Launch::Join(destination) => _ = world.write_message(OnlineRequest::Connect(*destination)),
        Launch::Watch(replay) => _ = world.write_message(WatchReplay(replay)),
        Launch::Studio(rules) => _ = world.write_message(OpenStudio(rules)),
    }
}
