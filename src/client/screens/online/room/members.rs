//! The list of a room's members: the players, those who watch, and the bots that fill seats.

use bevy::prelude::*;

use super::member_menu;
use crate::{
    client::{
        online::{AddressBook, Online},
        screens::{
            captions::{name_of, team_colour, team_name},
            online::parts::seconds_until,
        },
        ui::{Control, El, Quad, Ui, cycle},
    },
    online::{
        connection::ServerSession,
        protocol::{Identity, MemberView, RoomPhase, RoomView},
    },
};

const ROW: f32 = 32.0;
const PADDING: f32 = 10.0;
const HEADING: f32 = 28.0;

fn control_of(member: &MemberView) -> Control {
    member_menu::Action::Open(member.id).into()
}

pub(super) fn draw(
    ui: &mut Ui,
    online: &Online,
    room: &RoomView,
    book: &AddressBook,
    size: Vec2,
) -> El {
    let server_session = &online.server_session;
    let awaited = what_is_awaited(ui, online, room);
    let mut members: Vec<&MemberView> = room.members.iter().collect();
    members.sort_by_key(|member| {
        (
            matches!(member.identity, Identity::Filler(..)),
            !member.is_seated,
        )
    });
    for member in &members {
        ui.focus.add_row([control_of(member)]);
    }
    let rows = (((size.y - 2.0 * PADDING - HEADING) / ROW) as usize).max(1);
    let columns = if members.len() > rows { 2 } else { 1 };
    // More than fit are shown a page at a time, as the focus goes through them.
    let focused = members
        .iter()
        .position(|member| ui.focus.has(&control_of(member)));
    let pages: Vec<&[&MemberView]> = members.chunks(rows * columns).collect();
    let number = focused.unwrap_or_default() / (rows * columns);
    let page = pages.get(number).copied().unwrap_or_default();
    let turn = (pages.len() > 1).then(|| {
        let next = member_menu::Action::Show(pages[cycle(number, 1, pages.len())][0].id);
        let text = El::text(
            format!("{} / {}  ›", number + 1, pages.len()),
            13.0,
            ui.look.accent,
        )
        .bold();
        El::row(0.0)
            .height(HEADING)
            .padding(10.0, 0.0)
            .control(next)
            .child(text)
    });
    let width = ((size.x - 2.0 * PADDING) / columns as f32).floor();
    let column = |members: &[&MemberView]| {
        El::column(0.0).width(width).children(
            members
                .iter()
                .map(|member| row(ui, server_session, room, book, member, width)),
        )
    };
    let players = room.seated().count();
    let watching = members.len() - room.seated().count();
    let mut counts = ui.say_with(
        "room.players",
        &[&players.to_string(), &room.settings.seats.to_string()],
    );
    if watching > 0 {
        counts = format!(
            "{counts} · {}",
            ui.say_with("round.watching", &[&watching.to_string()])
        );
    }
    let heading = El::row(12.0)
        .spread()
        .height(HEADING)
        .padding(12.0, 0.0)
        .child(
            El::row(4.0)
                .child(ui.dim(counts, 13.0).bold())
                .children(turn),
        );
    let heading = heading.child(
        El::text(
            awaited,
            if room.starts_at.is_some() { 17.0 } else { 13.0 },
            if room.starts_at.is_some() {
                ui.look.accent
            } else {
                ui.look.dim
            },
        )
        .within(size.x * if pages.len() > 1 { 0.42 } else { 0.55 }),
    );
    let content = El::column(0.0).child(heading).child(
        El::row(0.0)
            .align(AlignItems::Start)
            .children(page.chunks(rows).map(column)),
    );
    ui.panel()
        .padding(PADDING, PADDING)
        .width(size.x)
        .height(size.y)
        .child(content)
}

pub(in crate::client::screens::online) fn what_is_awaited(
    ui: &mut Ui,
    online: &Online,
    room: &RoomView,
) -> String {
    if let Some(time) = room.starts_at {
        let left = seconds_until(ui, online, time);
        return ui.say_with("room.starts-in", &[&left]);
    }
    let players: Vec<&MemberView> = room.seated().collect();
    let is_one_team = players
        .iter()
        .all(|player| player.team.is_some() && player.team == players[0].team);
    let others_are_ready = players
        .iter()
        .all(|player| player.is_ready || Some(player.id) == room.host);
    ui.say(match room.phase {
        RoomPhase::Seeking => "room.seeking",
        RoomPhase::Round | RoomPhase::Interval { .. } => "room.awaits-end",
        RoomPhase::Lobby if players.len() < 2 || is_one_team => "room.awaits-opponent",
        RoomPhase::Lobby if others_are_ready && players.len() < room.settings.seats.into() => {
            "room.awaits-host"
        }
        RoomPhase::Lobby | RoomPhase::Confirming { .. } => "room.awaits-ready",
    })
}

fn row(
    ui: &Ui,
    server_session: &ServerSession,
    room: &RoomView,
    book: &AddressBook,
    member: &MemberView,
    width: f32,
) -> El {
    let control = control_of(member);
    let (ink, lesser) = ui.inks(&control);
    let has_focus = ui.focus.has(&control);
    let tinted = |colour: Color| if has_focus { ink } else { colour };
    let lamp = match (member.is_seated, member.is_ready) {
        (false, _) => None,
        (true, true) => Some(Quad::dot(Vec2::splat(6.0), 6.0, tinted(ui.look.good))),
        (true, false) => Some(Quad::dot(Vec2::splat(6.0), 6.0, lesser).outlined(1.5)),
    };
    let is_own = server_session.you().is_some_and(|you| you.id == member.id);
    let tags = [
        member.is_away.then(|| ui.say("room.away")),
        (room.host == Some(member.id)).then(|| ui.say("room.host")),
        (member.wins > 0).then(|| format!("★{}", member.wins)),
        (!member.is_seated).then(|| {
            ui.say(match member {
                MemberView {
                    is_screen: true, ..
                } => "screen.title",
                MemberView {
                    is_waiting: true, ..
                } => "room.waits-for-seat",
                _ => "web.watching",
            })
        }),
        book.is_muted(&member.identity)
            .then(|| ui.say("room.muted")),
        (member.is_seated && member.handicap != default())
            .then(|| format!("{}%", member.handicap.attack_percent)),
        member.rating.map(|rating| rating.to_string()),
    ];
    let tags = tags.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let team = if member.is_seated { member.team } else { None };
    let room_left = width - 70.0 - if team.is_some() { 54.0 } else { 0.0 };
    let name_room = if tags.is_empty() {
        room_left
    } else {
        room_left * 0.62
    };
    let name = ui
        .inked(
            &control,
            name_of(ui, &member.identity),
            16.0,
            if is_own { tinted(ui.look.accent) } else { ink },
        )
        .within(name_room);
    let who = El::row(8.0)
        .child(El::canvas(Vec2::splat(12.0), lamp.into_iter().collect()))
        .child(name);
    let team =
        team.map(|team| El::text(team_name(ui, team), 13.0, tinted(team_colour(ui, team))).bold());
    let more = El::row(8.0)
        .child(
            ui.inked(&control, tags, 13.0, lesser)
                .within(room_left * 0.38),
        )
        .children(team);
    ui.bar(&control, ROW)
        .padding(12.0, 0.0)
        .child(who)
        .child(more)
}
