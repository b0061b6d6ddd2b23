//! The ways of setting up a room that the player has saved.

use serde::{Deserialize, Serialize};

use crate::{
    data::{Fault, Schema, within},
    online::protocol::RoomPlan,
    platform::storage::make_private_folder,
    store::{Home, Notice, Stored},
};

const FILE: &str = "presets.ron";
pub const MAX_PRESETS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Presets {
    version: u32,
    /// The latest first. Each is known by its room's title, and has its rules written out.
    pub rooms: Vec<RoomPlan>,
}

impl Default for Presets {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            rooms: Vec::new(),
        }
    }
}

impl Presets {
    pub fn has(&self, title: &str) -> bool {
        self.rooms.iter().any(|room| room.settings.title == title)
    }

    /// It takes the place of one with the same title.
    pub fn keep(&mut self, plan: &RoomPlan) {
        self.forget(&plan.settings.title);
        self.rooms.insert(0, plan.clone());
    }

    pub fn forget(&mut self, title: &str) {
        self.rooms.retain(|room| room.settings.title != title);
    }
}

impl Schema for Presets {
    fn validate(&self) -> Result<(), Fault> {
        within("version", self.version, 1..=Self::VERSION)
    }
}

impl Stored for Presets {
    const VERSION: u32 = 1;
}

impl Home {
    pub fn presets(&self) -> (Presets, Option<Notice>) {
        Presets::load(&self.online_path(FILE))
    }

    pub fn change_presets(&self, change: impl FnOnce(&mut Presets)) -> Result<(), Notice> {
        let path = self.online_path(FILE);
        make_private_folder(&self.online_path(""))
            .map_err(|why| Notice::cannot_write(&path, &why))?;
        Presets::update(&path, change)
    }
}
