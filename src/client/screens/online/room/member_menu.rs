//! What can be done about one member: its team and handicap, muting it, and removing it.

use bevy::prelude::*;

use crate::{
    client::{
        base::Jobs,
        online::{AddressBook, Online},
        screens::{
            captions::{bot_name, name_of, team_name},
            online::parts::{banning, hosts_row},
        },
        ui::{Control, El, Question, Row, ScreenAction, Ui, stepped},
    },
    game::{replay::Team, versus::Handicap},
    online::protocol::{
        Act, HostAct, Identity, MAX_ATTACK_PERCENT, MAX_TEAMS, MemberId, MemberView,
    },
};

const ATTACK_STEP: i32 = 25;

/// The member whose menu is up, in place of the room's.
#[derive(Resource, Default)]
pub(super) struct Selected(pub Option<MemberId>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Open(MemberId),
    /// Gives a member the focus, which turns the list to their page.
    Show(MemberId),
    Close,
    Team(i32),
    Attack(i32),
    Mute,
    Remove,
}

impl ScreenAction for Action {}

pub(super) fn rows(
    ui: &Ui,
    online: &Online,
    book: &AddressBook,
    member: &MemberView,
    width: f32,
) -> Vec<Row> {
    let server_session = &online.server_session;
    let is_other = server_session.you().is_some_and(|you| you.id != member.id);
    let name = El::row(0.0).padding(18.0, 0.0).child(
        ui.text(name_of(ui, &member.identity), 24.0)
            .bold()
            .within(width - 36.0),
    );
    let mut rows = vec![
        Row::heading(String::new()).drawn_as(name),
        ui.row(Action::Close, "member.done"),
    ];
    if let Identity::Filler(bot, _) = member.identity {
        rows.push(Row::note(bot_name(ui, bot)));
    }
    if member.is_seated {
        let team = member
            .team
            .map_or(ui.say("member.no-team"), |team| team_name(ui, team));
        rows.push(hosts_row(
            ui,
            server_session,
            Action::Team,
            "member.team",
            team,
        ));
        rows.push(hosts_row(
            ui,
            server_session,
            Action::Attack,
            "member.attack",
            format!("{}%", member.handicap.attack_percent),
        ));
    }
    if is_other && member.identity.name().is_some() {
        rows.push(
            ui.row(Control::switch(Action::Mute), "member.mute")
                .switch(book.is_muted(&member.identity)),
        );
    }
    if is_other && server_session.is_host() {
        let remove = Question::new("ask.remove", "member.remove", Action::Remove)
            .of(name_of(ui, &member.identity));
        rows.push(ui.row(
            remove.only_if(member.identity.name().is_some()),
            "member.remove",
        ));
    }
    if let Some(name) = member
        .identity
        .name()
        .filter(|_| is_other && online.is_admin())
    {
        rows.push(ui.row(banning(name), "admin.ban"));
    }
    rows
}

pub(super) fn act(
    In(action): In<Action>,
    mut ui: ResMut<Ui>,
    mut selected: ResMut<Selected>,
    mut online: ResMut<Online>,
    mut book: ResMut<AddressBook>,
    jobs: Res<Jobs>,
) {
    match action {
        Action::Open(id) => selected.0 = Some(id),
        Action::Show(id) => return ui.focus.set(Action::Open(id)),
        _ => {}
    }
    let server_session = &mut online.server_session;
    let Some(member) = selected
        .0
        .and_then(|id| server_session.room.as_ref()?.member(id))
        .cloned()
    else {
        return;
    };
    let arrange = |team: Option<Team>, handicap: Handicap| {
        Act::Host(HostAct::Arrange {
            member: member.id,
            team,
            handicap,
        })
    };
    match action {
        Action::Show(_) => {}
        Action::Open(_) => ui.focus.set(Action::Close),
        Action::Close => {
            selected.0 = None;
            ui.focus.set(Action::Open(member.id));
        }
        Action::Team(step) => {
            let teams: Vec<Option<Team>> = std::iter::once(None)
                .chain((0..MAX_TEAMS).map(|number| Some(Team(number))))
                .collect();
            server_session.act(arrange(
                stepped(&teams, &member.team, step),
                member.handicap,
            ));
        }
        Action::Attack(step) => {
            let percent = member
                .handicap
                .attack_percent
                .saturating_add_signed(ATTACK_STEP * step);
            server_session.act(arrange(
                member.team,
                Handicap {
                    attack_percent: percent.min(MAX_ATTACK_PERCENT),
                },
            ));
        }
        Action::Mute => {
            let Some(name) = member.identity.name().cloned() else {
                return;
            };
            let is_muted = !book.is_muted(&member.identity);
            book.change(&jobs, move |contacts| contacts.set_muted(&name, is_muted));
        }
        Action::Remove => server_session.act(Act::Host(HostAct::Remove(member.id))),
    }
}
