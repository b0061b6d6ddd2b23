//! The Studio: edit a curve, and see what it does to simulated players.

mod board;
mod chart;
mod curve_editor;
mod document;
mod forecast;
mod handles;
mod messages;
mod survival_plot;
mod toolbar;

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext, egui};

use self::{document::Document, forecast::Forecast};
use crate::{
    bot::{Player, PlayerGroup},
    client::{
        base::{FrameSystems, MenuPage, Notices, Waker, open_page},
        files::{Catalog, FilesChanged, Watched},
        play::LiveBoard,
        ui::{El, Ui, egui_layer::colour},
    },
    data::{Folder, Library},
    rules::{Axis, Level, Repeat, Rules, TrackKind},
};

struct Simulated {
    name: String,
    profile: Player,
    is_shown: bool,
}

impl Simulated {
    fn title(&self, ui: &Ui) -> String {
        self.profile.about.get(&ui.words.code).unwrap_or(&self.name).into()
    }
}

/// Who has the live board.
#[derive(Clone, Copy, PartialEq)]
enum Watch {
    Nobody,
    Myself,
    Player(usize),
    /// One game of the forecast, from shortly before its end.
    Ending {
        player: usize,
        seed: u64,
        seconds: f64,
    },
}

#[derive(Resource)]
pub(super) struct Studio {
    document: Document,
    compared: Option<Rules>,
    players: Vec<Simulated>,
    forecast: Option<Forecast>,
    /// What the forecast is of.
    forecast_of: Option<(Rules, Option<Rules>, Vec<bool>)>,
    track: TrackKind,
    /// The first and last level plotted, and the chosen one.
    levels: (Level, Level),
    level: Level,
    handles: Vec<(Level, egui::Pos2)>,
    dragged: Option<(Level, curve_editor::Scale)>,
    watch: Watch,
    wanted: Option<Watch>,
    /// Something that would lose the edits, waiting for an answer.
    leaving: Option<toolbar::Departure>,
    /// A list or a field was open in the last frame. egui closes it before we see the key.
    escape_is_taken: bool,
}

pub(super) fn plugin(app: &mut App) {
    let is_open = || in_state(MenuPage::Studio).and_then(resource_exists::<Studio>);
    app.add_systems(EguiPrimaryContextPass, show.run_if(is_open()))
        .add_systems(Update, follow_files.run_if(is_open()).in_set(FrameSystems::Screen));
    app.add_systems(
        OnExit(MenuPage::Studio),
        (LiveBoard::close, |world: &mut World| drop(world.remove_resource::<Studio>())),
    );
}

pub(super) fn open(world: &mut World, name: &str) {
    let library = world.resource::<Catalog>().library.clone();
    let document = match Document::open(&library, name) {
        Ok(document) => document,
        Err(error) => return world.resource_mut::<Notices>().warn("notice.broken-file", &[&error.summary()]),
    };
    world.resource::<Watched>().add(library.tree(Folder::Rules, name).iter().flat_map(|tree| tree.files()));
    let (players, levels) = (players(&library, &document.saved), document.saved.plotted_levels().into_inner());
    world.insert_resource(Studio {
        document,
        players,
        levels,
        compared: None,
        forecast: None,
        forecast_of: None,
        track: TrackKind::Gravity,
        level: levels.0,
        handles: Vec::new(),
        dragged: None,
        watch: Watch::Nobody,
        wanted: Some(Watch::Nobody),
        leaving: None,
        escape_is_taken: false,
    });
    open_page(world, MenuPage::Studio);
}

fn players(library: &Library, rules: &Rules) -> Vec<Simulated> {
    let is_console = matches!(rules.ruleset().controls.repeat, Repeat::SharedCounter { .. });
    let load = |name: String| {
        let profile: Player = library.load(Folder::Players, &name).ok()?;
        let is_shown = is_console || profile.group != PlayerGroup::Console;
        (profile.group != PlayerGroup::Bot).then_some(Simulated { name, profile, is_shown })
    };
    library.list(Folder::Players).into_keys().filter_map(load).collect()
}

impl Studio {
    fn axis_key(&self) -> &'static str {
        if self.document.curve().by == Axis::Seconds { "studio.second" } else { "studio.level" }
    }

    fn keep_forecast_current(&mut self, waker: &Waker) {
        let wanted = Some((
            self.document.edited.clone(),
            self.compared.clone(),
            self.players.iter().map(|player| player.is_shown).collect(),
        ));
        if wanted != self.forecast_of {
            let players: Vec<_> = self
                .players
                .iter()
                .enumerate()
                .filter(|(_, player)| player.is_shown)
                .map(|(index, player)| (index, &player.profile))
                .collect();
            self.forecast = Some(Forecast::start(&self.document.edited, self.compared.as_ref(), &players, waker));
            self.forecast_of = wanted;
        }
    }

    /// Asks about unsaved edits, if there are any, and then quits.
    pub fn quit(&mut self) {
        self.leaving = Some(toolbar::Departure::Quit);
    }

    pub fn probe(&self) -> serde_json::Value {
        let handles: Vec<_> = self.handles.iter().map(|(level, at)| (level, at.x, at.y)).collect();
        serde_json::json!({"unsaved": self.document.is_unsaved(), "handles": handles, "games": self.forecast.as_ref().map_or(0, Forecast::played)})
    }
}

fn follow_files(
    mut studio: ResMut<Studio>,
    mut changed: MessageReader<FilesChanged>,
    catalog: Res<Catalog>,
    mut ui: ResMut<Ui>,
    mut notices: ResMut<Notices>,
) {
    if changed.read().count() > 0
        && let Err(error) = studio.document.reload(&catalog.library)
    {
        notices.warn("notice.broken-file", &[&error.summary()]);
    }
    ui.focus.keys_taken = true;
    ui.focus.pointer_taken = true;
    ui.show(El::layer());
}

fn show(world: &mut World) {
    let Ok(mut context) = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>().single_mut(world) else {
        return;
    };
    let context = context.get_mut().clone();
    let departure = world.resource_scope(|world, mut studio: Mut<Studio>| {
        let departure =
            world.resource_scope(|world, mut game: Mut<Ui>| lay_out(&context, world, &mut studio, &mut game));
        if studio.dragged.is_none() && !context.egui_is_using_pointer() && !context.egui_wants_keyboard_input() {
            studio.document.settle();
        }
        studio.keep_forecast_current(world.resource());
        board::keep_up(world, &mut studio);
        departure
    });
    match departure {
        Some(toolbar::Departure::Menu) => open_page(world, MenuPage::Main),
        Some(toolbar::Departure::Quit) => drop(world.write_message(AppExit::Success)),
        Some(toolbar::Departure::Open(name)) => open(world, &name),
        None => {}
    }
}

fn lay_out(
    context: &egui::Context,
    world: &mut World,
    studio: &mut Studio,
    game: &mut Ui,
) -> Option<toolbar::Departure> {
    let screen = context.content_rect();
    let mut root = egui::Ui::new(
        context.clone(),
        "studio".into(),
        egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(screen),
    );
    let margin = |x: i8, y: i8| egui::Frame::new().inner_margin(egui::Margin::symmetric(x, y));
    let bar = egui::Panel::top("bar")
        .resizable(false)
        .show_separator_line(false)
        .frame(margin(18, 10).fill(colour(game.look.panel)));
    let departure = bar.show(&mut root, |ui| toolbar::show(ui, world, studio, game)).inner;
    let foot = egui::Panel::bottom("foot").resizable(false).show_separator_line(false).frame(margin(18, 6));
    foot.show(&mut root, |ui| {
        ui.label(
            egui::RichText::new(format!("{}   {}", game.say("studio.how"), game.say("studio.caveat"))).small().weak(),
        )
    });
    let room = root.available_rect_before_wrap().shrink2(egui::vec2(18.0, 0.0)).with_min_y(root.cursor().top() + 12.0);
    let (side, plots) = room.split_left_right_at_x(room.left() + (room.width() * 0.26).clamp(190.0, 320.0));
    let (upper, lower) = plots.with_min_x(plots.left() + 16.0).split_top_bottom_at_fraction(0.5);
    board::show(&mut root.new_child(egui::UiBuilder::new().max_rect(side)), studio, game, world);
    let panels: [(egui::Rect, fn(&mut egui::Ui, &mut Studio, &Ui)); 2] =
        [(upper.with_max_y(upper.bottom() - 12.0), curve_editor::show), (lower, survival_plot::show)];
    for (index, (rect, show)) in panels.into_iter().enumerate() {
        root.painter().rect_filled(rect, 12.0 * game.look.roundness, colour(game.look.panel));
        show(
            &mut root.new_child(egui::UiBuilder::new().id_salt(index).max_rect(rect.shrink2(egui::vec2(16.0, 12.0)))),
            studio,
            game,
        );
    }
    messages::show_notices(context, &mut world.resource_mut(), game);
    studio.escape_is_taken = context.egui_wants_keyboard_input() || egui::Popup::is_any_open(context);
    departure
}
