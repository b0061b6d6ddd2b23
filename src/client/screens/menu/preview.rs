//! The panel beside a list of rulesets, and starting a game from such a list.

use std::collections::BTreeMap;

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    bot::Player,
    client::{
        base::{MenuPage, Navigator},
        files::{Catalog, Entry, Records},
        play::{Fumens, Mode, Plan, SessionRequest},
        screens::{
            captions::result_of,
            plots::{curve_plot, history_plot},
        },
        studio::OpenStudio,
        ui::{El, Ui},
        view::Well,
    },
    data::{Folder, Library},
    lab::Trial,
    rules::{Fall, Level, Ranking, RuleSource, Rules, Speed, Ticks},
    sim::{Button, Field, Input, Setup, bare_world},
    store::Table,
};

const RUNS_PLOTTED: usize = 20;

#[derive(Resource, Default)]
pub(super) struct Showroom {
    /// A few moves of a simulated game, as a picture of each ruleset.
    boards: BTreeMap<String, Field>,
    start_levels: BTreeMap<String, Level>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Showroom>();
}

#[derive(SystemParam)]
pub(in crate::client::screens) struct Shelf<'w> {
    pub catalog: Res<'w, Catalog>,
    pub records: Res<'w, Records>,
    showroom: ResMut<'w, Showroom>,
}

/// What a menu can open.
#[derive(SystemParam)]
pub(super) struct Launcher<'w> {
    pub navigator: Navigator<'w>,
    pub games: MessageWriter<'w, SessionRequest>,
    pub studio: MessageWriter<'w, OpenStudio>,
    fumens: Fumens<'w>,
}

fn sample_board(rules: &Rules) -> Field {
    let setup = Setup::new(rules, 12);
    let Ok(player) = Library::default().load::<Player>(Folder::Players, "bot-5") else { return Field::new(&setup) };
    let player = Player { nodes: 600, previews: 2, ..player };
    let (mut world, pieces) = (bare_world(), u32::from(rules.ruleset().well.width) * 6 / 5);
    let game = Trial { max_seconds: 120, ..Trial::new(setup, &player, pieces) }.play(&mut world, 12);
    // Then the next piece falls a few rows by itself.
    game.cut(&mut world);
    game.push(&mut world, Ticks::ZERO, Input::Release(Button::SoftDrop));
    let Speed { gravity, entry, clear, .. } = game.view(&world).active_rules.speed;
    let wait = entry + clear + Fall::ZERO.ticks_to_spare(Fall(gravity.0 / 4)).min(rules.rate().tick_at(60));
    let until = game.now(&world) + wait;
    game.advance(&mut world, until);
    game.view(&world).snapshot()
}

impl Shelf<'_> {
    fn start_level(&self, entry: &Entry) -> Option<Level> {
        let levels = entry.rules.as_ref().ok()?.ruleset().levels;
        Some(
            self.showroom
                .start_levels
                .get(&entry.name)
                .copied()
                .unwrap_or(0)
                .clamp(levels.first, levels.highest_start?),
        )
    }

    /// A ruleset's row: its best result, or its start level while it has the focus.
    pub fn row(&self, ui: &Ui, entry: &Entry, size: Vec2) -> El {
        let id = id_of(entry);
        let Ok(rules) = &entry.rules else {
            return ui.item(&id, &entry.name, ui.detail(&id, ui.say("modes.broken")), size);
        };
        let best = self.records.tables.get(&entry.fingerprint).and_then(|table| table.best.first());
        let detail = match self.start_level(entry).filter(|_| ui.focus.has(&id)) {
            Some(level) => ui.stepper(&id, ui.say_with("modes.level", &[&level.to_string()]), 72.0),
            None => ui.detail(&id, best.map(|run| result_of(run, rules)).unwrap_or_default()),
        };
        ui.item(&id, &ui.title_of(rules), detail, size)
    }

    /// Handles the ruleset that has the focus, and returns its panel.
    pub(super) fn focused(&mut self, ui: &mut Ui, launcher: &mut Launcher, size: Vec2) -> Option<El> {
        let entry = self.catalog.entries.iter().find(|entry| ui.focus.has(&id_of(entry)))?;
        let (id, mut level) = (id_of(entry), self.start_level(entry));
        let rules = match &entry.rules {
            Ok(rules) => rules.clone(),
            Err(error) => {
                let lines = [
                    ui.text(&entry.name, 28.0).bold(),
                    ui.paragraph(error.summary(), 15.0).colour(ui.look.danger),
                    ui.paragraph(error.help().unwrap_or(""), 15.0),
                ];
                return Some(ui.panel().padding(32.0, 28.0).width(size.x).height(size.y).children(lines));
            }
        };
        if let Some((level, highest)) = level.as_mut().zip(rules.ruleset().levels.highest_start) {
            *level = level.saturating_add_signed(ui.focus.adjusted(&id)).clamp(rules.ruleset().levels.first, highest);
            self.showroom.start_levels.insert(entry.name.clone(), *level);
        }
        ui.confirm_hint("hint.play");
        let asked = [
            (ui.focus.pressed(&id), Mode::Ranked),
            (ui.shortcut("KeyP", "West", "hint.practise"), Mode::Practice),
            (ui.shortcut("KeyD", "North", "hint.drill"), Mode::Drill),
        ];
        let plan = Plan { level, ..Plan::solo(Some(RuleSource::named(&entry.name)), &rules) };
        if asked[0].0 && rules.ruleset().garbage.attack.is_some() {
            launcher.navigator.open(MenuPage::Lobby);
        } else if let Some((_, mode)) = asked.into_iter().find(|(is_asked, _)| *is_asked) {
            launcher.games.write(SessionRequest::Start(Plan { mode, ..plan }));
        } else if ui.shortcut("KeyV", "Select", "hint.paste")
            && let Some(position) = launcher.fumens.paste(&rules)
        {
            launcher.games.write(SessionRequest::Start(plan.practising(position)));
        }
        let table = self.records.tables.get(&entry.fingerprint).cloned().unwrap_or_default();
        let about = rules.ruleset().about.get(&ui.words.code).unwrap_or_default().to_owned();
        Some(panel(ui, self.sample(&rules), size, |ui, room| {
            let has_history = table.history.len() > 1 && room.y > 400.0;
            let plot_size =
                Vec2::new(room.x, ((room.y - 190.0) / if has_history { 2.0 } else { 1.0 } - 34.0).clamp(60.0, 190.0));
            El::column(8.0)
                .child(ui.text(ui.title_of(&rules), 30.0).bold().within(room.x))
                .child(ui.paragraph(about, 15.0))
                .child(El::column(0.0).grow())
                .children(
                    (rules.ruleset().ranking != Ranking::Unranked)
                        .then(|| standing(ui, &table, &rules).padding(0.0, 6.0)),
                )
                .children(has_history.then(|| history_plot(ui, &table, &rules, RUNS_PLOTTED, plot_size)))
                .child(curve_plot(ui, &rules, level, plot_size))
        }))
    }

    pub fn sample(&mut self, rules: &Rules) -> &Field {
        let board = self.showroom.boards.entry(rules.name().into()).or_insert_with(|| sample_board(rules));
        if board.active_rules.rules != *rules {
            *board = sample_board(rules);
        }
        board
    }

    /// A picture of the ruleset with this name, or else of any.
    pub fn sample_of(&mut self, name: &str) -> Option<&Field> {
        let rules = self.catalog.playable().max_by_key(|(entry, _)| entry.name == name)?.1.clone();
        Some(self.sample(&rules))
    }
}

/// A panel with a board on the left, and `describe` in the room beside it.
pub(in crate::client::screens) fn panel(
    ui: &mut Ui,
    board: &Field,
    size: Vec2,
    describe: impl FnOnce(&Ui, Vec2) -> El,
) -> El {
    let inner = size - Vec2::splat(56.0);
    let picture = Vec2::new((inner.x * 0.37).min(inner.y * 0.52), inner.y);
    let quads = Well::fitted(ui, &board.active_rules.rules, Rect { min: Vec2::ZERO, max: picture }).draw(
        ui,
        &board.view(),
        None,
        None,
    );
    let room = Vec2::new(inner.x - picture.x - 28.0, inner.y);
    let content =
        El::row(28.0).child(El::canvas(picture, quads)).child(describe(ui, room).width(room.x).height(room.y));
    ui.panel().padding(28.0, 28.0).width(size.x).height(size.y).child(content)
}

pub(super) fn id_of(entry: &Entry) -> String {
    format!("rules:{}", entry.name)
}

fn standing(ui: &Ui, table: &Table, rules: &Rules) -> El {
    let result = |run: Option<&crate::store::Run>| run.map_or("–".into(), |run| result_of(run, rules));
    El::row(16.0).spread().children([
        ui.stat("records.best", ui.text(result(table.best.first()), 21.0).colour(ui.look.accent).within(110.0)),
        ui.stat("records.last", ui.text(result(table.history.last()), 21.0).within(110.0)),
        ui.stat("records.games", ui.text(table.games.to_string(), 21.0)),
    ])
}
