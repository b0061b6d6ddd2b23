//! The event loop sleeps until there is an event, or something calls the `Waker`.

use std::{sync::Mutex, time::Duration};

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{PipelineCache, PipelineDescriptor},
    },
    winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent},
};

use crate::client::base::Waker;

pub(super) fn plugin(app: &mut App) {
    // With no timeout at all, winit reports every wake-up as a timeout, and Bevy draws for ever.
    let reactive = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    app.insert_resource(WinitSettings {
        focused_mode: reactive,
        unfocused_mode: reactive,
    });
    app.add_systems(Startup, connect_waker);
    let waker = app.world().resource::<Waker>().clone();
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render
            .insert_resource(waker)
            .add_systems(Render, await_shaders.in_set(RenderSystems::Cleanup));
    }
}

/// What a pipeline draws is left out until it is ready, and a still screen would stay that way.
fn await_shaders(pipelines: Res<PipelineCache>, waker: Res<Waker>, mut were_waiting: Local<bool>) {
    // Where there are no compute shaders, Bevy leaves one of its own waiting for ever.
    let draws = |id: usize| {
        let descriptor = pipelines
            .pipelines()
            .nth(id)
            .map(|pipeline| &pipeline.descriptor);
        matches!(
            descriptor,
            Some(PipelineDescriptor::RenderPipelineDescriptor(_))
        )
    };
    let are_waiting = pipelines.waiting_pipelines().any(draws);

    if std::mem::replace(&mut *were_waiting, are_waiting) || are_waiting {
        waker.wake();
    }
}

fn connect_waker(proxy: Option<Res<EventLoopProxyWrapper>>, waker: Res<Waker>) {
    let Some(proxy) = proxy else { return };
    let proxy = Mutex::new((**proxy).clone());
    waker.connect(move || {
        if let Ok(proxy) = proxy.lock() {
            let _ = proxy.send_event(WinitUserEvent::WakeUp);
        }
    });
}
