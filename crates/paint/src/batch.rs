//! Lines, fills and glows, gathered into few meshes.
//!
//! With no graphics card, each triangle and each change of texture is costly. So a glow is two
//! triangles, and its texture has a white corner with which all else is painted.

use egui::epaint::{Tessellator, Vertex, WHITE_UV};
use egui::{
    Color32, ColorImage, Context, Id, Mesh, Painter, Pos2, Rect, Shape, TextureHandle, TextureId,
    TextureOptions, pos2,
};
use glam::{Vec2, vec2};
use xpilot_scene::Figure;

/// In the texture's pixels: its side, and the margin that keeps the glow clear of the white corner.
const SIDE: usize = 128;
const MARGIN: f32 = 2.0;

pub(crate) struct Batch<'a> {
    painter: &'a Painter,
    texture: TextureId,
    tessellator: Tessellator,
    mesh: Mesh,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(painter: &'a Painter) -> Self {
        let context = painter.ctx();
        let options = context.tessellation_options(|it| *it);
        let mut tessellator =
            Tessellator::new(context.pixels_per_point(), options, [SIDE; 2], Vec::new());
        tessellator.set_clip_rect(painter.clip_rect());
        Self {
            painter,
            texture: texture(context),
            tessellator,
            mesh: Mesh::default(),
        }
    }

    pub(crate) fn add(&mut self, shape: Shape) {
        if shape.texture_id() == TextureId::default() {
            self.tessellator.tessellate_shape(shape, &mut self.mesh);
        } else {
            self.flush();
            self.painter.add(shape);
        }
    }

    /// It has no soft edge, which would show between tiles.
    pub(crate) fn tile(&mut self, corners: [Pos2; 4], colour: Color32) {
        self.quad(corners, [WHITE_UV; 4], colour);
    }

    /// `place` takes a point of the unit circle to the screen.
    pub(crate) fn glow(&mut self, place: impl Fn(Vec2) -> Pos2, colour: Color32) {
        let square = [
            vec2(-1.0, -1.0),
            vec2(1.0, -1.0),
            Vec2::ONE,
            vec2(-1.0, 1.0),
        ];
        let in_texture = square.map(|it| 0.5 + it * (0.5 - MARGIN / SIDE as f32));
        self.quad(
            square.map(place),
            in_texture.map(|it| pos2(it.x, it.y)),
            colour,
        );
    }

    fn quad(&mut self, corners: [Pos2; 4], in_texture: [Pos2; 4], color: Color32) {
        if (self.painter.clip_rect()).intersects(Rect::from_points(&corners)) {
            let first = self.mesh.vertices.len() as u32;
            let vertices = corners.into_iter().zip(in_texture);
            (self.mesh.vertices).extend(vertices.map(|(pos, uv)| Vertex { pos, uv, color }));
            (self.mesh.indices).extend([0, 1, 2, 0, 2, 3].map(|it| first + it));
        }
    }

    /// Paints what has been gathered.
    pub(crate) fn flush(&mut self) {
        let mut mesh = std::mem::take(&mut self.mesh);
        if !mesh.is_empty() {
            mesh.texture_id = self.texture;
            self.painter.add(mesh);
        }
    }
}

#[derive(Clone)]
struct GlowTexture(TextureHandle);

fn texture(context: &Context) -> TextureId {
    if let Some(GlowTexture(handle)) = context.data(|data| data.get_temp(Id::NULL)) {
        return handle.id();
    }
    let middle = SIDE as f32 / 2.0;
    let pixels = (0..SIDE * SIDE).map(|n| {
        let at = vec2((n % SIDE) as f32, (n / SIDE) as f32) + 0.5;
        let share = (at - middle).length() / (middle - MARGIN);
        let stops = Figure::GLOW
            .array_windows()
            .find(|[_, outer]| share < outer.0);
        let opacity = stops.map_or(0.0, |&[(from, inner), (to, outer)]| {
            inner + (outer - inner) * (share - from) / (to - from)
        });
        Color32::WHITE.gamma_multiply(if n == 0 { 1.0 } else { opacity })
    });
    let image = ColorImage::new([SIDE; 2], pixels.collect());
    let handle = context.load_texture("glow", image, TextureOptions::LINEAR);
    context.data_mut(|data| data.insert_temp(Id::NULL, GlowTexture(handle.clone())));
    handle.id()
}
