//! What can be done about one member: its team and handicap, muting it, and removing it.

use bevy::prelude::*;

use super::Selected;
use crate::{
    client::{
        base::Jobs,
        online::{AddressBook, Online},
        screens::{
            captions::{name_of, team_name},
            cycle,
            online::parts::Line,
        },
        ui::{El, Ui},
    },
    net::{Act, HostAct, MAX_ATTACK_PERCENT, MAX_TEAMS, MemberView, Visit},
    replay::Team,
    versus::Handicap,
};

pub(super) const BACK: &str = "member.done";
const TEAM: &str = "member.team";
const ATTACK: &str = "member.attack";
const MUTE: &str = "member.mute";
const REMOVE: &str = "member.remove";
const ATTACK_STEP: i32 = 25;

pub(super) fn lines(ui: &Ui, visit: &Visit, book: &AddressBook, member: &MemberView) -> Vec<Line> {
    let (name, is_other) = (name_of(ui, &member.identity), visit.you().is_some_and(|you| you.id != member.id));
    let heading = move |ui: &Ui, _: &str, size: Vec2| {
        El::row(0.0).height(size.y).padding(18.0, 0.0).child(ui.text(name, 24.0).bold().within(size.x - 36.0))
    };
    let mut lines = vec![Line::new("", heading), Line::keyed(ui, BACK, String::new())];
    if member.is_seated {
        let team = member.team.map_or(ui.say("member.no-team"), |team| team_name(ui, team));
        let values = [(TEAM, team), (ATTACK, format!("{}%", member.handicap.attack_percent))];
        lines.extend(
            values.map(
                |(key, value)| if visit.is_host() { Line::stepper(key, value) } else { Line::keyed(ui, key, value) },
            ),
        );
    }
    lines.extend(
        member.identity.name().filter(|_| is_other).map(|_| Line::switch(MUTE, book.is_muted(&member.identity))),
    );
    lines.extend((visit.is_host() && is_other).then(|| Line::keyed(ui, REMOVE, String::new())));
    lines
}

pub(super) fn answer(
    ui: Res<Ui>,
    selected: Res<Selected>,
    mut online: ResMut<Online>,
    mut book: ResMut<AddressBook>,
    jobs: Res<Jobs>,
) {
    let (visit, focus) = (&mut online.visit, &ui.focus);
    let Some(member) = selected.0.and_then(|id| visit.room.as_ref()?.member(id)).cloned() else { return };
    if let Some(name) = member.identity.name().cloned().filter(|_| focus.pressed(MUTE) || focus.adjusted(MUTE) != 0) {
        let is_muted = !book.is_muted(&member.identity);
        book.change(&jobs, move |contacts| contacts.set_muted(&name, is_muted));
    }
    // Having no team comes before the first.
    let choice =
        cycle(member.team.map_or(0, |team| usize::from(team.0) + 1), focus.adjusted(TEAM), usize::from(MAX_TEAMS) + 1);
    let team = choice.checked_sub(1).map(|number| Team(number as u8));
    let percent = member.handicap.attack_percent.saturating_add_signed(ATTACK_STEP * focus.adjusted(ATTACK));
    let handicap = Handicap { attack_percent: percent.min(MAX_ATTACK_PERCENT) };
    if visit.is_host() && (team, handicap) != (member.team, member.handicap) {
        visit.act(Act::Host(HostAct::Arrange { member: member.id, team, handicap }));
    } else if focus.pressed(REMOVE) {
        visit.act(Act::Host(HostAct::Remove(member.id)));
    }
}
