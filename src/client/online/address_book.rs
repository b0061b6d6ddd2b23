//! The player's name, the servers that they have been on, whom they have muted, and the rooms that they have saved.

use bevy::prelude::*;

use crate::{
    client::base::{Jobs, Notices, UserFolder},
    online::{
        connection::{Contacts, Presets},
        protocol::Identity,
    },
};

#[derive(Resource, Deref)]
pub struct AddressBook(Contacts);

impl AddressBook {
    /// Makes the change here, and in the file as it then is.
    pub fn change(&mut self, jobs: &Jobs, change: impl Fn(&mut Contacts) + Send + 'static) {
        change(&mut self.0);
        jobs.write(move |home| home.change_contacts(change));
    }

    pub fn is_muted(&self, identity: &Identity) -> bool {
        identity
            .name()
            .is_some_and(|name| self.muted.iter().any(|muted| muted.key() == name.key()))
    }
}

#[derive(Resource, Deref)]
pub struct RoomPresets(Presets);

impl RoomPresets {
    /// Makes the change here, and in the file as it then is.
    pub fn change(&mut self, jobs: &Jobs, change: impl Fn(&mut Presets) + Send + 'static) {
        change(&mut self.0);
        jobs.write(move |home| home.change_presets(change));
    }
}

pub(super) fn plugin(app: &mut App) {
    let (presets, notice) = app.world().resource::<UserFolder>().presets();
    app.world_mut().resource_mut::<Notices>().report_all(notice);
    app.insert_resource(RoomPresets(presets));
    let (contacts, notice) = app.world().resource::<UserFolder>().contacts();
    app.world_mut().resource_mut::<Notices>().report_all(notice);
    app.insert_resource(AddressBook(contacts));
}
