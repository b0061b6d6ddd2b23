//! The room's own menu. Everybody sees its settings, and the host can change them.

use bevy::prelude::*;

use super::club::{self, Teams};
use crate::{
    client::{
        base::{MenuPage, Notices},
        controls::Stroke,
        files::Catalog,
        online::Online,
        screens::{
            captions::bot_name,
            figures::bot_strength,
            online::parts::{Go, VALUE_WIDTH, head_counts, hosts_row, modes_for_a_room, nudged},
            picking::{ModePicked, Picker, Picking},
        },
        ui::{Control, Question, Row, ScreenAction, TextField, Ui, cycle, stepped},
    },
    coach::bot::BuiltIn,
    game::{replay::MAX_SEATS, rules::Rules, versus::Targeting},
    online::{
        connection::ServerSession,
        protocol::{
            Act, HostAct, Invitation, JoinRequest, RoomKind, RoomPhase, RoomSettings, RuleText,
            TITLE_CHARS,
        },
    },
    platform::Clipboard,
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Ready,
    Sit,
    Targets(i32),
    Address(i32),
    Invite,
    Start,
    ChooseBot(i32),
    AddBot,
    Rules(i32),
    PickRules,
    Seats(i32),
    Wins(i32),
    Listed,
    TypeTitle(Stroke),
    SubmitTitle,
}

impl ScreenAction for Action {}

#[derive(Resource)]
pub(super) struct Choices {
    bot: BuiltIn,
    /// Which of the server's addresses an invitation names.
    address: usize,
    /// While it is being typed.
    title: Option<TextField>,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            bot: BuiltIn::level(2),
            address: 0,
            title: None,
        }
    }
}

/// The control that has the focus at first.
pub(super) fn first(server_session: &ServerSession) -> Action {
    if server_session.you().is_some_and(|you| you.is_seated) {
        Action::Ready
    } else {
        Action::Sit
    }
}

impl Choices {
    /// At the address that the player has chosen.
    pub fn link(&self, server_session: &ServerSession) -> Option<Invitation> {
        let addresses = server_session.addresses();
        let address = addresses.get(cycle(self.address, 0, addresses.len()))?;
        Some(server_session.invitation_at(address.clone()))
    }

    pub fn rows(
        &self,
        ui: &Ui,
        server_session: &ServerSession,
        catalog: &Catalog,
        teams: &Teams,
        width: f32,
    ) -> Vec<Row> {
        let mut rows = Vec::new();
        let Some((room, you)) = server_session.room.as_ref().zip(server_session.you()) else {
            return rows;
        };
        if you.is_seated {
            rows.push(
                ui.row(Control::switch(Action::Ready), "room.ready")
                    .switch(you.is_ready),
            );
        }
        if room.kind != RoomKind::Hosted {
            rows.push(ui.row(
                Go::Enter(JoinRequest::Quick { paired: None }),
                "room.another",
            ));
            return rows;
        }
        if server_session.is_host() {
            rows.push(match room.phase {
                RoomPhase::Lobby => ui.row(Action::Start, "room.start"),
                _ => ui.row(
                    Question::new("ask.call-off", "room.call-off", club::Action::CallOff),
                    "room.call-off",
                ),
            });
            let add_bot =
                Control::from(Action::AddBot).with_steps(Action::ChooseBot, "hint.change");
            rows.push(
                ui.row(add_bot, "room.add-bot")
                    .stepper(bot_name(ui, self.bot), VALUE_WIDTH),
            );
            rows.push(Row::note(bot_strength(ui, self.bot)));
            rows.extend(club::line_up_rows(ui, room, self.bot, teams));
        }
        rows.push(ui.row(
            Action::Sit,
            if you.is_seated || you.is_waiting {
                "room.watch"
            } else {
                "room.sit"
            },
        ));
        rows.push(match &server_session.addresses()[..] {
            all @ [_, _, ..] => {
                let invite =
                    Control::from(Action::Invite).with_steps(Action::Address, "hint.change");
                ui.row(invite, "room.invite")
                    .stepper(all[self.address % all.len()].short(), VALUE_WIDTH)
            }
            _ => ui.row(Action::Invite, "room.invite"),
        });
        if you.is_seated && room.settings.seats > 2 {
            rows.push(
                ui.row(Control::stepper(Action::Targets), "lobby.targets")
                    .stepper(ui.say(&format!("targets.{:?}", you.targeting)), VALUE_WIDTH),
            );
        }

        rows.push(ui.row(Go::WarmUp, "room.practise"));
        rows.push(ui.row(Go::BigScreen(true), "screen.title"));
        if let Some(link) = self.link(server_session) {
            rows.push(
                ui.row(
                    Go::Copy(
                        Invitation {
                            is_for_screen: true,
                            ..link
                        }
                        .to_string(),
                    ),
                    "screen.copy",
                ),
            );
        }
        let RoomSettings {
            title,
            seats,
            wins_needed,
            is_listed,
            ..
        } = &room.settings;
        rows.push(Row::heading(ui.say("room.settings")));
        if !is_listed {
            rows.push(Row::note(ui.say(if room.code.can_be_guessed() {
                "room.guessable"
            } else {
                "room.private"
            })));
        }
        let rules = server_session
            .rules
            .as_ref()
            .map(|rules| rules_title(ui, catalog, rules))
            .unwrap_or_default();
        rows.push(match server_session.is_host() {
            true => ui
                .row(
                    Control::stepper(Action::Rules).on_press(Action::PickRules, "hint.browse"),
                    "records.rules",
                )
                .stepper(rules, VALUE_WIDTH),
            false => hosts_row(ui, server_session, Action::Rules, "records.rules", rules),
        });
        rows.push(hosts_row(
            ui,
            server_session,
            Action::Seats,
            "room.seats",
            seats.to_string(),
        ));
        rows.push(hosts_row(
            ui,
            server_session,
            Action::Wins,
            "lobby.rounds",
            wins_needed.to_string(),
        ));
        rows.extend(club::setting_rows(ui, server_session, &room.settings));
        if server_session.is_host() {
            rows.push(
                ui.row(Control::switch(Action::Listed), "room.listed")
                    .switch(*is_listed),
            );
            let stored = TextField::holding(title);
            rows.push(ui.text_row(
                Control::text_field(Action::SubmitTitle, Action::TypeTitle),
                self.title.as_ref().unwrap_or(&stored),
                "room.title",
                width,
            ));
        }
        rows.push(ui.row(club::Action::SavePreset, "room.save-preset"));
        rows
    }
}

/// A host's own rules can have the title of a shipped mode, and play quite differently.
fn rules_title(ui: &Ui, catalog: &Catalog, rules: &Rules) -> String {
    let mode = catalog
        .entries
        .iter()
        .find(|entry| entry.name == rules.mode_name());
    let variant = mode
        .filter(|_| rules.name() != rules.mode_name())
        .and_then(|mode| catalog.variant(mode, rules.name()).rules.ok());
    if catalog
        .playable()
        .map(|(_, own)| own)
        .chain(&variant)
        .any(|own| own.ruleset() == rules.ruleset())
    {
        ui.title_of(rules)
    } else {
        ui.say_with("room.own-rules", &[&ui.title_of(rules)])
    }
}

pub(super) fn act(
    In(action): In<Action>,
    mut online: ResMut<Online>,
    mut choices: ResMut<Choices>,
    catalog: Res<Catalog>,
    clipboard: Option<ResMut<Clipboard>>,
    mut notices: ResMut<Notices>,
    mut picker: Picker,
) {
    let server_session = &mut online.server_session;
    let Some((room, you)) = server_session
        .room
        .clone()
        .zip(server_session.you().cloned())
    else {
        return;
    };
    let addresses = server_session.addresses();
    let mut settings = room.settings.clone();
    match action {
        Action::Ready => server_session.act(Act::Ready(!you.is_ready)),
        Action::Sit => server_session.act(Act::Sit(!you.is_seated && !you.is_waiting)),
        Action::Targets(step) => {
            server_session.act(Act::Aim(stepped(&Targeting::ALL, &you.targeting, step)))
        }
        Action::Address(step) => choices.address = cycle(choices.address, step, addresses.len()),
        Action::Invite => {
            let Some(link) = choices.link(server_session) else {
                return;
            };
            if let Some(mut clipboard) = clipboard {
                clipboard.set_text(&link.to_string());
            }
            notices.tell("notice.invitation", &[&link.server.short()]);
        }
        Action::Start => server_session.act(Act::Host(HostAct::Start)),
        Action::ChooseBot(step) => {
            let mut offered = BuiltIn::ladder();
            offered.retain(|bot| bot.suits_a_server());
            choices.bot = stepped(&offered, &choices.bot, step);
        }
        Action::AddBot => server_session.act(Act::Host(HostAct::AddBot(choices.bot))),
        Action::Rules(step) => {
            if let Some(rules) = next_rules(server_session, &catalog, step) {
                server_session.act(Act::Host(HostAct::ChooseRules(rules)));
            }
        }
        Action::PickRules => picker.open(Picking {
            asker: MenuPage::Room,
            offered: modes_for_a_room(&catalog)
                .map(|rules| rules.name().into())
                .collect(),
            current: server_session
                .rules
                .as_ref()
                .map(|rules| rules.mode_name().into())
                .unwrap_or_default(),
            has_options: true,
        }),
        Action::Seats(step) => {
            settings.seats = nudged(&head_counts(MAX_SEATS as u8), settings.seats, step)
        }
        Action::Wins(step) => {
            settings.wins_needed = settings.wins_needed.saturating_add_signed(step as i8)
        }
        Action::Listed => settings.is_listed ^= true,
        Action::SubmitTitle => {
            settings.title = choices
                .title
                .as_ref()
                .map_or(settings.title, TextField::text)
        }
        Action::TypeTitle(Stroke::Leave) => {
            settings.title = choices
                .title
                .take()
                .map_or(settings.title, |field| field.text())
        }
        Action::TypeTitle(stroke) => choices
            .title
            .get_or_insert_with(|| TextField::holding(&settings.title))
            .apply(&stroke, TITLE_CHARS),
    }
    if server_session.is_host() && settings.within_limits() != room.settings {
        server_session.act(Act::Host(HostAct::Configure(settings)));
    }
}

pub(super) fn take_picked(
    mut picked: MessageReader<ModePicked>,
    mut online: ResMut<Online>,
    mut notices: ResMut<Notices>,
) {
    let for_the_room = picked
        .read()
        .filter(|picked| picked.asker == MenuPage::Room);
    for text in for_the_room
        .filter_map(|picked| picked.mode.rules.as_ref().ok())
        .map(RuleText::of)
    {
        if text.fits_a_message() {
            online
                .server_session
                .act(Act::Host(HostAct::ChooseRules(text)));
        } else {
            notices.warn("notice.mode-too-large", &[]);
        }
    }
}

/// The next mode that can be sent to a server. Those that are made for matches come first.
fn next_rules(server_session: &ServerSession, catalog: &Catalog, step: i32) -> Option<RuleText> {
    let mut all: Vec<&Rules> = modes_for_a_room(catalog).collect();
    all.sort_by_key(|rules| !rules.ruleset().is_match());
    let current = all.iter().position(|rules| {
        server_session
            .rules
            .as_ref()
            .is_some_and(|own| own.mode_name() == rules.name())
    });
    let mut in_turn = (1..all.len() as i32).map(|steps| {
        RuleText::of(all[cycle(current.unwrap_or_default(), step * steps, all.len())])
    });
    in_turn.find(RuleText::fits_a_message)
}
