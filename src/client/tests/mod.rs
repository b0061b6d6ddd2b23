//! The client's logic in a headless `App`, driven by the messages that real devices send.

mod campaigns;
mod club;
mod fitting;
mod gamepad;
mod importing;
mod keyboard;
mod language;
mod matches;
mod modes;
mod online;
mod retries;
mod session;
mod storage;
mod tools;
mod touch;
mod wandering;

use std::{path::Path, sync::Arc, time::Duration};

use bevy::{
    ecs::system::RunSystemOnce,
    input::{
        ButtonState,
        gamepad::{RawGamepadButtonChangedEvent, RawGamepadEvent},
        keyboard::{Key, KeyboardInput, NativeKey},
    },
    prelude::*,
    state::app::StatesPlugin,
    window::{WindowEvent, WindowFocused},
};
use tempfile::TempDir;

use crate::{
    client::{
        base::{CurrentScreen, Frame, Jobs, Notices, UserFolder},
        files::{Catalog, CatalogRead, Prefs},
        play::{GameResult, Plan, Session, SessionRequest},
        ui::Ui,
    },
    game::{rules::RuleSource, sim::FieldView, versus::Match},
    platform::storage::write_atomically,
    store::Home,
};

pub(super) struct Rig {
    pub app: App,
    pub home: Arc<TempDir>,
    pad: Entity,
}

impl Rig {
    pub fn new() -> Self {
        Self::in_home(Arc::new(tempfile::tempdir().unwrap()))
    }

    fn in_home(home: Arc<TempDir>) -> Self {
        let mut app = App::new();
        app.insert_resource(UserFolder(Home(home.path().into())))
            .add_message::<RawGamepadEvent>();
        app.add_plugins((StatesPlugin, super::app::logic));
        app.world_mut()
            .resource_mut::<Prefs>()
            .language
            .get_or_insert("en".into());
        let pad = app.world_mut().spawn_empty().id();
        let mut rig = Self { app, home, pad };
        rig.focus(true).wait(50);
        rig
    }

    /// A game of these rules, with the countdown just begun.
    fn counting_down(rules: &str) -> Self {
        let mut rig = Self::new();
        rig.start(rules, |plan| plan);
        rig
    }

    pub fn playing(rules: &str) -> Self {
        let mut rig = Self::counting_down(rules);
        rig.until("Playing/Running");
        rig
    }

    pub fn start(&mut self, rules: &str, change: impl FnOnce(Plan) -> Plan) -> &mut Self {
        let source = RuleSource::named(rules);
        let rules = source
            .load(&self.app.world().resource::<Catalog>().library)
            .unwrap();
        let plan = change(Plan {
            seed: Some(1),
            ..Plan::solo(Some(source), &rules)
        });
        self.app
            .world_mut()
            .write_message(SessionRequest::Start(plan));
        self.frame(16).frame(16)
    }

    /// Quits, and starts the game again on the same folder.
    pub fn relaunch(mut self) -> Self {
        self.app.world_mut().write_message(AppExit::Success);
        self.frame(16);
        Self::in_home(self.home)
    }

    pub fn frame(&mut self, ms: u64) -> &mut Self {
        self.app.world_mut().resource_mut::<Frame>().fixed_delta = Some(Duration::from_millis(ms));
        self.app.update();
        self
    }

    pub fn wait(&mut self, ms: u64) -> &mut Self {
        (0..ms.div_ceil(16)).for_each(|_| _ = self.frame(16));
        self
    }

    /// Lets the disk catch up.
    pub fn settle(&mut self) -> &mut Self {
        self.app.world().resource::<Jobs>().flush();
        self.frame(16).frame(16)
    }

    pub fn until(&mut self, screen: &str) -> &mut Self {
        for _ in 0..200 {
            if self.screen() == screen {
                return self;
            }
            self.settle();
        }
        panic!("still on {}, not {screen}", self.screen());
    }

    /// Runs frames, with time standing still, until another thread has made `done` true.
    pub fn await_thread(&mut self, done: impl Fn(&Self) -> bool) {
        let deadline = std::time::Instant::now() + Duration::from_secs(60);
        while !done(self) {
            assert!(
                std::time::Instant::now() < deadline,
                "the other thread never answered"
            );
            self.frame(0);
            std::thread::yield_now();
        }
    }

    fn typed(&mut self, key_code: KeyCode, logical_key: Key, state: ButtonState) -> &mut Self {
        let key = KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        };
        self.app
            .world_mut()
            .write_message(WindowEvent::KeyboardInput(key));
        self
    }

    pub fn down(&mut self, key: KeyCode) -> &mut Self {
        self.typed(
            key,
            Key::Unidentified(NativeKey::Unidentified),
            ButtonState::Pressed,
        )
    }

    pub fn up(&mut self, key: KeyCode) -> &mut Self {
        self.typed(
            key,
            Key::Unidentified(NativeKey::Unidentified),
            ButtonState::Released,
        )
    }

    /// A press and its release, with no frame between or after them.
    fn tap(&mut self, key: KeyCode) -> &mut Self {
        self.down(key).up(key)
    }

    pub fn keys(&mut self, keys: &[KeyCode]) -> &mut Self {
        keys.iter().for_each(|&key| _ = self.tap(key).wait(48));
        self
    }

    fn button(&mut self, button: GamepadButton, value: f32) -> &mut Self {
        self.app.world_mut().write_message(RawGamepadEvent::Button(
            RawGamepadButtonChangedEvent::new(self.pad, button, value),
        ));
        self
    }

    fn buttons(&mut self, buttons: &[GamepadButton]) -> &mut Self {
        buttons
            .iter()
            .for_each(|&button| _ = self.button(button, 1.0).button(button, 0.0).wait(96));
        self
    }

    fn focus(&mut self, focused: bool) -> &mut Self {
        self.app
            .world_mut()
            .write_message(WindowEvent::WindowFocused(WindowFocused {
                window: Entity::PLACEHOLDER,
                focused,
            }));
        self
    }

    /// The action of the control that has the focus, as `Debug` writes it.
    pub fn focused(&self) -> String {
        self.ui()
            .focus
            .id()
            .map(|id| format!("{id:?}"))
            .unwrap_or_default()
    }

    /// Tests find a control as a player does, by the words on it: `id` is their key. Or it is its action.
    pub fn is_on(&self, id: &str) -> bool {
        let words = self.ui().words.find(id);
        self.focused() == id
            || self
                .ui()
                .focused_texts()
                .iter()
                .any(|text| Some(text.as_str()) == words)
    }

    /// Moves the focus down to a control.
    pub fn reach(&mut self, id: &str) -> &mut Self {
        for _ in 0..60 {
            if self.is_on(id) {
                return self;
            }
            self.keys(&[KeyCode::ArrowDown]);
        }
        panic!("no control {id} on {}", self.screen());
    }

    pub fn choose(&mut self, id: &str) -> &mut Self {
        self.reach(id).keys(&[KeyCode::Enter])
    }

    /// Answers yes to the question that must be open.
    pub fn agree(&mut self) -> &mut Self {
        assert!(
            self.ui().focus.is_asking(),
            "no question on {}",
            self.screen()
        );
        self.keys(&[KeyCode::ArrowRight, KeyCode::Enter])
    }

    /// Goes back to the first screen, and from there to the page with this name.
    pub fn visit(&mut self, page: &str) -> &mut Self {
        for _ in 0..6 {
            if self.screen() != "Menu/Main" {
                self.keys(&[KeyCode::Escape]);
            }
        }
        match page {
            "menu.modes" => self.choose("menu.play").choose(page),
            "menu.replays" | "menu.studio" => self.choose("menu.more").choose(page),
            _ => self.choose(page),
        }
    }

    pub fn choose_in_row(&mut self, id: &str) -> &mut Self {
        for _ in 0..8 {
            if self.is_on(id) {
                return self.keys(&[KeyCode::Enter]);
            }
            self.keys(&[KeyCode::ArrowRight]);
        }
        panic!("no control {id} in this row of {}", self.screen());
    }

    /// Drops pieces until the game is over, and waits for the results.
    pub fn top_out(&mut self) -> &mut Self {
        while self.screen() == "Playing/Running" {
            self.keys(&[KeyCode::Space]);
        }
        self.wait(1000).settle()
    }

    /// Saves a file in the user's folder, and does what the watcher does on seeing it.
    pub fn save_file(&mut self, path: impl AsRef<Path>, text: &str) -> &mut Self {
        write_atomically(&self.home.path().join(path), text.as_bytes()).unwrap();
        let catalog = Catalog::load(self.get::<Catalog>().library.clone());
        self.app.world_mut().write_message(CatalogRead(catalog));
        self.wait(48)
    }

    pub fn drop_file(&mut self, file: &Path) -> &mut Self {
        let dropped = bevy::window::FileDragAndDrop::DroppedFile {
            window: Entity::PLACEHOLDER,
            path_buf: file.into(),
        };
        self.app.world_mut().write_message(dropped);
        self
    }

    pub fn screen(&mut self) -> String {
        self.app
            .world_mut()
            .run_system_once(|current_screen: CurrentScreen| current_screen.name())
            .unwrap()
    }

    pub fn ui(&self) -> &Ui {
        self.app.world().resource()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.ui().texts().iter().any(|shown| shown.contains(text))
    }

    pub fn noticed(&self, key: &str) -> bool {
        self.app
            .world()
            .resource::<Notices>()
            .keys()
            .any(|shown| shown == key)
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn contest(&self) -> &Match {
        self.get()
    }

    pub fn verdict(&self) -> &GameResult {
        self.get()
    }

    fn session(&self) -> &Session {
        self.app.world().resource()
    }

    pub fn field(&self) -> FieldView<'_> {
        self.contest().game().view(self.app.world())
    }

    fn x(&self) -> i8 {
        self.field().active.falling.unwrap().place.x
    }

    pub fn pieces(&self) -> u32 {
        self.field().score.pieces
    }

    fn prefs(&mut self) -> Mut<'_, Prefs> {
        self.app.world_mut().resource_mut()
    }
}
