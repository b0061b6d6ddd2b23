//! A tournament's match before it begins: who plays, and how long each has to get ready.

use std::time::Duration;

use bevy::prelude::*;

use super::choices;
use crate::{
    client::{
        base::{Navigator, PlayPhase},
        online::Online,
        play::Beat,
        screens::online::{
            bracket::{name_in, round_name},
            parts::{Go, leaving, seconds_until},
        },
        ui::{Control, El, Ui},
    },
    online::protocol::{
        Code, MatchState, MatchView, RoomKind, RoomPhase, RoomView, TournamentView,
    },
};

const GUARD: Duration = Duration::from_millis(600);

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    online: Res<Online>,
    mut announced: Local<Option<Code>>,
    mut beats: MessageWriter<Beat>,
    mut navigator: Navigator,
) {
    let session = &online.server_session;
    let Some(room) = session
        .room
        .as_ref()
        .filter(|room| matches!(room.kind, RoomKind::Tournament(_)))
    else {
        return;
    };
    if room.phase == RoomPhase::Round
        && session
            .round
            .as_ref()
            .is_some_and(|round| round.outcome.is_none())
    {
        navigator.play(PlayPhase::Countdown);
    }
    let must_get_ready = room.phase == RoomPhase::Lobby
        && session
            .you()
            .is_some_and(|you| you.is_seated && !you.is_ready);
    // The player may be looking elsewhere while they wait.
    if must_get_ready && announced.replace(room.code.clone()).as_ref() != Some(&room.code) {
        beats.write(Beat::Go);
        ui.focus.set(choices::Action::Ready);
        // They may have been in the middle of practice, with a hand on the keys.
        let until = ui.now + GUARD;
        ui.focus.guard_until(until);
    }
    let mut content = Vec::new();
    match session
        .tournament()
        .and_then(|view| Some((view, view.match_in(&room.code)?)))
    {
        Some((view, game)) => {
            content.push(ui.dialog_title(round_name(&ui, view, game)));
            content.extend([0, 1].map(|side| player_line(&ui, view, game, side)));
            let state = state_of(&mut ui, &online, room, view, game);
            content.push(ui.paragraph(state, 16.0));
        }
        None => content.push(ui.dialog_title(ui.say("why.MatchOver"))),
    }
    let way_out = (leaving(room, session.you()).into(), "cup.to-bracket");
    let next = match must_get_ready {
        true => (Control::from(choices::Action::Ready), "room.ready"),
        false => (Go::WarmUp.into(), "room.practise"),
    };
    content.push(ui.buttons([next, way_out]));
    ui.back("cup.to-bracket", leaving(room, session.you()));
    let outline = ui.look.accent;
    ui.show_dialog(outline, content);
}

fn player_line(ui: &Ui, view: &TournamentView, game: &MatchView, side: usize) -> El {
    let ink = if view.you.is_some() && game.players[side] == view.you {
        ui.look.accent
    } else {
        ui.look.text
    };
    let name = El::text(name_in(ui, view, game.players[side]), 30.0, ink)
        .bold()
        .within(ui.dialog_width() - 60.0);
    El::row(16.0)
        .spread()
        .child(name)
        .child(El::text(game.wins[side].to_string(), 30.0, ink).bold())
}

fn state_of(
    ui: &mut Ui,
    online: &Online,
    room: &RoomView,
    view: &TournamentView,
    game: &MatchView,
) -> String {
    let own = game
        .players
        .iter()
        .position(|&player| player.is_some() && player == view.you);
    let is_ready = online.server_session.you().is_some_and(|you| you.is_ready);
    let (key, time) = match (room.phase, &game.state, own) {
        (RoomPhase::Interval { until }, ..) => ("round.next-in", until),
        (RoomPhase::Lobby, MatchState::Open { due, .. }, Some(own)) if is_ready => {
            ("cup.opponent-has", due[1 - own])
        }
        (RoomPhase::Lobby, MatchState::Open { due, .. }, Some(own)) => ("cup.get-ready", due[own]),
        _ => return ui.say("room.awaits-ready"),
    };
    let left = seconds_until(ui, online, time);
    ui.say_with(key, &[&left])
}
