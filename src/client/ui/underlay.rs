//! A picture of the window's own size, under everything else. It is copied, not drawn as a quad: without
//! a GPU, the UI's shader and its blending over every pixel would double the delay from key to picture.

use bevy::{
    core_pipeline::blit::{BlitPipeline, BlitPipelineKey},
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    math::FloatOrd,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        extract_resource::{ExtractResource, ExtractResourcePlugin},
        render_asset::RenderAssets,
        render_phase::{
            AddRenderCommand, DrawFunctions, PhaseItemExtraIndex, RenderCommand, RenderCommandResult, SetItemPipeline,
            TrackedRenderPass, ViewSortedRenderPhases,
        },
        render_resource::{BindGroup, PipelineCache, SpecializedRenderPipelines},
        renderer::RenderDevice,
        texture::GpuImage,
        view::ExtractedView,
    },
    ui_render::{TransparentUi, UiCameraView},
};

#[derive(Resource, ExtractResource, Clone, Default, PartialEq)]
pub(in crate::client) struct Underlay(pub Option<AssetId<Image>>);

#[derive(Resource, Default)]
struct Bound(Option<BindGroup>);

struct CoverWindow;

type DrawUnderlay = (SetItemPipeline, CoverWindow);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Underlay>().add_plugins(ExtractResourcePlugin::<Underlay>::default());
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.init_resource::<Bound>().add_render_command::<TransparentUi, DrawUnderlay>();
        render.add_systems(Render, queue_underlay.in_set(RenderSystems::Queue));
    }
}

fn queue_underlay(
    underlay: Res<Underlay>,
    images: Res<RenderAssets<GpuImage>>,
    blit: Res<BlitPipeline>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    functions: Res<DrawFunctions<TransparentUi>>,
    cameras: Query<(Entity, &UiCameraView)>,
    views: Query<&ExtractedView>,
    mut bound: ResMut<Bound>,
    mut pipelines: ResMut<SpecializedRenderPipelines<BlitPipeline>>,
    mut phases: ResMut<ViewSortedRenderPhases<TransparentUi>>,
) {
    let image = underlay.0.and_then(|image| images.get(image));
    bound.0 = image.map(|image| blit.create_bind_group(&device, &image.texture_view, &cache));
    for (camera, ui_view) in cameras.iter().filter(|_| image.is_some()) {
        let Ok(view) = views.get(ui_view.0) else { continue };
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };
        let key =
            BlitPipelineKey { target_format: view.target_format, blend_state: None, samples: 1, source_space: None };
        phase.add_transient(TransparentUi {
            draw_function: functions.read().id::<DrawUnderlay>(),
            pipeline: pipelines.specialize(&cache, &blit, key),
            entity: (camera, Entity::PLACEHOLDER.into()),
            sort_key: FloatOrd(f32::MIN),
            // No node has this index, so Bevy leaves the item out of its batches.
            index: usize::MAX,
            batch_range: 0..1,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        });
    }
}

impl RenderCommand<TransparentUi> for CoverWindow {
    type Param = SRes<Bound>;
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        _: &TransparentUi,
        _: (),
        _: Option<()>,
        bound: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let Some(picture) = &bound.into_inner().0 else { return RenderCommandResult::Skip };
        pass.set_bind_group(0, picture, &[]);
        pass.draw(0..3, 0..1);
        RenderCommandResult::Success
    }
}
