//! The threads that connections and a hosted server run on. They start when they are first needed.

use std::sync::OnceLock;

use bevy::prelude::*;
use tokio::runtime::{Builder, Runtime};

#[derive(Resource, Default)]
pub(super) struct NetworkThreads(OnceLock<Result<Runtime, String>>);

impl NetworkThreads {
    pub fn get(&self) -> Result<&Runtime, String> {
        let start =
            || Builder::new_multi_thread().worker_threads(2).enable_all().build().map_err(|why| why.to_string());
        self.0.get_or_init(start).as_ref().map_err(Clone::clone)
    }
}

impl Drop for NetworkThreads {
    /// A name that is still being looked up must not keep the game from closing.
    fn drop(&mut self) {
        if let Some(Ok(runtime)) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
