//! Setting up a match: who takes each seat, the handicaps, and how many rounds.

use bevy::prelude::*;

use crate::{
    bot::{BOT_LEVELS, Opponent},
    client::{
        base::{FrameSystems, MenuPage, Navigator, Notices},
        controls::{Device, Devices, Pads, label},
        files::Catalog,
        play::{Plan, SeatPlan, SessionRequest, Who},
        screens::{
            cycle,
            key_card::{key_card, shared_between_seats},
        },
        ui::{El, Ui},
    },
    data::FileError,
    rules::RuleSource,
    store::Action,
    versus::{Handicap, ProfileId},
};

const ROW: f32 = 42.0;
const ROUNDS: &str = "lobby.rounds";
const RULES: &str = "records.rules";
const START: &str = "lobby.start";

#[derive(Clone, Copy)]
struct Chair {
    /// 0 is a person.
    bot_level: u8,
    pad: Option<Entity>,
    attack_percent: u32,
}

#[derive(Resource)]
struct Lobby {
    chairs: [Chair; 2],
    wins_needed: u8,
    rules: usize,
}

pub(super) fn plugin(app: &mut App) {
    let chair = |bot_level: u8| Chair { bot_level, pad: None, attack_percent: 100 };
    app.insert_resource(Lobby { chairs: [chair(0), chair(2)], wins_needed: 2, rules: 0 });
    app.add_systems(Update, (join, show).chain().run_if(in_state(MenuPage::Lobby)).in_set(FrameSystems::Screen));
}

/// A seat's turn key, or Start on a pad, puts a person in a seat.
fn join(mut lobby: ResMut<Lobby>, devices: Res<Devices>, ui: Res<Ui>) {
    for chair in lobby.chairs.iter_mut().filter(|chair| chair.pad == devices.unplugged) {
        chair.pad = None;
    }
    for control in devices.presses().map(|edge| &edge.control) {
        let (seat, pad) = match control.device {
            Device::Keyboard => (
                ui.settings.seats.iter().position(|seat| {
                    seat.keys.get(&Action::Clockwise).is_some_and(|keys| keys.contains(&control.name))
                }),
                None,
            ),
            Device::Pad(pad) if control.name == "Start" && lobby.chairs.iter().all(|chair| chair.pad != Some(pad)) => {
                let free = |chair: &Chair| chair.pad.is_none();
                (
                    lobby.chairs.iter().position(|chair| chair.bot_level > 0).or(lobby.chairs.iter().position(free)),
                    Some(pad),
                )
            }
            Device::Pad(_) => continue,
        };
        if let Some(chair) = seat.map(|seat| &mut lobby.chairs[seat]) {
            chair.bot_level = 0;
            chair.pad = pad;
        }
    }
}

fn show(
    mut ui: ResMut<Ui>,
    mut lobby: ResMut<Lobby>,
    catalog: Res<Catalog>,
    mut notices: ResMut<Notices>,
    mut requests: MessageWriter<SessionRequest>,
    mut navigator: Navigator,
) {
    let rulesets: Vec<_> = catalog.playable().filter(|(_, rules)| rules.ruleset().garbage.attack.is_some()).collect();
    lobby.rules = cycle(lobby.rules, ui.focus.adjusted(RULES), rulesets.len());
    lobby.wins_needed = (i32::from(lobby.wins_needed) + ui.focus.adjusted(ROUNDS)).clamp(1, 9) as u8;
    let chosen = rulesets.get(lobby.rules);
    let (halves, list, panel) = ui.halves(440.0);
    let mut rows = vec![(START.to_owned(), ui.say(START), El::default())];
    for (seat, chair) in lobby.chairs.iter_mut().enumerate() {
        let (who, attack) = (format!("seat:{seat}"), format!("attack:{seat}"));
        chair.bot_level = cycle(chair.bot_level.into(), ui.focus.adjusted(&who), usize::from(BOT_LEVELS) + 1) as u8;
        chair.attack_percent = chair.attack_percent.saturating_add_signed(25 * ui.focus.adjusted(&attack)).min(200);
        let side = ui.say(["lobby.left", "lobby.right"][seat]);
        rows.push((who.clone(), side.clone(), ui.stepper(&who, occupant(&ui, chair), 120.0)));
        rows.push((
            attack.clone(),
            ui.say_with("lobby.attack", &[&side]),
            ui.stepper(&attack, format!("{}%", chair.attack_percent), 120.0),
        ));
    }
    rows.push((ROUNDS.into(), ui.say(ROUNDS), ui.stepper(ROUNDS, lobby.wins_needed.to_string(), 120.0)));
    rows.extend(
        chosen
            .filter(|_| rulesets.len() > 1)
            .map(|(_, rules)| (RULES.into(), ui.say(RULES), ui.stepper(RULES, ui.title_of(rules), 120.0))),
    );
    let mut menu = El::column(4.0).width(list.x);
    for (id, name, detail) in rows {
        ui.focus.add_row([id.clone()]);
        menu = menu.child(ui.item(&id, &name, detail, Vec2::new(list.x * 0.8, ROW)));
    }
    let two_people = lobby.chairs.iter().all(|chair| chair.bot_level == 0);
    let clash = shared_between_seats(&ui.settings)
        .filter(|_| two_people)
        .map(|name| ui.say_with("controls.clash", &[&label(name, &ui.settings)]));
    let note =
        clash.map_or(ui.paragraph(ui.say("lobby.about"), 15.0), |text| ui.paragraph(text, 15.0).colour(ui.look.danger));
    let menu = menu.child(El::row(0.0).padding(18.0, 10.0).child(note));
    let card = |(seat, chair): (usize, &Chair)| {
        let profile = if two_people { &ui.settings.seats[seat] } else { &ui.settings.solo };
        let join_key = ui.settings.seats[seat]
            .keys
            .get(&Action::Clockwise)
            .and_then(|keys| keys.first())
            .map(|key| label(key, &ui.settings));
        let content = match (chair.bot_level, chosen) {
            (0, _) if chair.pad.is_some() && two_people => vec![ui.paragraph(ui.say("lobby.on-pad"), 15.0)],
            (0, chosen) => chosen.map(|(_, rules)| key_card(&ui, profile, rules.ruleset())).into_iter().collect(),
            (level, _) => vec![
                ui.paragraph(ui.say(&format!("bot.{level}")), 15.0),
                El::column(0.0).grow(),
                ui.paragraph(ui.say_with("lobby.join", &[&join_key.unwrap_or_default()]), 15.0).colour(ui.look.accent),
            ],
        };
        let heading =
            [ui.caption(["lobby.left", "lobby.right"][seat]), ui.text(occupant(&ui, chair), 26.0).bold().height(44.0)];
        ui.panel()
            .padding(22.0, 22.0)
            .width(panel.x / 2.0 - 8.0)
            .height(panel.y.min(320.0))
            .children(heading)
            .children(content)
    };
    let cards = El::row(16.0).children(lobby.chairs.iter().enumerate().map(card));
    if let Some((entry, rules)) = chosen.filter(|_| ui.focus.pressed(START)) {
        let seat = |(seat, chair): (usize, &Chair)| {
            let who = match chair.bot_level {
                0 if two_people => Who::Person { profile: ProfileId::Seat(seat), pads: Pads::Only(chair.pad) },
                0 => Who::ALONE,
                level => Who::Bot(Opponent::find(&catalog.library, &level.to_string())?),
            };
            let mut seat = SeatPlan::of(who);
            seat.entrant.handicap = Handicap { attack_percent: chair.attack_percent };
            Ok::<_, FileError>(seat)
        };
        match lobby.chairs.iter().enumerate().map(seat).collect() {
            Ok(seats) => {
                let plan = Plan {
                    seats,
                    wins_needed: lobby.wins_needed,
                    ..Plan::solo(Some(RuleSource::named(&entry.name)), rules)
                };
                requests.write(SessionRequest::Start(plan));
            }
            Err(error) => notices.warn("notice.broken-file", &[&error.summary()]),
        }
    }
    ui.hint("↑ ↓", "hint.choose");
    if ui.focus.has(START) {
        ui.confirm_hint(START)
    } else {
        ui.hint("← →", "hint.change")
    }
    if ui.back("hint.back") {
        navigator.open(MenuPage::Main);
    }
    let title = ui.heading("menu.versus");
    ui.show_page(title, halves.child(menu).child(cards));
}

fn occupant(ui: &Ui, chair: &Chair) -> String {
    if chair.bot_level == 0 { ui.say("lobby.person") } else { ui.say_with("seat.bot", &[&chair.bot_level.to_string()]) }
}
