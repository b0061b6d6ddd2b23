//! Rounded rectangles that a UI node draws in its own place in the stack. A board is hundreds of
//! them, and as nodes they would all go through layout.

use bevy::{
    image::ImageSampler,
    math::Affine2,
    prelude::*,
    render::{
        Extract, ExtractSchedule, RenderApp, render_resource::TextureFormat,
        sync_world::TemporaryRenderEntity,
    },
    ui::{ComputedStackIndex, ResolvedBorderRadius},
    ui_render::{
        ExtractedUiItem, ExtractedUiNode, ExtractedUiNodes, NodeType, RenderUiSystems, UiCameraMap,
        shader_flags, stack_z_offsets,
    },
};

use super::fills::{self, Fill, Fills};

/// Between the quads of one canvas. The next node is a whole number higher.
const Z_STEP: f32 = 1.0 / 1024.0;

/// In layout units, from the top left of its canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    pub rect: Rect,
    pub colour: Color,
    pub radius: f32,
    /// The width of its outline; 0 fills it.
    pub outline: f32,
    pub angle: f32,
    /// Stretched over it, and tinted by `colour`.
    pub picture: Option<Picture>,
}

/// A part of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    pub image: AssetId<Image>,
    /// In the image's pixels.
    pub part: Rect,
}

impl Quad {
    pub fn new(corner: Vec2, size: Vec2, colour: Color) -> Self {
        Self {
            rect: Rect {
                min: corner,
                max: corner + size,
            },
            colour,
            radius: 0.0,
            outline: 0.0,
            angle: 0.0,
            picture: None,
        }
    }

    pub fn dot(centre: Vec2, radius: f32, colour: Color) -> Self {
        Self::new(centre - radius, Vec2::splat(2.0 * radius), colour).round(radius)
    }

    pub fn line(from: Vec2, to: Vec2, width: f32, colour: Color) -> Self {
        let size = Vec2::new(from.distance(to) + width, width);
        Self {
            angle: (to - from).to_angle(),
            ..Self::new(from.midpoint(to) - size / 2.0, size, colour).round(width / 2.0)
        }
    }

    pub fn round(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    pub fn outlined(self, outline: f32) -> Self {
        Self { outline, ..self }
    }

    fn is_plain(&self) -> bool {
        let has_hard_edges = self.radius == 0.0 && self.outline == 0.0 && self.angle == 0.0;
        has_hard_edges && self.picture.is_none() && self.colour.alpha() >= 1.0
    }

    /// Its corner and its size in pixels: whole ones, unless it is at an angle.
    fn scaled(&self, scale: f32) -> (Vec2, Vec2) {
        let corner = self.rect.min * scale;
        let size = self.rect.size() * scale;
        if self.angle == 0.0 {
            (corner.round(), size.round().max(Vec2::ONE))
        } else {
            (corner, size)
        }
    }

    /// Bevy takes a node's size from its rectangle in the image, so that is scaled to `size`.
    /// Returns the rectangle and the scale.
    fn in_atlas(&self, size: Vec2) -> (Rect, Option<Vec2>) {
        let Some(Picture { part, .. }) = self.picture else {
            return (
                Rect {
                    min: Vec2::ZERO,
                    max: size,
                },
                None,
            );
        };
        let scaling = size / part.size();
        (
            Rect {
                min: part.min * scaling,
                max: part.max * scaling,
            },
            Some(scaling),
        )
    }
}

#[derive(Component, Default, PartialEq)]
pub(super) struct Canvas(pub Vec<Quad>);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, simplify_blank_image);
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.add_systems(
            ExtractSchedule,
            extract_canvases.in_set(RenderUiSystems::ExtractImages),
        );
    }
}

/// Bevy samples its white default image for each pixel of a plain quad. Without a GPU, filtering
/// that and decoding it from sRGB delay every frame.
fn simplify_blank_image(mut images: ResMut<Assets<Image>>) {
    if let Some(mut blank) = images.get_mut(AssetId::default()) {
        blank.sampler = ImageSampler::nearest();
        blank.texture_descriptor.format = TextureFormat::Rgba8Unorm;
    }
}

fn extract_canvases(
    mut commands: Commands,
    mut extracted: ResMut<ExtractedUiNodes>,
    mut fills: ResMut<Fills>,

    canvases: Extract<
        Query<(
            &Canvas,
            &ComputedNode,
            &ComputedStackIndex,
            &UiGlobalTransform,
            &ComputedUiTargetCamera,
        )>,
    >,
    cameras: Extract<UiCameraMap>,
) {
    let mut cameras = cameras.get_mapper();
    // Bevy hashes what it draws by `main_entity` alone, and never looks that entity up. With one for
    // a whole board, the time would go with the square of its quads.
    let mut keys = (0..).map_while(Entity::from_raw_u32);
    for (Canvas(quads), node, stack, transform, camera) in
        canvases.iter().filter(|canvas| !canvas.0.0.is_empty())
    {
        let Some(camera) = cameras.map(camera) else {
            continue;
        };
        let scale = node.inverse_scale_factor.recip();
        let origin = (transform.translation - node.size / 2.0).round();
        // The sort is stable, so quads with the same one keep their order.
        let mut z_order = stack.0 as f32 + stack_z_offsets::IMAGE;
        if quads.iter().all(Quad::is_plain) {
            let rectangle = |quad: &Quad| {
                let (corner, size) = quad.scaled(scale);
                (
                    Rect::from_corners(origin + corner, origin + corner + size),
                    quad.colour.into(),
                )
            };
            fills.push(Fill {
                rectangles: quads.iter().map(rectangle).collect(),
                z_order,
                camera,
            });
            continue;
        }
        let mut render_entity = commands.spawn(TemporaryRenderEntity).id();
        let mut last_image = None;

        let mut follows_large_quad = false;
        for (quad, key) in quads.iter().zip(&mut keys) {
            // It may be drawn in parts, which need a place in the order to themselves.
            let is_large = quad.picture.is_none()
                && (quad.rect.size() * scale).element_product() >= fills::LEAST_PIXELS as f32;
            if is_large || follows_large_quad {
                z_order += Z_STEP;
                render_entity = commands.spawn(TemporaryRenderEntity).id();
            }
            follows_large_quad = is_large;

            // Another image begins another batch, which Bevy stores on the entity of its first quad.
            if quad
                .picture
                .is_some_and(|picture| last_image.replace(picture.image) != Some(picture.image))
            {
                render_entity = commands.spawn(TemporaryRenderEntity).id();
            }
            let (corner, size) = quad.scaled(scale);
            let radius = (quad.radius * scale).min(size.min_element() / 2.0);
            let outline = if quad.outline > 0.0 {
                (quad.outline * scale).round().max(1.0)
            } else {
                0.0
            };
            let (rect, atlas_scaling) = quad.in_atlas(size);
            extracted.uinodes.push(ExtractedUiNode {
                z_order,

                image: quad
                    .picture
                    .map_or(AssetId::default(), |picture| picture.image),
                clip: None,
                extracted_camera_entity: camera,
                item: ExtractedUiItem::Node {
                    color: quad.colour.into(),
                    rect,
                    atlas_scaling,
                    flip_x: false,
                    flip_y: false,
                    border_radius: ResolvedBorderRadius {
                        top_left: radius,
                        top_right: radius,
                        bottom_left: radius,
                        bottom_right: radius,
                    },
                    border: BorderRect::all(outline),
                    node_type: if outline > 0.0 {
                        NodeType::Border(shader_flags::BORDER_ALL)
                    } else {
                        NodeType::Rect
                    },
                },
                main_entity: key.into(),
                render_entity,
                transform: Affine2::from_angle_translation(
                    quad.angle,
                    origin + corner + size / 2.0,
                ),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_an_image_is_stretched_over_its_quad() {
        let size = Vec2::new(64.0, 16.0);
        let part = Rect::new(32.0, 8.0, 64.0, 40.0);
        let plain = Quad::new(Vec2::ZERO, size, Color::WHITE);
        assert_eq!(
            plain.in_atlas(size),
            (Rect::new(0.0, 0.0, 64.0, 16.0), None)
        );
        let pictured = Quad {
            picture: Some(Picture {
                image: AssetId::default(),
                part,
            }),
            ..plain
        };
        assert_eq!(
            pictured.in_atlas(size),
            (Rect::new(64.0, 4.0, 128.0, 20.0), Some(Vec2::new(2.0, 0.5)))
        );
    }
}
