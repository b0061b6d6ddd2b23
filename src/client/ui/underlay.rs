//! A picture of the window's own size, under everything else. It is copied, not drawn as a quad: without
//! a GPU, the UI's shader and its blending over every pixel would double the delay from key to picture.
//! For the same reason it is left out where a well or a large panel will hide it.

use std::cmp::Reverse;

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
            AddRenderCommand, DrawFunctions, PhaseItemExtraIndex, RenderCommand,
            RenderCommandResult, SetItemPipeline, TrackedRenderPass, ViewSortedRenderPhases,
        },
        render_resource::{BindGroup, PipelineCache, SpecializedRenderPipelines},
        renderer::RenderDevice,
        texture::GpuImage,
        view::{ExtractedView, ExtractedWindows},
    },
    ui_render::{TransparentUi, UiCameraView},
};

use super::fills::{Fills, cut_out_interiors, without};

/// Each hole costs up to three more draws, so only a few large ones are cut.
const MOST_HOLES: usize = 4;
const LEAST_HOLE_PIXELS: u32 = 128 * 128;

#[derive(Resource, ExtractResource, Clone, Default, PartialEq)]
pub struct Underlay(pub Option<AssetId<Image>>);

#[derive(Resource, Default)]
struct Bound {
    picture: Option<BindGroup>,
    /// In pixels.
    window: URect,
    parts_in_sight: Vec<URect>,
}

struct CoverWindow;

type DrawUnderlay = (SetItemPipeline, CoverWindow);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Underlay>()
        .add_plugins(ExtractResourcePlugin::<Underlay>::default());
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render
            .init_resource::<Bound>()
            .add_render_command::<TransparentUi, DrawUnderlay>();
        render.add_systems(
            Render,
            queue_underlay
                .after(cut_out_interiors)
                .in_set(RenderSystems::Queue),
        );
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
    windows: Res<ExtractedWindows>,
    fills: Res<Fills>,
    mut bound: ResMut<Bound>,
    mut pipelines: ResMut<SpecializedRenderPipelines<BlitPipeline>>,
    mut phases: ResMut<ViewSortedRenderPhases<TransparentUi>>,
) {
    let image = underlay.0.and_then(|image| images.get(image));
    bound.picture = image.map(|image| blit.create_bind_group(&device, &image.texture_view, &cache));
    for (camera, ui_view) in cameras.iter().filter(|_| image.is_some()) {
        let Ok(view) = views.get(ui_view.0) else {
            continue;
        };
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else {
            continue;
        };
        // A scissor beyond the target is an error, and while a window is resized these sizes can differ.
        let frames = windows
            .values()
            .filter_map(|window| window.swap_chain_texture.as_ref());
        let sizes = frames.map(|frame| UVec2::new(frame.texture.width(), frame.texture.height()));
        bound.window = URect {
            min: UVec2::ZERO,
            max: sizes.fold(view.viewport.zw(), UVec2::min),
        };
        bound.parts_in_sight = parts_round(
            bound.window,
            fills
                .iter()
                .flat_map(|fill| &fill.rectangles)
                .map(|(pixels, _)| pixels.as_urect())
                .collect(),
        );
        let key = BlitPipelineKey {
            target_format: view.target_format,
            blend_state: None,
            samples: 1,
            source_space: None,
        };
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

/// Rectangles that cover all of the window but the largest of the holes.
fn parts_round(window: URect, mut holes: Vec<URect>) -> Vec<URect> {
    let pixels = |hole: &URect| hole.intersect(window).size().element_product();
    holes.retain(|hole| pixels(hole) >= LEAST_HOLE_PIXELS);
    holes.sort_unstable_by_key(|hole| Reverse(pixels(hole)));
    let cut = |parts: Vec<URect>, hole: URect| {
        parts
            .into_iter()
            .flat_map(|part| without(part, hole))
            .collect()
    };
    holes.into_iter().take(MOST_HOLES).fold(vec![window], cut)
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
        let Bound {
            picture: Some(picture),
            window,
            parts_in_sight,
        } = bound.into_inner()
        else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(0, picture, &[]);
        for part in parts_in_sight {
            pass.set_scissor_rect(part.min.x, part.min.y, part.width(), part.height());
            pass.draw(0..3, 0..1);
        }
        pass.set_scissor_rect(0, 0, window.width(), window.height());
        RenderCommandResult::Success
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_is_copied_once_unless_a_large_hole_hides_it() {
        let window = URect::new(0, 0, 640, 480);
        let large = [
            URect::new(100, 50, 300, 400),
            URect::new(200, 300, 900, 600),
            URect::new(0, 0, 130, 130),
        ];
        let small = URect::new(400, 10, 420, 30);
        let outside = URect::new(700, 0, 1000, 400);
        let parts = parts_round(window, [&large[..], &[small, outside]].concat());
        assert!(parts.iter().all(|&part| part.intersect(window) == part));
        for pixel in (0..640).flat_map(|x| (0..480).map(move |y| UVec2::new(x, y))) {
            let holds = |rect: &&URect| pixel.cmpge(rect.min).all() && pixel.cmplt(rect.max).all();
            let is_hidden = large.iter().any(|hole| holds(&hole));
            assert_eq!(
                parts.iter().filter(holds).count(),
                usize::from(!is_hidden),
                "{pixel}"
            );
        }
    }
}
