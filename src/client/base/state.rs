//! The state machine.

use bevy::{
    ecs::system::SystemParam,
    prelude::*,
    state::state::{FreelyMutableState, StateTransitionSystems},
};

use super::{AskForFrames, Frame};

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AppState {
    #[default]
    Menu,
    Playing,
    Paused,
    GameOver,
}

#[derive(SubStates, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[source(AppState = AppState::Menu)]
pub enum MenuPage {
    #[default]
    Main,
    /// The modes to begin with.
    Play,
    /// What the first screen has no room for.
    More,
    Modes,
    /// The list of modes again, to choose one for another page.
    Picker,
    Customise,
    /// The stages of a campaign.
    Campaign,

    Lobby,
    Replays,
    Records,
    Twin,
    Career,
    /// The review of a game that is no longer the one being played.
    Review,
    Lessons,
    Puzzles,
    Openers,
    Sandbox,
    /// How a lesson, a puzzle or an opener went.
    Outcome,
    Viewer,
    Studio,
    Settings,
    Controls,
    Handling,
    TouchButtons,
    /// The first page of online play.
    Servers,
    Name,
    /// Asks for an invitation's code, or one that links this computer to a name.
    PassCode,
    Hall,
    Room,
    Boards,
    History,
    Account,
    /// The bracket of the one that the player attends.
    Tournament,
    NewTournament,
    Admin,
    /// Why online play has ended.
    Trouble,
}

#[derive(SubStates, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[source(AppState = AppState::Playing)]
pub enum PlayPhase {
    #[default]
    Countdown,
    Running,
}

#[derive(SubStates, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[source(AppState = AppState::GameOver)]
pub enum ResultsPage {
    #[default]
    Summary,
    Review,
}

pub(super) fn plugin(app: &mut App) {
    app.init_state::<AppState>()
        .add_sub_state::<MenuPage>()
        .add_sub_state::<PlayPhase>()
        .add_sub_state::<ResultsPage>();
    app.init_resource::<Trail>().add_systems(
        StateTransition,
        follow.after(StateTransitionSystems::EnterSchedules),
    );
    let hurries = (
        hurry::<AppState>,
        hurry::<MenuPage>,
        hurry::<PlayPhase>,
        hurry::<ResultsPage>,
    );
    app.add_systems(Last, hurries.in_set(AskForFrames));
}

/// A change of state happens in the next frame, which a still screen would never ask for.
fn hurry<S: FreelyMutableState>(next: Res<NextState<S>>, mut frame: ResMut<Frame>) {
    if !matches!(*next, NextState::Unchanged) {
        frame.wake_now();
    }
}

/// The pages that the player has come through, so that Esc can go back one step.
#[derive(Resource, Default)]
pub struct Trail {
    /// Without the first screen, which is before them all.
    pages: Vec<MenuPage>,
    is_on_the_last: bool,
}

impl MenuPage {
    /// Tabs of one page are one step. A page that needs something else to be open, such as a replay, is none.
    fn step(self) -> Option<Self> {
        match self {
            Self::Lessons | Self::Puzzles | Self::Openers | Self::Sandbox => Some(Self::Lessons),
            Self::Replays | Self::Records | Self::Twin | Self::Career => Some(Self::Replays),
            Self::Play | Self::More | Self::Modes | Self::Campaign | Self::Lobby => Some(self),
            Self::Servers | Self::Hall | Self::Boards | Self::History | Self::Tournament => {
                Some(self)
            }
            _ => None,
        }
    }
}

impl Trail {
    pub fn way_back(&self) -> MenuPage {
        self.pages
            .iter()
            .rev()
            .nth(self.is_on_the_last.into())
            .copied()
            .unwrap_or_default()
    }

    /// For pages that can no longer be shown.
    pub fn forget(&mut self, gone: &[MenuPage]) {
        self.pages.retain(|page| !gone.contains(page));
    }
}

fn follow(page: Option<Res<State<MenuPage>>>, mut trail: ResMut<Trail>) {
    let page = page.map(|page| *page.get());
    if page == Some(MenuPage::Main) {
        trail.pages.clear();
    }
    let page = page.filter(|page| page.step().is_some());
    trail.is_on_the_last = page.is_some();
    if let Some(page) = page {
        let before = trail
            .pages
            .iter()
            .take_while(|own| own.step() != page.step())
            .count();
        trail.pages.truncate(before);
        trail.pages.push(page);
    }
}

/// Goes to another screen.
#[derive(SystemParam)]
pub struct Navigator<'w> {
    state: ResMut<'w, NextState<AppState>>,
    page: ResMut<'w, NextState<MenuPage>>,
    phase: ResMut<'w, NextState<PlayPhase>>,
    results: ResMut<'w, NextState<ResultsPage>>,
    trail: Res<'w, Trail>,
}

impl Navigator<'_> {
    pub fn open(&mut self, page: MenuPage) {
        go(&mut self.state, AppState::Menu);
        go(&mut self.page, page);
    }

    /// Goes to the page that the player came from.
    pub fn back(&mut self) {
        self.open(self.trail.way_back());
    }

    pub fn play(&mut self, phase: PlayPhase) {
        go(&mut self.state, AppState::Playing);
        go(&mut self.phase, phase);
    }

    pub fn pause(&mut self) {
        go(&mut self.state, AppState::Paused);
    }

    pub fn show_results(&mut self, page: ResultsPage) {
        go(&mut self.state, AppState::GameOver);
        go(&mut self.results, page);
    }
}

/// Going to the state that is up already neither leaves it nor enters it.
fn go<S: FreelyMutableState>(next: &mut NextState<S>, state: S) {
    next.set_if_neq(state);
}

/// Each has a focus of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Screen {
    Menu(MenuPage),
    Playing,
    Paused,
    Results(ResultsPage),
}

/// The screen that is up.
#[derive(SystemParam)]
pub struct CurrentScreen<'w> {
    pub state: Res<'w, State<AppState>>,
    page: Option<Res<'w, State<MenuPage>>>,
    phase: Option<Res<'w, State<PlayPhase>>>,
    results: Option<Res<'w, State<ResultsPage>>>,
}

impl CurrentScreen<'_> {
    pub fn get(&self) -> Screen {
        match (&self.page, &self.results) {
            (Some(page), _) => Screen::Menu(*page.get()),
            (_, Some(page)) => Screen::Results(*page.get()),
            _ if self.phase.is_some() => Screen::Playing,
            _ => Screen::Paused,
        }
    }

    pub fn name(&self) -> String {
        let inner = self.page.as_ref().map(|page| format!("/{:?}", page.get()));
        let inner = inner.or(self
            .phase
            .as_ref()
            .map(|phase| format!("/{:?}", phase.get())));
        let inner = inner.or(self
            .results
            .as_ref()
            .map(|page| format!("/{:?}", page.get())));
        format!("{:?}{}", self.state.get(), inner.unwrap_or_default())
    }

    pub fn is_page(&self, page: MenuPage) -> bool {
        self.get() == Screen::Menu(page)
    }
}
