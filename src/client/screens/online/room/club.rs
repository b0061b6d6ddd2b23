//! The rows of a room's menu that are for a crowd: bots and teams in one press, and a room that runs itself.

use bevy::prelude::*;

use crate::{
    client::{
        base::{Jobs, Notices},
        online::{Online, RoomPresets},
        screens::online::parts::{VALUE_WIDTH, head_counts, hosts_row, nudged},
        ui::{Control, Row, ScreenAction, Ui, stepped},
    },
    coach::bot::BuiltIn,
    online::{
        connection::{MAX_PRESETS, ServerSession},
        protocol::{Act, HostAct, Identity, MAX_TEAMS, RoomPlan, RoomSettings, RoomView, RuleText},
    },
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    /// Takes the bots out again, if they have filled the room.
    Fill(BuiltIn),

    ChooseTeams(i32),
    SplitTeams,
    CallOff,
    StartsWith(i32),
    LowestRating(i32),
    HighestRating(i32),
    SavePreset,
}

impl ScreenAction for Action {}

/// How many teams a press would make. With 1, each plays alone.
#[derive(Resource)]
pub(super) struct Teams(u8);

impl Default for Teams {
    fn default() -> Self {
        Self(2)
    }
}

fn is_filled(room: &RoomView) -> bool {
    room.seated().count() >= room.settings.seats.into()
        && room
            .seated()
            .any(|member| matches!(member.identity, Identity::Filler(..)))
}

/// For the host.
pub(super) fn line_up_rows(
    ui: &Ui,
    room: &RoomView,
    bot: BuiltIn,
    Teams(teams): &Teams,
) -> Vec<Row> {
    let mut rows = Vec::new();
    if room.settings.seats > 2 {
        rows.push(ui.row(
            Action::Fill(bot),
            if is_filled(room) {
                "room.remove-bots"
            } else {
                "room.fill"
            },
        ));
        let teams = if *teams < 2 {
            ui.say("member.no-team")
        } else {
            ui.say_with("room.teams", &[&teams.to_string()])
        };
        let split =
            Control::from(Action::SplitTeams).with_steps(Action::ChooseTeams, "hint.change");
        rows.push(ui.row(split, "room.split").stepper(teams, VALUE_WIDTH));
    }
    rows
}

pub(super) fn setting_rows(
    ui: &Ui,
    server_session: &ServerSession,
    settings: &RoomSettings,
) -> [Row; 3] {
    let starts = settings.starts_with.map_or(ui.say("common.off"), |count| {
        ui.say_with("room.when-ready", &[&count.to_string()])
    });
    let rating =
        |bound: Option<i32>| bound.map_or(ui.say("room.any-rating"), |points| points.to_string());
    [
        hosts_row(
            ui,
            server_session,
            Action::StartsWith,
            "room.countdown",
            starts,
        ),
        hosts_row(
            ui,
            server_session,
            Action::LowestRating,
            "room.lowest-rating",
            rating(settings.ratings.lowest),
        ),
        hosts_row(
            ui,
            server_session,
            Action::HighestRating,
            "room.highest-rating",
            rating(settings.ratings.highest),
        ),
    ]
}

pub(super) fn act(
    In(action): In<Action>,
    mut online: ResMut<Online>,
    mut teams: ResMut<Teams>,
    mut presets: ResMut<RoomPresets>,
    mut notices: ResMut<Notices>,
    jobs: Res<Jobs>,
) {
    let session = &mut online.server_session;
    let Some(mut settings) = session.room.as_ref().map(|room| room.settings.clone()) else {
        return;
    };
    let bounds: Vec<i32> = (8..=26).map(|hundreds| 100 * hundreds).collect();
    let act = match action {
        Action::Fill(_) if session.room.as_ref().is_some_and(is_filled) => HostAct::RemoveBots,
        Action::Fill(bot) => HostAct::FillSeats(bot),
        Action::SplitTeams => HostAct::SplitTeams(teams.0),
        Action::CallOff => HostAct::CallOff,
        Action::ChooseTeams(step) => {
            return teams.0 = stepped(&Vec::from_iter(1..=MAX_TEAMS), &teams.0, step);
        }
        Action::SavePreset => {
            return save_preset(session, settings, &mut presets, &mut notices, &jobs);
        }
        Action::StartsWith(step) => {
            let choices: Vec<Option<u8>> = [None]
                .into_iter()
                .chain(head_counts(settings.seats).into_iter().map(Some))
                .collect();
            settings.starts_with = nudged(&choices, settings.starts_with, step);
            HostAct::Configure(settings)
        }
        // No bound lies beyond the end at which it lets everybody in.
        Action::LowestRating(step) => {
            let next = nudged(
                &[&[i32::MIN], &bounds[..]].concat(),
                settings.ratings.lowest.unwrap_or(i32::MIN),
                step,
            );
            settings.ratings.lowest = (next != i32::MIN).then_some(next);
            HostAct::Configure(settings)
        }
        Action::HighestRating(step) => {
            let next = nudged(
                &[&bounds[..], &[i32::MAX]].concat(),
                settings.ratings.highest.unwrap_or(i32::MAX),
                step,
            );
            settings.ratings.highest = (next != i32::MAX).then_some(next);
            HostAct::Configure(settings)
        }
    };
    session.act(Act::Host(act));
}

fn save_preset(
    session: &ServerSession,
    settings: RoomSettings,
    presets: &mut RoomPresets,
    notices: &mut Notices,
    jobs: &Jobs,
) {
    let Some(rules) = session.rules.as_ref().map(RuleText::of) else {
        return;
    };
    let title = if settings.title.is_empty() {
        rules.name().into()
    } else {
        settings.title.clone()
    };
    if presets.rooms.len() >= MAX_PRESETS && !presets.has(&title) {
        return notices.warn("notice.presets-full", &[&MAX_PRESETS.to_string()]);
    }
    notices.tell(
        if presets.has(&title) {
            "notice.preset-replaced"
        } else {
            "notice.preset-saved"
        },
        &[&title],
    );
    let plan = RoomPlan {
        settings: RoomSettings { title, ..settings },
        rules,
    };
    presets.change(jobs, move |presets| presets.keep(&plan));
}
