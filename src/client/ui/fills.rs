//! Plain rectangles: the insides of wells and large panels, and a crowd's boards.
//!
//! Bevy's UI shader works out a rounded edge for every pixel, which without a GPU is a third of a frame. So it is left
//! only the rim of a large node, and the rest is filled by a shader that does nothing.

use bevy::{
    asset::uuid_handle,
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    math::FloatOrd,
    mesh::VertexBufferLayout,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_phase::{
            AddRenderCommand, DrawFunctions, PhaseItemExtraIndex, RenderCommand,
            RenderCommandResult, SetItemPipeline, TrackedRenderPass, ViewSortedRenderPhases,
        },
        render_resource::{
            BufferUsages, FragmentState, PipelineCache, RawBufferVec, RenderPipelineDescriptor,
            SpecializedRenderPipeline, SpecializedRenderPipelines, TextureFormat, VertexFormat,
            VertexState, VertexStepMode,
        },
        renderer::{RenderDevice, RenderQueue},
        view::ExtractedView,
    },
    ui_render::{
        ExtractedUiItem, ExtractedUiNode, ExtractedUiNodes, NodeType, TransparentUi, UiCameraView,
        queue_uinodes,
    },
};

const SHADER: Handle<Shader> = uuid_handle!("6f1c7b0e-52a4-4d0b-9a43-c8a90d3e7b15");
/// A smaller one would not repay its draw.
pub(super) const LEAST_PIXELS: u32 = 96 * 96;
/// Of two triangles, as fractions of their rectangle.
const CORNERS: [Vec2; 6] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::Y, Vec2::X, Vec2::ONE];

/// Opaque rectangles of whole pixels, drawn in their order at one place in the stack.
pub(super) struct Fill {
    pub rectangles: Vec<(Rect, LinearRgba)>,
    pub z_order: f32,
    pub camera: Entity,
}

/// Those of this frame.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Fills(Vec<Fill>);

/// Each has a position and a colour.
#[derive(Resource)]
struct Vertices(RawBufferVec<[f32; 6]>);

struct FillPipeline;

struct DrawRectangles;

type DrawFill = (SetItemPipeline, DrawRectangles);

pub(super) fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("fills.wgsl"), "fills.wgsl");
    if let Some(mut shaders) = app.world_mut().get_resource_mut::<Assets<Shader>>() {
        let _ = shaders.insert(&SHADER, shader);
    }
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render
            .init_resource::<Fills>()
            .init_resource::<SpecializedRenderPipelines<FillPipeline>>()
            .insert_resource(Vertices(RawBufferVec::new(BufferUsages::VERTEX)))
            .add_render_command::<TransparentUi, DrawFill>();
        render.add_systems(
            Render,
            (cut_out_interiors, queue_fills)
                .chain()
                .before(queue_uinodes)
                .in_set(RenderSystems::Queue),
        );
        render.add_systems(
            Render,
            (|mut fills: ResMut<Fills>| fills.clear()).in_set(RenderSystems::Cleanup),
        );
    }
}

pub(super) fn cut_out_interiors(mut nodes: ResMut<ExtractedUiNodes>, mut fills: ResMut<Fills>) {
    let mut rims = Vec::new();
    nodes.uinodes.retain(|node| {
        let Some((interior, colour)) = interior_of(node) else {
            return true;
        };
        rims.extend(rim_of(node, interior));
        fills.push(Fill {
            rectangles: vec![(interior.as_rect(), colour)],
            z_order: node.z_order,
            camera: node.extracted_camera_entity,
        });
        false
    });
    nodes.uinodes.append(&mut rims);
}

/// The pixels that a large, plain, opaque, upright node is sure to cover.
fn interior_of(node: &ExtractedUiNode) -> Option<(URect, LinearRgba)> {
    let ExtractedUiItem::Node {
        color,
        rect,
        border_radius,
        border,
        node_type: NodeType::Rect,
        ..
    } = node.item
    else {
        return None;
    };
    let is_opaque = color.alpha >= 1.0 && node.image == AssetId::default();
    let is_upright = node.transform.matrix2 == Mat2::IDENTITY;
    let radius = <[f32; 4]>::from(border_radius)
        .into_iter()
        .fold(0.0, f32::max);
    // Two pixels more, for the soft edge and for rounding.
    let rim = radius + border.min_inset.max(border.max_inset).max_element() + 2.0;
    let inside = Rect::from_center_size(node.transform.translation, rect.size()).inflate(-rim);
    let pixels = inside.as_urect();
    let is_large = pixels.width().saturating_mul(pixels.height()) >= LEAST_PIXELS;
    (is_opaque && is_upright && is_large && node.clip.is_none()).then_some((pixels, color))
}

/// The node, clipped to each side of its interior.
fn rim_of(node: &ExtractedUiNode, interior: URect) -> Vec<ExtractedUiNode> {
    let ExtractedUiItem::Node {
        color,
        rect,
        border_radius,
        border,
        node_type,
        ..
    } = node.item
    else {
        return Vec::new();
    };
    // Bevy keeps one item for each pair of entities, and never looks the second up.
    let keys = (0..).map_while(Entity::from_raw_u32);
    let strip = |(clip, key): (URect, Entity)| ExtractedUiNode {
        clip: Some(clip.as_rect()),
        item: ExtractedUiItem::Node {
            color,
            rect,
            atlas_scaling: None,
            flip_x: false,
            flip_y: false,
            border_radius,
            border,
            node_type,
        },
        main_entity: key.into(),
        ..*node
    };
    let everywhere = URect::from_corners(UVec2::ZERO, UVec2::splat(1 << 20));
    without(everywhere, interior)
        .into_iter()
        .zip(keys)
        .map(strip)
        .collect()
}

/// Rectangles that cover all of `part` but the hole.
pub(super) fn without(part: URect, hole: URect) -> Vec<URect> {
    let hole = hole.intersect(part);
    if hole.is_empty() {
        return vec![part];
    }
    let strips = [
        URect::new(part.min.x, part.min.y, part.max.x, hole.min.y),
        URect::new(part.min.x, hole.max.y, part.max.x, part.max.y),
        URect::new(part.min.x, hole.min.y, hole.min.x, hole.max.y),
        URect::new(hole.max.x, hole.min.y, part.max.x, hole.max.y),
    ];
    strips
        .into_iter()
        .filter(|strip| !strip.is_empty())
        .collect()
}

fn queue_fills(
    fills: Res<Fills>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    functions: Res<DrawFunctions<TransparentUi>>,
    cameras: Query<&UiCameraView>,
    views: Query<&ExtractedView>,
    mut vertices: ResMut<Vertices>,
    mut pipelines: ResMut<SpecializedRenderPipelines<FillPipeline>>,
    mut phases: ResMut<ViewSortedRenderPhases<TransparentUi>>,
) {
    vertices.0.clear();
    for (fill, key) in fills.iter().zip((0..).map_while(Entity::from_raw_u32)) {
        let Ok(view) = cameras.get(fill.camera).and_then(|ui| views.get(ui.0)) else {
            continue;
        };
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else {
            continue;
        };
        let first_vertex = vertices.0.len() as u32;
        let window = view.viewport.zw().as_vec2();
        for (pixels, colour) in &fill.rectangles {
            let [red, green, blue, alpha] = colour.to_f32_array();
            for corner in CORNERS {
                let across = (pixels.min + corner * pixels.size()) / window;
                vertices.0.push([
                    2.0 * across.x - 1.0,
                    1.0 - 2.0 * across.y,
                    red,
                    green,
                    blue,
                    alpha,
                ]);
            }
        }
        phase.add_transient(TransparentUi {
            draw_function: functions.read().id::<DrawFill>(),
            pipeline: pipelines.specialize(&cache, &FillPipeline, view.target_format),
            entity: (fill.camera, key.into()),
            sort_key: FloatOrd(fill.z_order),
            // No node has this index, so Bevy leaves the item out of its batches.
            index: usize::MAX,
            batch_range: 0..1,
            // Nothing else reads this, so it can say which vertices are the item's.
            extra_index: PhaseItemExtraIndex::IndirectParametersIndex {
                range: first_vertex..vertices.0.len() as u32,
                batch_set_index: None,
            },
            indexed: false,
        });
    }
    vertices.0.write_buffer(&device, &queue);
}

impl SpecializedRenderPipeline for FillPipeline {
    type Key = TextureFormat;

    fn specialize(&self, format: TextureFormat) -> RenderPipelineDescriptor {
        let attributes = [VertexFormat::Float32x2, VertexFormat::Float32x4];
        RenderPipelineDescriptor {
            label: Some("fills".into()),
            vertex: VertexState {
                shader: SHADER,
                buffers: vec![VertexBufferLayout::from_vertex_formats(
                    VertexStepMode::Vertex,
                    attributes,
                )],
                ..default()
            },
            fragment: Some(FragmentState {
                shader: SHADER,
                targets: vec![Some(format.into())],
                ..default()
            }),
            ..default()
        }
    }
}

impl RenderCommand<TransparentUi> for DrawRectangles {
    type Param = SRes<Vertices>;
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        item: &TransparentUi,
        _: (),
        _: Option<()>,
        vertices: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let (Some(buffer), PhaseItemExtraIndex::IndirectParametersIndex { range, .. }) =
            (vertices.into_inner().0.buffer(), &item.extra_index)
        else {
            return RenderCommandResult::Skip;
        };
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(range.clone(), 0..1);
        RenderCommandResult::Success
    }
}
