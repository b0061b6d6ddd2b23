//! The state machine.

use bevy::prelude::*;

use super::Frame;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::client) enum AppState {
    #[default]
    Menu,
    Playing,
    Paused,
    GameOver,
}

#[derive(SubStates, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[source(AppState = AppState::Menu)]
pub(in crate::client) enum MenuPage {
    #[default]
    Main,
    Modes,
    Lobby,
    Replays,
    Records,
    Viewer,
    Studio,
    Settings,
    Controls,
    Handling,
}

#[derive(SubStates, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[source(AppState = AppState::Playing)]
pub(in crate::client) enum PlayPhase {
    #[default]
    Countdown,
    Running,
}

#[derive(SubStates, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[source(AppState = AppState::GameOver)]
pub(in crate::client) enum ResultsPage {
    #[default]
    Summary,
    Review,
}

pub(super) fn plugin(app: &mut App) {
    app.init_state::<AppState>()
        .add_sub_state::<MenuPage>()
        .add_sub_state::<PlayPhase>()
        .add_sub_state::<ResultsPage>();
    app.add_systems(PostUpdate, (hurry::<AppState>, hurry::<MenuPage>, hurry::<PlayPhase>, hurry::<ResultsPage>));
}

/// A change of state happens in the next frame, which a still screen would never ask for.
fn hurry<S: bevy::state::state::FreelyMutableState>(next: Res<NextState<S>>, mut frame: ResMut<Frame>) {
    if !matches!(*next, NextState::Unchanged) {
        frame.wake_now();
    }
}

pub(in crate::client) fn go<S: bevy::state::state::FreelyMutableState>(world: &mut World, state: S) {
    world.resource_mut::<NextState<S>>().as_mut().set_if_neq(state);
}

pub(in crate::client) fn open_page(world: &mut World, page: MenuPage) {
    go(world, AppState::Menu);
    go(world, page);
}

/// The name of the screen that is up.
#[derive(bevy::ecs::system::SystemParam)]
pub(in crate::client) struct CurrentScreen<'w> {
    pub state: Res<'w, State<AppState>>,
    page: Option<Res<'w, State<MenuPage>>>,
    phase: Option<Res<'w, State<PlayPhase>>>,
    results: Option<Res<'w, State<ResultsPage>>>,
}

impl CurrentScreen<'_> {
    pub fn name(&self) -> String {
        let inner = self.page.as_ref().map(|page| format!("/{:?}", page.get()));
        let inner = inner.or(self.phase.as_ref().map(|phase| format!("/{:?}", phase.get())));
        let inner = inner.or(self.results.as_ref().map(|page| format!("/{:?}", page.get())));
        format!("{:?}{}", self.state.get(), inner.unwrap_or_default())
    }

    pub fn is_page(&self, page: MenuPage) -> bool {
        self.page.as_ref().is_some_and(|current| *current.get() == page)
    }
}
