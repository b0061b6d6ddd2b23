//! The developers' overlay, on F3.

mod cheats;
mod inspect;
mod profile;
mod travel;

use std::{collections::VecDeque, time::Instant};

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext, egui};
use egui_plot::{Line, Plot, PlotPoints};

use crate::{
    client::{
        base::{AppState, Frame, FrameSystems},
        controls::{Devices, OVERLAY_KEY},
        play::{GameTimer, Session},
        ui::Ui,
    },
    versus::Match,
};

#[cfg(test)]
pub(super) use {
    inspect::script_line,
    travel::{go_to, run_from_here},
};

const FRAMES_KEPT: usize = 240;

#[derive(Resource, Default)]
pub(super) struct Overlay {
    pub is_open: bool,
    paints: bool,
    /// In milliseconds: from one frame to the next, and inside our own `Update`.
    frames: VecDeque<(f64, f64)>,
    update_began: Option<Instant>,
    timings: Vec<(&'static str, f64)>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Overlay>()
        .add_systems(EguiPrimaryContextPass, show.run_if(|overlay: Res<Overlay>| overlay.is_open));
    app.add_systems(
        Update,
        (
            start_watch.before(FrameSystems::Listen),
            toggle.in_set(FrameSystems::Receive),
            stop_watch.after(FrameSystems::Present),
        ),
    );
}

impl Overlay {
    /// How long our own systems took in the last frames, oldest first.
    pub fn update_ms(&self) -> impl Iterator<Item = f64> {
        self.frames.iter().map(|frame| frame.1)
    }
}

fn toggle(devices: Res<Devices>, mut overlay: ResMut<Overlay>, mut timer: ResMut<GameTimer>, mut commands: Commands) {
    if devices.presses().any(|edge| edge.control.name == OVERLAY_KEY) {
        overlay.is_open ^= true;
        if timer.is_frozen() {
            commands.queue(travel::run_from_here);
        }
        timer.speed = 1.0;
    }
}

fn start_watch(mut overlay: ResMut<Overlay>) {
    overlay.update_began = Some(Instant::now());
}

fn stop_watch(mut overlay: ResMut<Overlay>, frame: Res<Frame>) {
    let own = overlay.update_began.map_or(0.0, |began| began.elapsed().as_secs_f64());
    if overlay.frames.len() == FRAMES_KEPT {
        overlay.frames.pop_front();
    }
    overlay.frames.push_back((frame.delta.as_secs_f64() * 1000.0, own * 1000.0));
}

fn show(world: &mut World) {
    let Ok(mut context) = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>().single_mut(world) else {
        return;
    };
    let context = context.get_mut().clone();
    let state = *world.resource::<State<AppState>>().get();
    let height = context.content_rect().height() - 70.0;
    world.resource_scope(|world, mut overlay: Mut<Overlay>| {
        egui::Window::new("Developer (F3)").default_pos([8.0, 8.0]).default_size([300.0, height]).vscroll(true).show(
            &context,
            |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.label(format!("State: {state:?}"));
                frame_plot(ui, &overlay);
                let Some(contest) = world.get_resource::<Match>() else { return };
                let (game, can_edit) = (contest.game(), contest.is_solo() && !contest.is_round_over());
                let section = |title: &str, open: bool| egui::CollapsingHeader::new(title).default_open(open);
                if can_edit {
                    section("Time", true).show(ui, |ui| travel::controls(ui, world, game));
                }
                section("Piece", true).show(ui, |ui| inspect::piece(ui, &game.view(world), game.tape(world)));
                if can_edit {
                    section("Cheats (bar a record)", false)
                        .show(ui, |ui| cheats::controls(ui, world, game, &mut overlay.paints));
                }
                section("Time in each system", false)
                    .show(ui, |ui| profile::table(ui, world, game, &mut overlay.timings));
                section("Components", false).show(ui, |ui| inspect::components(ui, &game.view(world)));
                inspect::copy_button(ui, world, game);
            },
        );
        if state == AppState::Playing && world.contains_resource::<Session>() {
            cheats::over_the_well(&context, world, overlay.paints);
        }
    });
    // Tab, the arrows and Space belong to the game.
    if state == AppState::Playing {
        context.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
    }
    world.resource_mut::<Ui>().focus.pointer_taken |= context.is_pointer_over_egui();
}

fn frame_plot(ui: &mut egui::Ui, overlay: &Overlay) {
    let (between, own) = overlay.frames.back().copied().unwrap_or_default();
    ui.label(format!("Frame {between:.1} ms, our systems {own:.2} ms"));
    let line = |name: &str, pick: fn(&(f64, f64)) -> f64| {
        Line::new(
            name,
            PlotPoints::from_ys_f64(&overlay.frames.iter().map(|frame| pick(frame).min(120.0)).collect::<Vec<_>>()),
        )
    };
    Plot::new("frames")
        .height(64.0)
        .include_y(0.0)
        .show_axes([false, true])
        .allow_drag(false)
        .allow_scroll(false)
        .allow_zoom(false)
        .show(ui, |plot| {
            plot.line(line("between frames", |frame| frame.0));
            plot.line(line("our systems", |frame| frame.1));
        });
}
