//! Says what is on screen, as JSON. Tests of the real window and of the page wait on it.

use bevy::prelude::*;
use serde_json::{Value, json};

use crate::{
    client::{
        base::{CurrentScreen, Notices},
        online::{ChatLine, Online},
        play::{Fields, MenuMatch, RuleReload},
        ui::{ControlSpots, Ui},
    },
    game::{
        sim::{FieldView, ScriptCase},
        versus::Match,
    },
    store::KeyAction,
};

/// `spots` has each control, with a point on it in the window's physical pixels.
pub(super) fn describe_screen(
    current_screen: CurrentScreen,
    ui: Res<Ui>,
    contest: Option<Res<Match>>,
    menu_match: Option<Res<MenuMatch>>,
    online: Option<Res<Online>>,
    reload: Res<RuleReload>,
    fields: Fields,
    notices: Res<Notices>,
    entities: Query<Entity>,
    spots: ControlSpots,
    frames: Res<bevy::diagnostic::FrameCount>,
) -> Value {
    let describe = |field: FieldView| -> Value {
        let position = field
            .active_rules
            .speeds
            .position(field.score.pace_level(), field.clock.tick);
        json!({
            "position": ScriptCase::of(&field), "pieces": field.score.pieces, "tick": field.clock.tick,
            "garbage_rows": field.board.garbage_rows, "ms_per_row": field.rules().ms_per_row(&field.active_rules.speeds, position),
        })
    };
    let games = contest.iter().flat_map(|contest| contest.games());
    let seats: Vec<Value> = games
        .filter_map(|game| fields.get(game))
        .map(describe)
        .collect();
    json!({
        "screen": current_screen.name(), "focus": ui.focus.id().map(|id| format!("{id:?}")), "keys_taken": ui.focus.keys_taken,
        "asking": ui.focus.is_asking(), "guarded": ui.focus.is_guarded(ui.now),
        "turn_keys": ui.keys_of(&ui.settings.solo, &[KeyAction::Clockwise, KeyAction::Anticlockwise]),
        "seats": seats, "problem": reload.problem.as_ref().map(|error| error.summary()),
        "watched_ms": menu_match.map(|shown| shown.timer.elapsed.as_millis() as u64),
        "notices": notices.keys().collect::<Vec<_>>(), "online": online.as_deref().map(describe_session),
        "entities": entities.count(), "frame": frames.0, "spots": spots.described(),
    })
}

fn describe_session(
    Online {
        server_session,
        chat,
        ..
    }: &Online,
) -> Value {
    let members = server_session
        .room
        .iter()
        .flat_map(|room| &room.members)
        .map(|member| member.identity.stored());
    let outcome = server_session
        .round
        .as_ref()
        .and_then(|round| round.outcome.as_ref());
    json!({
        "connected": server_session.server.is_some(), "room": server_session.room.as_ref().map(|room| &room.code),
        "invitation": server_session.invitation().map(|link| link.to_string()),
        "members": members.collect::<Vec<_>>(), "own": server_session.round.as_ref().and_then(|round| round.own),
        "placings": outcome.map(|outcome| outcome.seats.iter().map(|seat| seat.placing).collect::<Vec<_>>()),
        "chat": chat.iter().filter_map(ChatLine::text).collect::<Vec<_>>(),
        "replay": outcome.map(|outcome| &outcome.game),
        "tournament": server_session.tournament().map(|view| view.as_json()),
    })
}
