//! Where the Studio's panels go.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{EguiContext, PrimaryEguiContext, egui};

use super::{Catalog, Notices, Studio, Waker, board, curve_editor, messages, survival_plot, toolbar};
use crate::client::{
    controls::Devices,
    play::{Exhibit, Fields},
    ui::{Ui, egui_layer::colour},
    view::AllEffects,
};

/// What the panels use of the rest of the game.
#[derive(SystemParam)]
pub(super) struct Surroundings<'w, 's> {
    pub catalog: Res<'w, Catalog>,
    pub devices: Res<'w, Devices>,
    pub notices: ResMut<'w, Notices>,
    pub exhibit: Option<Res<'w, Exhibit>>,
    pub fields: Fields<'w, 's>,
    pub effects: AllEffects<'w, 's>,
}

pub(super) fn show(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    mut studio: ResMut<Studio>,
    mut game: ResMut<Ui>,
    mut surroundings: Surroundings,
    waker: Res<Waker>,
) {
    let context = context.get_mut().clone();
    lay_out(&context, &mut surroundings, &mut studio, &mut game);
    if studio.dragged.is_none() && !context.egui_is_using_pointer() && !context.egui_wants_keyboard_input() {
        studio.document.settle();
    }
    studio.keep_forecast_current(&waker);
    if studio.leaving.is_some() && !studio.document.is_unsaved() {
        waker.wake();
    }
}

fn lay_out(context: &egui::Context, surroundings: &mut Surroundings, studio: &mut Studio, game: &mut Ui) {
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
    bar.show(&mut root, |ui| toolbar::show(ui, surroundings, studio, game));
    let foot = egui::Panel::bottom("foot").resizable(false).show_separator_line(false).frame(margin(18, 6));
    foot.show(&mut root, |ui| {
        ui.label(
            egui::RichText::new(format!("{}   {}", game.say("studio.how"), game.say("studio.caveat"))).small().weak(),
        )
    });
    let room = root.available_rect_before_wrap().shrink2(egui::vec2(18.0, 0.0)).with_min_y(root.cursor().top() + 12.0);
    let (side, plots) = room.split_left_right_at_x(room.left() + (room.width() * 0.26).clamp(190.0, 320.0));
    let (upper, lower) = plots.with_min_x(plots.left() + 16.0).split_top_bottom_at_fraction(0.5);
    board::show(&mut root.new_child(egui::UiBuilder::new().max_rect(side)), studio, game, surroundings);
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
    messages::show_notices(context, &mut surroundings.notices, game);
    studio.escape_is_taken = context.egui_wants_keyboard_input() || egui::Popup::is_any_open(context);
}
