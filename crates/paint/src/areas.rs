//! Filled areas, and the textures that the graphics card holds for them.

use std::sync::{Arc, Weak};

use egui::epaint::{Vertex, WHITE_UV};
use egui::{
    Color32, ColorImage, Context, Id, Mesh, Pos2, Shape, TextureHandle, TextureId, TextureOptions,
    pos2,
};
use glam::Vec2;
use xpilot_scene::{Area, Texture};

use crate::batch::Batch;

pub(crate) fn paint(
    context: &Context,
    area: &Area,
    place: impl Fn(&Vec2) -> Pos2,
    batch: &mut Batch,
) {
    let (texture, colour) = (area.fill.texture.as_ref(), crate::colour(area.fill.colour));
    let vertex = |point: &Vec2| {
        let (uv, color) = texture.map_or((WHITE_UV, colour), |(texture, corner)| {
            let copies = (point - corner) / texture.size();
            (pos2(copies.x, -copies.y), Color32::WHITE)
        });
        let pos = place(point);
        Vertex { pos, uv, color }
    };
    batch.add(Shape::mesh(Mesh {
        indices: area.mesh().corners.clone(),
        vertices: area.mesh().points.iter().map(vertex).collect(),
        texture_id: texture.map_or(TextureId::default(), |it| loaded(context, &it.0)),
    }));
    if texture.is_none() {
        // A mesh has hard edges, and a line has soft ones.
        let hairline = (context.pixels_per_point().recip(), colour);
        for outline in &area.outlines {
            batch.add(Shape::closed_line(
                outline.iter().map(&place).collect(),
                hairline,
            ));
        }
    }
}

/// Each stays loaded until its scene is gone and another needs a texture.
#[derive(Clone, Default)]
struct Loaded(Vec<(Weak<Texture>, TextureHandle)>);

fn loaded(context: &Context, texture: &Arc<Texture>) -> TextureId {
    let known = context.data_mut(|data| {
        let Loaded(all) = data.get_temp_mut_or_default(Id::NULL);
        let known = all.iter().find(|it| it.0.as_ptr() == Arc::as_ptr(texture));
        known.map(|it| it.1.id())
    });
    known.unwrap_or_else(|| {
        let size = texture.resolution().to_array().map(|side| side as usize);
        let image = ColorImage::from_rgba_premultiplied(size, texture.rgba());
        let handle = context.load_texture("ground", image, TextureOptions::LINEAR_REPEAT);
        context.data_mut(|data| {
            let Loaded(all) = data.get_temp_mut_or_default(Id::NULL);
            all.retain(|it| it.0.strong_count() > 0);
            all.push_mut((Arc::downgrade(texture), handle)).1.id()
        })
    })
}
