//! Chooses what to draw with: Vulkan, Metal or DirectX 12, or else OpenGL.
//!
//! Bevy would choose by itself, but gives OpenGL no display to draw on.

use std::sync::Arc;

use bevy::{
    prelude::*,
    render::{
        ExtractSchedule, RenderApp, RenderPlugin,
        renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper},
        settings::{RenderCreation, WgpuSettings},
    },
    sprite_render::{SpriteAssetEvents, extract_sprite_events},
    tasks::block_on,
    winit::DisplayHandleWrapper,
};
use wgpu::{
    Backends, DeviceDescriptor, Instance, InstanceDescriptor, Limits, MemoryHints,
    RequestAdapterOptions,
};

/// Takes the place of Bevy's `RenderPlugin` and `SpriteRenderPlugin`. No sprite is drawn, and that one takes 10 MB.
pub(super) struct Renderer;

impl Plugin for Renderer {
    fn build(&self, app: &mut App) {
        let display = app.world().resource::<DisplayHandleWrapper>();
        // Looking for both at once would slow every start.
        let choices = Backends::from_env()
            .map_or(vec![Backends::PRIMARY, Backends::GL], |chosen| vec![chosen]);
        let opened = choices
            .into_iter()
            .find_map(|backends| open(backends, display));
        app.add_plugins(RenderPlugin {
            // With none, Bevy looks once more and says why it cannot draw.
            render_creation: opened.unwrap_or_else(|| {
                WgpuSettings {
                    backends: Some(Backends::empty()),
                    ..default()
                }
                .into()
            }),
            ..default()
        });
        if let Some(render) = app.get_sub_app_mut(RenderApp) {
            // The UI learns from these that an image has changed.
            render
                .init_resource::<SpriteAssetEvents>()
                .add_systems(ExtractSchedule, extract_sprite_events);
        }
    }
}

fn open(backends: Backends, display: &DisplayHandleWrapper) -> Option<RenderCreation> {
    let usual = WgpuSettings::default();
    let descriptor = InstanceDescriptor {
        backends,
        flags: usual.instance_flags,
        ..InstanceDescriptor::new_with_display_handle_from_env(Box::new(display.0.clone()))
    };
    let instance = Instance::new(descriptor);
    let options = RequestAdapterOptions {
        power_preference: usual.power_preference,
        ..default()
    };
    let adapter = block_on(instance.request_adapter(&options)).ok()?;
    let needs = DeviceDescriptor {
        // The game asks no more than it has in a browser, so Bevy builds none of its compute shaders.
        required_limits: Limits::downlevel_webgl2_defaults()
            .using_resolution(adapter.limits())
            .using_alignment(adapter.limits()),
        memory_hints: MemoryHints::MemoryUsage,
        ..default()
    };
    let (device, queue) = block_on(adapter.request_device(&needs))
        .inspect_err(|why| warn!("{} cannot be used: {why}", adapter.get_info().name))
        .ok()?;
    Some(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}
