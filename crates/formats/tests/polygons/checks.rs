//! Polygons that come from elsewhere than a file.

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::{GravityField, Image, Mode, Polygons, Role, ThingKind, Wormhole};

use crate::{everything, load, polygons_of};

fn map(mode: Mode, polygons: Polygons) -> Result<Map, &'static str> {
    Map::of_polygons(
        String::new(),
        String::new(),
        mode,
        polygons,
        GravityField::default(),
    )
}

#[test]
fn whatever_the_game_could_trip_over_is_refused() {
    let sound = polygons_of(&load(&everything()));
    assert!(map(Mode::Teams, sound.clone()).is_ok());
    assert!(map(Mode::Race, sound.clone()).is_err());
    let faults: &[fn(&mut Polygons)] = &[
        |it| it.size.x = 0,
        |it| it.size.y = i32::MAX,
        |it| it.styles.edges.truncate(1),
        |it| it.styles.fills[0].texture = 1,
        |it| it.styles.fills.resize(256, it.styles.fills[0]),
        |it| {
            let (width, height, rgb) = (2, 2, vec![0; 11]);
            it.styles.textures[0].image = Some(Arc::new(Image { width, height, rgb }));
        },
        |it| it.polygons[0].vertices.truncate(2),
        |it| it.polygons[0].vertices[0].position.x = -1,
        |it| it.polygons[0].vertices[1].position = IVec2::MIN,
        |it| it.polygons[0].vertices[1].edge = 3,
        |it| it.polygons[0].style = 2,
        |it| it.polygons[0].destroyed_style = Some(2),
        |it| it.polygons[0].role = Role::Cannon(1),
        |it| it.polygons[0].role = Role::FrictionArea(f32::NAN),
        |it| it.things[0].position.y = 1400 * 64,
        |it| it.things[3].kind = ThingKind::Wormhole(Wormhole::Entrance),
        |it| it.things.resize(300, it.things[4].clone()),
        |it| {
            if let ThingKind::Base { items, .. } = &mut it.things[4].kind {
                items[0].option = "gravity".into();
            }
        },
        |it| {
            if let ThingKind::Gravity { force, .. } = &mut it.things[7].kind {
                *force = f32::INFINITY;
            }
        },
    ];
    for (n, fault) in faults.iter().enumerate() {
        let mut polygons = sound.clone();
        fault(&mut polygons);
        assert!(map(Mode::Teams, polygons).is_err(), "{n}");
    }
}

#[test]
fn a_map_needs_no_base() {
    let size = IVec2::splat(1100);
    assert!(
        map(
            Mode::FreeForAll,
            Polygons {
                size,
                ..Polygons::default()
            }
        )
        .is_ok()
    );
}
