//! What the display list holds for a given map and view.
#![cfg(test)]

use std::collections::HashSet;
use std::sync::Arc;

use glam::{IVec2, Vec2, ivec2, vec2};
use xpilot_formats::map::{
    Block, Corner, Facing, Gravity, GravityField, Grid, Mode, Team, Wormhole, centre_of,
};
use xpilot_formats::options::Layers;
use xpilot_formats::{Map, Source};
use xpilot_pilot::view::{Cannon, Devices, Object, ObjectKind, Ship};
use xpilot_pilot::{Award, Heading, Item, Message, PilotId, Player, Status, View};
use xpilot_scene::{Colour, Figure, Instance, KeyHint, Layout, Path, Scene, Situation, Text};

mod effects;
mod hud;
mod looks;
mod room;

const CANVAS: Vec2 = vec2(1024.0, 768.0);
const ME: PilotId = PilotId(1);
/// Near the ship, and no place for a background dot.
const CELL: IVec2 = ivec2(21, 22);

fn scene_of(size: i32, wraps: bool, blocks: &[(IVec2, Block)]) -> Scene {
    let mut grid = Grid::new(IVec2::splat(size), wraps).unwrap();
    for &(cell, block) in blocks {
        grid[cell] = block;
    }
    let (name, gravity) = ("Test".to_owned(), GravityField::default());
    let map = Map::new(name, String::new(), Mode::FreeForAll, grid, gravity);
    Scene::new(Arc::new(map))
}

fn view() -> View {
    let mut view = View::default();
    view.tick = 100;
    view.centre = centre_of(ivec2(20, 20));
    view.size = IVec2::splat(768);
    view.hud.flying = true;
    view
}

fn players(count: u16) -> Vec<Player> {
    let player = |n| Player::new(PilotId(n), format!("Pilot{n}"), None, Arc::default());
    (1..=count).map(player).collect()
}

fn ship(pilot: u16, position: Vec2) -> Ship {
    Ship {
        pilot: PilotId(pilot),
        position,
        velocity: vec2(3.0, 1.0),
        heading: Heading::UP,
        friend: false,
        devices: Devices::default(),
    }
}

fn draw(scene: &mut Scene, view: &View) {
    let players = players(6);
    let mut situation = Situation::new(view, ME, &players);
    situation.looks.plain = true;
    scene.draw(&situation, &Layout::new(CANVAS));
}

fn paths<'a>(scene: &'a Scene, instance: &Instance) -> &'a [Path] {
    &scene.shapes()[instance.shape.0].paths
}

/// Every point of the world layer, in the map's pixels.
fn ink(scene: &Scene) -> Vec<Vec2> {
    let mut ink = Vec::new();
    for instance in &scene.frame().world.instances {
        let turn = Vec2::from_angle(instance.angle);
        let points = paths(scene, instance).iter().flat_map(|path| &path.points);
        ink.extend(points.map(|&point| instance.position + turn.rotate(point * instance.scale)));
    }
    ink
}

fn ink_near(scene: &Scene, place: Vec2) -> Vec<Vec2> {
    let mut ink = ink(scene);
    ink.retain(|&point| (point - place).abs().max_element() < 25.0);
    ink
}

fn says(scene: &Scene, words: &str) -> bool {
    let mut texts = scene.frame().hud.texts.iter();
    texts.any(|text| text.text.contains(words))
}

#[test]
fn the_frame_tells_which_of_many_ships_is_the_pilot_s_own() {
    let (mut scene, mut view) = (scene_of(8, true, &[]), view());
    view.centre = centre_of(ivec2(4, 4));
    view.ships = vec![ship(2, view.centre + 60.0)];
    draw(&mut scene, &view);
    assert_eq!(scene.frame().own_ship, None);

    view.ships.push(ship(ME.0, view.centre));
    draw(&mut scene, &view);
    let own = scene.frame().own_ship.as_ref().unwrap();
    let hull = scene.frame().world.instances[own.parts.start];
    assert_eq!((hull.position, own.engine), (view.centre, vec2(-9.0, 0.0)));
}

#[test]
fn every_symbol_has_a_drawing_of_its_own_and_space_has_none() {
    let team = Some(Team::ZERO);
    let mut blocks = vec![
        Block::Wall,
        Block::Fuel { team },
        Block::Treasure {
            team,
            has_ball: true,
        },
        Block::Target { team },
        Block::Gravity(Gravity::Repel),
        Block::Gravity(Gravity::Attract),
        Block::Gravity(Gravity::Clockwise),
        Block::Gravity(Gravity::Anticlockwise),
        Block::Wormhole(Wormhole::BothWays),
        Block::Wormhole(Wormhole::Exit),
        Block::Checkpoint(0),
        Block::ItemConcentrator,
        Block::AsteroidConcentrator,
        Block::Friction,
    ];
    blocks.extend(Corner::ALL.map(Block::HalfWall));
    for facing in Facing::ALL {
        blocks.push(Block::Cannon { facing, team });
        blocks.push(Block::Base { facing, team });
        blocks.push(Block::Gravity(Gravity::Current(facing)));
    }
    let drawing = |block| {
        let mut scene = scene_of(40, true, &[(CELL, block)]);
        draw(&mut scene, &view());
        ink_near(&scene, centre_of(CELL))
    };
    let mut seen = vec![drawing(Block::Empty)];
    assert_eq!(seen[0], []);
    for block in blocks {
        assert!(!seen.contains(&drawing(block)), "{block:?}");
        seen.push(drawing(block));
    }
    // These differ from their twins by colour or by use alone.
    let half = Corner::UpperLeft;
    for (block, twin) in [
        (Block::Decor, Block::Wall),
        (Block::HalfDecor(half), Block::HalfWall(half)),
        (
            Block::Wormhole(Wormhole::Entrance),
            Block::Wormhole(Wormhole::BothWays),
        ),
    ] {
        assert_eq!(drawing(block), drawing(twin));
    }
}

#[test]
fn a_dollar_sign_turns_its_base_and_is_not_drawn() {
    let text = "mapData: \\multiline: END\n     \n _$  \n     \nEND\n";
    let loaded = xpilot_formats::map::load(&Source::new("test", text), &Layers::default());
    let mut scene = Scene::new(Arc::new(loaded.map.unwrap()));
    let mut view = view();
    view.centre = Vec2::ZERO;
    draw(&mut scene, &view);
    let left_side = [vec2(35.0, 35.0), vec2(35.0, 70.0)];
    assert_eq!(ink_near(&scene, centre_of(ivec2(1, 1))), left_side);
    assert_eq!(ink_near(&scene, centre_of(ivec2(2, 1))), []);
}

#[test]
fn an_item_concentrator_is_three_triangles_at_three_speeds() {
    let mut scene = scene_of(40, true, &[(CELL, Block::ItemConcentrator)]);
    draw(&mut scene, &view());
    let mut red = scene.frame().world.instances.clone();
    red.retain(|instance| instance.colour == Colour::RED);
    let corners: Vec<_> = red
        .iter()
        .map(|it| paths(&scene, it)[0].points.len())
        .collect();
    assert_eq!(corners, [3, 3, 3]);
    assert!(0.0 > red[0].spin && red[0].spin > red[1].spin && red[1].spin > red[2].spin);
}

#[test]
fn lights_blink_by_turns_at_their_points() {
    let mut scene = scene_of(40, true, &[]);
    let mut view = view();
    view.ships.push(ship(1, view.centre));
    let mut flashes = Vec::new();
    for tick in 15..31 {
        view.tick = tick;
        draw(&mut scene, &view);
        for light in &scene.frame().world.instances {
            if light.colour != Colour::WHITE {
                assert_eq!(light.velocity, view.ships[0].velocity);
                flashes.push((tick, light.colour, light.position - view.centre));
            }
        }
    }
    let (left, right) = (vec2(-8.0, -9.0), vec2(8.0, -9.0));
    let (red, blue) = (Colour::RED, Colour::BLUE);
    let expected = [
        (15, red, left),
        (16, red, left),
        (17, blue, right),
        (18, blue, right),
    ];
    assert_eq!(flashes, expected);
}

#[test]
fn the_ship_stays_in_the_middle_of_the_view_between_ticks() {
    let mut scene = scene_of(40, true, &[]);
    let mut view = view();
    view.velocity = vec2(7.0, -4.0);
    draw(&mut scene, &view);
    for t in [0.0, 0.5, 1.0] {
        let at = scene.frame().world.locate(view.centre, view.velocity, t);
        assert_eq!(at, vec2(640.0, 384.0));
    }
}

#[test]
fn the_world_is_enlarged_where_a_server_gives_less_than_the_window_needs() {
    let layout = Layout::new(vec2(1280.0, 768.0));
    assert_eq!(layout.view_size(), ivec2(1024, 768));
    let mut scene = scene_of(40, true, &[]);
    let mut view = view();
    view.size = ivec2(512, 768);
    scene.draw(&Situation::new(&view, ME, &[]), &layout);
    assert_eq!(
        (scene.frame().world.zoom, scene.frame().hud.zoom),
        (2.0, 1.0)
    );
}

#[test]
fn shapes_are_defined_once_and_only_as_they_come_into_sight() {
    let mut scene = scene_of(900, false, &[]);
    let mut view = view();
    draw(&mut scene, &view);
    let first = scene.shapes().to_vec();
    assert!(first.len() < 20, "{} shapes", first.len());
    draw(&mut scene, &view);
    assert_eq!(scene.shapes(), first);
    view.centre += 5000.0;
    draw(&mut scene, &view);
    assert!(scene.shapes().len() > first.len() && scene.shapes().starts_with(&first));
}

#[test]
fn a_small_wrapping_map_repeats_with_all_that_is_on_it() {
    let mut scene = scene_of(10, true, &[(ivec2(5, 7), Block::Wall)]);
    let mut view = view();
    view.centre = centre_of(ivec2(5, 5));
    view.ships.push(ship(2, centre_of(ivec2(6, 2))));
    draw(&mut scene, &view);
    for cell in [(5, 7), (-5, 7), (15, -3), (6, 2), (-4, 12)] {
        assert_ne!(ink_near(&scene, centre_of(cell.into())), [], "{cell:?}");
    }
}

#[test]
fn only_a_map_that_does_not_wrap_has_an_edge() {
    for wraps in [false, true] {
        let mut scene = scene_of(25, wraps, &[]);
        draw(&mut scene, &view());
        let is_corner = |point: &Vec2| point.distance(Vec2::splat(25.0 * 35.0)) < 0.1;
        assert_eq!(ink(&scene).iter().any(is_corner), !wraps);
    }
}

#[test]
fn a_destroyed_cannon_is_gone() {
    let (facing, team) = (Facing::Up, None);
    let cannon = Block::Cannon { facing, team };
    let mut scene = scene_of(40, true, &[(ivec2(18, 22), cannon), (CELL, cannon)]);
    let mut view = view();
    view.cannons.push(Cannon {
        index: 1,
        standing: false,
    });
    draw(&mut scene, &view);
    assert_ne!(ink_near(&scene, centre_of(ivec2(18, 22))), []);
    assert_eq!(ink_near(&scene, centre_of(CELL)), []);
}

#[test]
fn each_item_has_its_own_icon() {
    let mut scene = scene_of(40, true, &[]);
    let mut view = view();
    let drawings = Item::ALL.map(|item| {
        view.objects = vec![Object {
            position: centre_of(CELL),
            velocity: Vec2::ZERO,
            kind: ObjectKind::Item(item),
        }];
        draw(&mut scene, &view);
        format!("{:?}", ink_near(&scene, centre_of(CELL)))
    });
    assert_eq!(HashSet::from(drawings).len(), Item::ALL.len());
}

#[test]
fn a_wall_of_one_block_fills_a_pixel_of_a_large_map_s_radar() {
    for cell in [ivec2(0, 0), ivec2(251, 333), ivec2(499, 499)] {
        let mut scene = scene_of(500, true, &[(cell, Block::Wall)]);
        draw(&mut scene, &view());
        let unscaled = scene
            .frame()
            .hud
            .instances
            .iter()
            .filter(|it| it.scale == Vec2::ONE);
        let mut all = unscaled.flat_map(|instance| paths(&scene, instance));
        let tile = &all
            .find(|path| path.figure == Figure::Tiles)
            .unwrap()
            .points;
        assert_eq!(tile[2] - tile[0], Vec2::ONE);
        assert!((tile[0] / 232.0).distance(cell.as_vec2() / 500.0) < 0.01);
    }
}

#[test]
fn a_friend_differs_from_a_foe_in_shape() {
    let [foe, friend] = [false, true].map(|friend| {
        let (mut scene, mut view) = (scene_of(40, true, &[]), view());
        view.ships.push(Ship {
            friend,
            ..ship(2, centre_of(CELL))
        });
        draw(&mut scene, &view);
        ink(&scene).len()
    });
    assert!(friend > foe);
}
