//! Work that must not hold up a frame. The disk has one thread, so that its jobs keep their order.

use std::sync::{
    Mutex,
    mpsc::{self, Receiver, Sender},
};

use bevy::prelude::*;

use super::{FrameSystems, Notices, UserFolder, Waker};
use crate::store::{Home, Notice};

type DiskJob = Box<dyn FnOnce(&Home) + Send>;
type Result = Box<dyn FnOnce(&mut World) + Send>;

#[derive(Resource, Clone)]
pub(in crate::client) struct Jobs {
    disk: Sender<DiskJob>,
    results: Sender<Result>,
    waker: Waker,
}

#[derive(Resource)]
struct Results(Mutex<Receiver<Result>>);

impl Jobs {
    /// Hands a result to the next frame.
    pub fn deliver(&self, apply: impl FnOnce(&mut World) + Send + 'static) {
        if self.results.send(Box::new(apply)).is_ok() {
            self.waker.wake();
        }
    }

    /// Runs `job` after all earlier ones. A failure becomes a notice, and play goes on.
    pub fn write(&self, job: impl FnOnce(&Home) -> std::result::Result<(), Notice> + Send + 'static) {
        let this = self.clone();
        self.on_disk(move |home| job(home).unwrap_or_else(|notice| this.report(notice)));
    }

    /// As `write`, and the next frame gets the result.
    pub fn read<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Home) -> std::result::Result<T, Notice> + Send + 'static,
        apply: impl FnOnce(&mut World, T) + Send + 'static,
    ) {
        let this = self.clone();
        self.write(move |home| job(home).map(|value| this.deliver(|world| apply(world, value))));
    }

    /// Runs `job` on a thread of its own.
    pub fn spawn<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
        apply: impl FnOnce(&mut World, T) + Send + 'static,
    ) {
        let this = self.clone();
        std::thread::spawn(move || {
            let value = job();
            this.deliver(|world| apply(world, value));
        });
    }

    /// Waits until all that has been asked for is on disk.
    pub fn flush(&self) {
        let (done, wait) = mpsc::channel::<()>();
        self.on_disk(move |_| drop(done));
        let _ = wait.recv_timeout(std::time::Duration::from_secs(10));
    }

    fn report(&self, notice: Notice) {
        self.deliver(move |world| world.resource_mut::<Notices>().report(notice));
    }

    fn on_disk(&self, job: impl FnOnce(&Home) + Send + 'static) {
        if self.disk.send(Box::new(job)).is_err() {
            error!("the disk thread has stopped, so nothing more is saved");
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    let home = app.world().resource::<UserFolder>().0.clone();
    let (disk, jobs) = mpsc::channel::<DiskJob>();
    let (results, arrived) = mpsc::channel();
    std::thread::spawn(move || jobs.iter().for_each(|job| job(&home)));
    app.insert_resource(Jobs { disk, results, waker: app.world().resource::<Waker>().clone() });
    app.insert_resource(Results(Mutex::new(arrived))).add_systems(Update, apply_results.in_set(FrameSystems::Listen));
}

fn apply_results(world: &mut World) {
    while let Some(apply) = world.resource::<Results>().0.lock().ok().and_then(|arrived| arrived.try_recv().ok()) {
        apply(world);
    }
}
