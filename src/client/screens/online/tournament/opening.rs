//! Sets up a new tournament.

use bevy::prelude::*;

use crate::{
    client::{
        base::{MenuPage, Navigator, Notices},
        files::Catalog,
        online::Online,
        screens::{
            online::parts::{
                VALUE_WIDTH, explanation, head_counts, is_up, modes_for_a_room, nudged, title_bar,
                title_of,
            },
            picking::{ModePicked, Picker, Picking},
        },
        ui::{AddScreen, Control, Open, ScreenAction, Ui, stepped},
    },
    game::{
        rules::{Rules, roles},
        versus::Format,
    },
    online::{
        connection::Part,
        protocol::{
            Code, MAX_ENTRANTS, RuleText, TournamentAct, TournamentSettings, USUAL_WAIT_SECONDS,
        },
    },
};

const WAITS: [u16; 6] = [15, 30, 60, 120, 300, 600];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Format(i32),
    Players(i32),
    Wins(i32),
    Wait(i32),
    Open,
}

impl ScreenAction for Action {}

#[derive(Clone, Copy, Debug, PartialEq)]
struct PickRules;

impl ScreenAction for PickRules {}

#[derive(Resource)]
struct Draft {
    settings: TournamentSettings,
    /// `None` until the player has chosen any.
    rules: Option<Rules>,
}

pub(super) fn plugin(app: &mut App) {
    let settings = TournamentSettings {
        format: Format::Knockout,
        players: 16,
        wins_needed: 2,
        wait_seconds: USUAL_WAIT_SECONDS,
    };
    app.insert_resource(Draft {
        settings,
        rules: None,
    });
    app.add_actions(pick_rules).add_screen(
        is_up(MenuPage::NewTournament),
        (take_picked, draw).chain(),
        act,
    );
}

fn act(
    In(action): In<Action>,
    mut draft: ResMut<Draft>,
    mut online: ResMut<Online>,
    mut navigator: Navigator,
) {
    let Draft { settings, rules } = &mut *draft;
    match action {
        Action::Format(step) => settings.format = stepped(&Format::ALL, &settings.format, step),
        Action::Players(step) => {
            settings.players = nudged(&head_counts(MAX_ENTRANTS), settings.players, step)
        }
        Action::Wins(step) => {
            settings.wins_needed = settings.wins_needed.saturating_add_signed(step as i8)
        }
        Action::Wait(step) => settings.wait_seconds = nudged(&WAITS, settings.wait_seconds, step),
        Action::Open => {
            let rules = rules.get_or_insert_with(|| Rules::in_role(&roles().versus));
            online.server_session.attend(Code::fresh(), Part::Visitor);
            online
                .server_session
                .act_in_tournament(TournamentAct::Open(*settings, RuleText::of(rules)));
            navigator.open(MenuPage::Tournament);
        }
    }
    *settings = settings.within_limits();
}

fn pick_rules(_: In<PickRules>, draft: Res<Draft>, catalog: Res<Catalog>, mut picker: Picker) {
    picker.open(Picking {
        asker: MenuPage::NewTournament,
        offered: modes_for_a_room(&catalog)
            .map(|rules| rules.name().into())
            .collect(),
        current: draft
            .rules
            .as_ref()
            .map_or(roles().versus.as_str(), Rules::mode_name)
            .into(),
        has_options: true,
    });
}

fn take_picked(
    mut picked: MessageReader<ModePicked>,
    mut draft: ResMut<Draft>,
    mut notices: ResMut<Notices>,
) {
    let own = picked
        .read()
        .filter(|picked| picked.asker == MenuPage::NewTournament);
    for rules in own.filter_map(|picked| picked.mode.rules.as_ref().ok()) {
        if RuleText::of(rules).fits_a_message() {
            draft.rules = Some(rules.clone());
        } else {
            notices.warn("notice.mode-too-large", &[]);
        }
    }
}

fn draw(mut ui: ResMut<Ui>, online: Res<Online>, draft: Res<Draft>, catalog: Res<Catalog>) {
    let TournamentSettings {
        format,
        players,
        wins_needed,
        wait_seconds,
    } = draft.settings;
    let rules = draft.rules.as_ref().map_or_else(
        || title_of(&ui, &catalog, &roles().versus),
        |rules| ui.title_of(rules),
    );
    let stepper = |action: fn(i32) -> Action, key: &str, value: String| {
        ui.row(Control::stepper(action), key)
            .stepper(value, VALUE_WIDTH)
    };
    let rows = vec![
        stepper(
            Action::Format,
            "cup.format",
            ui.say(&format!("cup.format-{format:?}")),
        )
        .about(format!("cup.about-{format:?}")),
        stepper(Action::Players, "web.players", players.to_string()).about("cup.players-about"),
        ui.row(Control::button(PickRules, "hint.browse"), "records.rules")
            .detail(rules)
            .about("cup.rules-about"),
        stepper(Action::Wins, "lobby.rounds", wins_needed.to_string()).about("cup.rounds-about"),
        stepper(
            Action::Wait,
            "cup.wait",
            ui.say_with("cup.seconds", &[&wait_seconds.to_string()]),
        )
        .about("cup.wait-about"),
        ui.row(Action::Open, "cup.open").about("cup.open-about"),
    ];
    let (halves, list_size, panel_size) = ui.halves(500.0);
    let [name, about] = ui.explain(&rows);
    let list = ui.list(rows, list_size);
    ui.back("hint.back", Open(MenuPage::Hall));
    let panel = explanation(&ui, name, about, panel_size);
    let title = title_bar(&ui, &online, ui.say("hall.new-tournament"), String::new());
    ui.show_page(title, halves.child(list).child(panel));
}
