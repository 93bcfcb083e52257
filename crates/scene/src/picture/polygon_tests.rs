//! The pixels that polygon maps come to, in pictures and in games.

use std::sync::Arc;

use glam::{IVec2, Vec2, ivec2, vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{
    EdgeStyle, FillStyle, Gravity, GravityField, Image, Mode, Polygon, Polygons, Role, Styles,
    Texture, Thing, ThingKind, Vertex,
};
use xpilot_pilot::view::{self, Appearing, Ball, Restyled};
use xpilot_pilot::{Heading, Looks, PilotId, View};

use super::*;
use crate::{Colour, Layout, Scene, Situation};

const SIDE: i32 = 1400;
const BLACK: u32 = 0;
/// These are dark enough to be drawn as they are.
const NAVY: u32 = 0x10_2080;
const WINE: u32 = 0x80_1020;
const YELLOW: u32 = 0xff_ff00;
const QUARTERS: [u32; 4] = [0x60_0000, 0x00_4000, 0x00_0080, 0x40_4040];

// The edge styles.
const INTERNAL: u8 = 0;
const HIDDEN: u8 = 1;
const WIDE: u8 = 2;
const DASHED: u8 = 3;
const THIN: u8 = 4;
// The fill styles.
const ROCK: u8 = 0;
const EDGED: u8 = 1;
const UNFILLED: u8 = 2;
const INVISIBLE: u8 = 3;
const TILED: u8 = 4;
const LOST: u8 = 5;
const SNOW: u8 = 6;
const OFF_RADAR: u8 = 7;

fn styles() -> Styles {
    let edge = |width, dash| EdgeStyle {
        width,
        colour: YELLOW,
        dash,
    };
    let fill = |colour, texture, edge, flags| FillStyle {
        colour,
        texture,
        edge,
        flags,
    };
    let pixel = |n: usize| Colour::hex(QUARTERS[n / 800 * 2 + n % 40 / 20]).0;
    let image = Image {
        width: 40,
        height: 40,
        rgb: (0..1600)
            .flat_map(|n| pixel(n).into_iter().take(3))
            .collect(),
    };
    let found = Texture {
        image: Some(Arc::new(image)),
        ..Texture::default()
    };
    Styles {
        edges: vec![edge(0, 0), edge(-1, 0), edge(6, 0), edge(2, 1), edge(0, 0)],
        fills: vec![
            fill(NAVY, 0, HIDDEN, 1),
            fill(WINE, 0, WIDE, 1),
            fill(WINE, 0, HIDDEN, 0),
            fill(WINE, 0, WIDE, 5),
            fill(WINE, 0, HIDDEN, 2),
            fill(BLACK, 1, HIDDEN, 3),
            fill(0xff_ffff, 0, HIDDEN, 1),
            fill(WINE, 0, HIDDEN, 9),
        ],
        textures: vec![found, Texture::default()],
    }
}

fn polygon(style: u8, points: impl IntoIterator<Item = (i32, i32)>) -> Polygon {
    let edge = styles().fills[usize::from(style)].edge;
    let vertex = |point| Vertex {
        position: IVec2::from(point) * 64,
        edge,
    };
    Polygon {
        vertices: points.into_iter().map(vertex).collect(),
        style,
        destroyed_style: None,
        role: Role::Wall,
    }
}

fn square(style: u8, (x, y): (i32, i32), side: i32) -> Polygon {
    polygon(
        style,
        [(x, y), (x + side, y), (x + side, y + side), (x, y + side)],
    )
}

fn edged(mut polygon: Polygon, edges: &[u8]) -> Polygon {
    for (vertex, &edge) in polygon.vertices.iter_mut().zip(edges) {
        vertex.edge = edge;
    }
    polygon
}

fn terrain(polygons: impl IntoIterator<Item = Polygon>) -> Polygons {
    Polygons {
        size: IVec2::splat(SIDE),
        wraps: true,
        styles: styles(),
        polygons: polygons.into_iter().collect(),
        things: Vec::new(),
    }
}

fn map(polygons: Polygons) -> Map {
    let (name, gravity) = ("Test".to_owned(), GravityField::default());
    let is_race = (polygons.things.iter()).any(|it| it.kind == ThingKind::Checkpoint);
    let mode = if is_race {
        Mode::Race
    } else {
        Mode::FreeForAll
    };
    Map::of_polygons(name, String::new(), mode, polygons, gravity).unwrap()
}

struct Pixels {
    size: IVec2,
    rgba: Vec<u8>,
    /// Where the map's zero is.
    origin: IVec2,
}

impl Pixels {
    fn of(picture: &Picture) -> Self {
        let (size, rgba) = picture.to_rgba().unwrap();
        let origin = picture.frame.world.origin.as_ivec2();
        Self { size, rgba, origin }
    }

    /// Of the map's first 400 pixels.
    fn of_corner(polygons: Polygons) -> Self {
        let mut picture = Picture::new(Vec2::splat(400.0));
        let (centre, zoom) = (Vec2::splat(200.0), 1.0);
        picture.map(&map(polygons), Camera { centre, zoom });
        Self::of(&picture)
    }

    fn on_canvas(&self, at: IVec2) -> u32 {
        let index = (self.size.y - 1 - at.y) * self.size.x + at.x;
        u32::from_be_bytes(self.rgba.as_chunks().0[index as usize]) >> 8
    }

    fn at(&self, x: i32, y: i32) -> u32 {
        self.on_canvas(self.origin + ivec2(x, y))
    }

    /// The radar is 184 units wide, and 12 from the top left.
    fn on_radar(&self, x: i32, y: i32) -> u32 {
        self.on_canvas(ivec2(12, self.size.y - 196) + ivec2(x, y) * 184 / SIDE)
    }
}

struct Game {
    scene: Scene,
    view: View,
    looks: Looks,
}

impl Game {
    const CANVAS: Vec2 = vec2(720.0, 480.0);

    fn new(polygons: Polygons, (x, y): (i32, i32)) -> Self {
        let (mut view, mut looks) = (View::default(), Looks::default());
        view.centre = ivec2(x, y).as_vec2();
        (view.hud.flying, looks.hud, looks.dot_size) = (true, false, 0);
        looks.plain = true;
        let scene = Scene::new(Arc::new(map(polygons)));
        Self { scene, view, looks }
    }

    fn draw(&mut self) {
        let mut situation = Situation::new(&self.view, PilotId(1), &[]);
        situation.looks = self.looks;
        self.scene.draw(&situation, &Layout::new(Self::CANVAS));
    }

    fn pixels(&mut self) -> Pixels {
        self.draw();
        let mut frame = self.scene.frame().clone();
        frame.hud.texts.clear();
        Pixels::of(&Picture {
            catalogue: Catalogue::of(self.scene.shapes()),
            frame,
            ..Picture::new(Self::CANVAS)
        })
    }

    /// How many points a back end must place for this frame.
    fn points(&mut self) -> usize {
        self.draw();
        let frame = self.scene.frame();
        let instances = frame.world.instances.iter().chain(&frame.hud.instances);
        let shapes = instances.map(|it| &self.scene.shapes()[it.shape.0]);
        let points = |shape: &Shape| {
            let areas = shape.areas.iter().map(|it| it.mesh().points.len());
            areas
                .chain(shape.paths.iter().map(|it| it.points.len()))
                .sum::<usize>()
        };
        shapes.map(points).sum()
    }
}

#[test]
fn polygons_are_filled_and_edged_in_their_styles_and_in_their_order() {
    let pixels = Pixels::of_corner(terrain([
        square(EDGED, (20, 20), 100),
        square(ROCK, (80, 80), 100),
        square(INVISIBLE, (200, 200), 100),
    ]));
    let across = [16, 17, 22, 23].map(|x| pixels.at(x, 50));
    assert_eq!(across, [BLACK, YELLOW, YELLOW, WINE]);
    assert_eq!([100, 120, 179].map(|x| pixels.at(x, 100)), [NAVY; 3]);
    assert_eq!([200, 250].map(|x| pixels.at(x, 250)), [BLACK; 2]);
}

#[test]
fn an_unfilled_polygon_shows_its_hidden_and_thin_edges_but_no_internal_one() {
    let edges = [HIDDEN, THIN, INTERNAL, DASHED];
    let pixels = Pixels::of_corner(terrain([edged(square(UNFILLED, (20, 20), 120), &edges)]));
    assert_ne!(pixels.at(80, 20), BLACK);
    assert_ne!(pixels.at(140, 80), BLACK);
    assert_eq!([80, 139, 140].map(|y| pixels.at(80, y)), [BLACK; 3]);
    let lit = (20..140).filter(|&y| pixels.at(20, y) == YELLOW).count();
    assert_eq!((lit, pixels.at(20, 130)), (80, BLACK));
}

#[test]
fn holes_cages_and_crossed_outlines_are_filled_by_the_even_odd_rule() {
    let outside = [(0, 0), (90, 0), (90, 90), (0, 90), (0, 0)];
    let hole = [(30, 30), (30, 60), (60, 60), (60, 30), (30, 30)];
    let mut game = Game::new(
        terrain([
            polygon(ROCK, outside.into_iter().chain(hole)),
            polygon(ROCK, [(100, 0), (100, 90), (190, 90), (190, 0)]),
            polygon(ROCK, [(200, 0), (290, 90), (290, 0), (200, 90)]),
        ]),
        (150, 150),
    );
    let pixels = game.pixels();
    let row = [15, 45, 75, 145, 210, 280].map(|x| pixels.at(x, 45));
    assert_eq!(row, [NAVY, BLACK, NAVY, NAVY, NAVY, NAVY]);
    assert_eq!([pixels.at(15, 15), pixels.at(245, 80)], [NAVY, BLACK]);

    // The window's triangles cover just as much.
    let world = game.scene.frame().world.instances.iter();
    let world = world.filter(|it| it.position == Vec2::ZERO);
    let areas = world.flat_map(|it| &game.scene.shapes()[it.shape.0].areas);
    let covered = |mesh: &crate::Mesh| {
        let triangles = mesh.corners.as_chunks().0.iter();
        let triangles = triangles.map(|it: &[u32; 3]| it.map(|n| mesh.points[n as usize]));
        triangles
            .map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0)
            .sum::<f32>()
            .round()
    };
    let covered = Vec::from_iter(areas.map(|it| covered(it.mesh())));
    assert_eq!(covered, [7200.0, 8100.0, 4050.0]);
}

#[test]
fn a_texture_tiles_from_the_top_left_of_the_bounds_through_every_chunk() {
    let diamond = polygon(TILED, [(560, 405), (715, 560), (560, 713), (407, 560)]);
    let mut game = Game::new(terrain([diamond]), (560, 560));
    let pixels = game.pixels();
    for (x, y) in crate::tiles::cells(IVec2::splat(140)).map(|it| (490 + it.x, 490 + it.y)) {
        let quarter = (712 - y) % 40 / 20 * 2 + (x - 407) % 40 / 20;
        assert_eq!(pixels.at(x, y), QUARTERS[quarter as usize], "{x}, {y}");
    }
    let svg = Picture::of_map(game.scene.map(), Poster::default()).to_svg();
    assert_eq!(svg.matches("<image ").count(), 1);
    assert!(svg.contains(r#"fill="url(#p1)""#));
}

#[test]
fn a_wall_shows_without_its_texture_even_if_its_colour_is_black() {
    let mut polygons = terrain([square(TILED, (0, 0), 90), square(LOST, (100, 0), 90)]);
    polygons.styles.textures[0].image = None;
    let pixels = Pixels::of_corner(polygons);
    assert_eq!(pixels.at(45, 45), WINE);
    assert!(!Colour::hex(pixels.at(145, 45)).is_nearly_black());
}

#[test]
fn white_shows_against_any_fill() {
    let light = |colour: Colour| {
        let light = |n: usize| ((f32::from(colour.0[n]) / 255.0 + 0.055) / 1.055).powf(2.4);
        0.2126 * light(0) + 0.7152 * light(1) + 0.0722 * light(2)
    };
    for n in 0..216 {
        let fill = Colour::hex(0x33 * (((n / 36) << 16) + ((n / 6 % 6) << 8) + n % 6)).as_ground();
        assert!(1.05 / (light(fill) + 0.05) >= 4.5, "{fill:?}");
    }
    let mut polygons = terrain([square(SNOW, (0, 0), 90), square(TILED, (100, 0), 90)]);
    let image = polygons.styles.textures[0].image.as_mut().unwrap();
    Arc::make_mut(image).rgb.fill(u8::MAX);
    let pixels = Pixels::of_corner(polygons);
    assert_eq!([45, 145].map(|x| pixels.at(x, 45)), [0x75_7575; 2]);
}

#[test]
fn an_outline_runs_over_the_seam_and_is_dim_there_if_the_view_does_not_wrap() {
    let mut polygons = terrain([square(ROCK, (1350, 100), 100)]);
    assert_eq!(Pixels::of_corner(polygons.clone()).at(25, 150), NAVY);
    let pixels = Game::new(polygons.clone(), (0, 0)).pixels();
    assert!((-49..49).all(|x| pixels.at(x, 150) == NAVY));

    polygons.wraps = false;
    let pixels = Game::new(polygons, (0, 0)).pixels();
    let blues = [-75, -25, 25].map(|x| pixels.at(x, 150) & 0xff);
    assert_eq!(blues, [0, 0x33, 0x80]);
}

#[test]
fn a_destroyed_target_takes_the_style_that_the_view_gives_or_fades() {
    let mut polygons = terrain([Polygon {
        role: Role::Target(0),
        ..square(ROCK, (100, 100), 50)
    }]);
    let (position, kind) = (IVec2::splat(125 * 64), ThingKind::Target { team: None });
    polygons.things.push(Thing { position, kind });
    let mut game = Game::new(polygons, (50, 50));
    let mut seen = |restyled: &[u8], standing, strength| {
        let restyled = restyled.iter().map(|&style| Restyled { polygon: 0, style });
        game.view.restyled = restyled.collect();
        game.view.targets = vec![view::Target {
            index: 0,
            standing,
            strength,
        }];
        let pixels = game.pixels();
        [100, 125].map(|x| pixels.at(x, 125))
    };
    assert_eq!(seen(&[], true, view::Target::INTACT), [NAVY, NAVY]);
    assert_ne!(seen(&[], true, 100)[1], NAVY);
    assert_eq!(seen(&[EDGED], false, 0), [YELLOW, WINE]);
    assert_eq!(seen(&[INVISIBLE], false, 0), [BLACK, BLACK]);
    assert_eq!(seen(&[], false, 0).map(|it| it == BLACK), [false, true]);
    assert_eq!(seen(&[200], true, view::Target::INTACT), [NAVY, NAVY]);
}

#[test]
fn the_radar_has_all_but_what_is_kept_off_it_follows_styles_and_can_slide() {
    let polygons = [(ROCK, 0), (OFF_RADAR, 300), (INVISIBLE, 600), (TILED, 900)];
    let polygons = polygons.map(|(style, x)| square(style, (x, 900), 200));
    let mut game = Game::new(terrain(polygons), (0, 700));
    let pixels = game.pixels();
    let row = [100, 400, 700, 1000].map(|x| pixels.on_radar(x, 1000));
    assert_eq!(
        (row, pixels.on_radar(100, 400)),
        ([NAVY, BLACK, WINE, WINE], BLACK)
    );

    let restyled = [(0, OFF_RADAR), (1, ROCK)].map(|(polygon, style)| Restyled { polygon, style });
    game.view.restyled = restyled.to_vec();
    let pixels = game.pixels();
    assert_eq!([100, 400].map(|x| pixels.on_radar(x, 1000)), [BLACK, NAVY]);

    game.view.restyled.clear();
    game.looks.sliding_radar = true;
    let pixels = game.pixels();
    assert_eq!(
        [800, 1100, 300].map(|x| pixels.on_radar(x, 1000)),
        [NAVY, BLACK, WINE]
    );
}

#[test]
fn things_stand_at_their_places_and_a_base_lies_across_its_direction() {
    let base = ThingKind::Base {
        direction: 16,
        team: None,
        order: 0,
        items: Vec::new(),
    };
    let gravity = |kind| ThingKind::Gravity { kind, force: 1.0 };
    let kinds = [
        base,
        ThingKind::Fuel { team: None },
        ThingKind::Ball {
            team: None,
            style: None,
        },
        ThingKind::Checkpoint,
        ThingKind::ItemConcentrator,
        ThingKind::AsteroidConcentrator,
        gravity(Gravity::Attract),
        gravity(Gravity::Repel),
    ];
    let mut seen = vec![vec![BLACK; 1600]];
    for kind in kinds {
        let (mut polygons, position) = (terrain([]), IVec2::splat(100 * 64));
        polygons.things.push(Thing { position, kind });
        let pixels = Game::new(polygons, (0, 0)).pixels();
        if seen.len() == 1 {
            assert!(pixels.at(87, 87) != BLACK && pixels.at(100, 82) == BLACK);
        }
        let near = crate::tiles::cells(IVec2::splat(40)).map(|it| pixels.at(80 + it.x, 80 + it.y));
        let near = Vec::from_iter(near);
        assert!(!seen.contains(&near), "thing {}", seen.len());
        seen.push(near);
    }
}

#[test]
fn a_ball_has_its_style_s_colour_and_a_ring_closes_on_a_ship_s_base() {
    let mut game = Game::new(terrain([]), (0, 0));
    for (style, colour) in [(EDGED, WINE), (LOST, 0xff_ffff), (200, 0xff_ffff)] {
        game.view.balls = vec![Ball {
            position: Vec2::ONE,
            velocity: Vec2::ZERO,
            towed_by: None,
            style: Some(style),
        }];
        game.draw();
        let ball = game.scene.frame().world.instances.last().unwrap();
        assert_eq!(ball.colour, Colour::hex(colour));
    }
    let scales = [30.0, 3.0].map(|ticks_left| {
        game.view.appearing = vec![Appearing {
            pilot: PilotId(2),
            position: Vec2::splat(50.0),
            ticks_left,
        }];
        game.draw();
        let ring = game.scene.frame().world.instances.last().unwrap();
        assert_eq!(ring.position, Vec2::splat(50.0));
        ring.scale.x
    });
    assert!(scales[0] > scales[1]);
}

#[test]
fn a_frame_costs_what_is_in_view_and_its_shapes_are_made_once() {
    let points = |side: i32| {
        let rocks = crate::tiles::cells(IVec2::splat(side / 200)).map(|it| it * 200);
        let mut polygons = terrain(rocks.map(|it| square(EDGED, it.into(), 50)));
        let teeth = (0..side / 10).map(|n| (n * 10, 900 + n % 2 * 10));
        let floor = teeth.chain([(side - 10, 800), (0, 800)]);
        polygons.polygons.push(polygon(ROCK, floor));
        polygons.size = IVec2::splat(side);
        let mut game = Game::new(polygons, (900, 900));
        let (points, shapes) = (game.points(), game.scene.shapes().len());
        assert_eq!((game.points(), game.scene.shapes().len()), (points, shapes));
        points
    };
    assert_eq!(points(2800), points(8400));
}

#[test]
fn a_tangle_is_left_as_an_outline_and_broken_outlines_do_no_harm() {
    let star =
        (0..1001).map(|n| Vec2::from_angle(n as f32 * 500.0 * std::f32::consts::TAU / 1001.0));
    let star = star.map(|it| (it * 190.0 + 200.0).as_ivec2().into());
    let mut game = Game::new(terrain([polygon(ROCK, star)]), (200, 200));
    assert!(game.points() < 5000);
    assert_ne!(game.pixels().at(200, 200), BLACK);

    // Outlines on a small grid are full of repeated points and of edges that lie along each other.
    let point = |n: u32| [n, !n].map(|it| 540 + (crate::art::scatter(it) * 5.0) as i32 * 10);
    for seed in 0..200 {
        let outline = (0..3 + seed % 12).map(|n| point(seed * 100 + n).into());
        let mut picture = Picture::new(Vec2::splat(30.0));
        let (centre, zoom) = (Vec2::splat(553.0), 1.0);
        picture.map(
            &map(terrain([polygon(EDGED, outline)])),
            Camera { centre, zoom },
        );
        for shape in picture.shapes() {
            let areas = shape.areas.iter().flat_map(|it| &it.mesh().points);
            let mut points = areas.chain(shape.paths.iter().flat_map(|it| &it.points));
            assert!(
                points.all(|it| (it - 15.0).abs().max_element() < 22.0),
                "{seed}"
            );
        }
    }
}

#[test]
fn an_explosion_lights_no_wall_that_is_invisible_or_covered() {
    let lit = |polygons: &[Polygon]| {
        let mut game = Game::new(terrain(polygons.to_vec()), (200, 200));
        let (position, velocity) = (game.view.centre, Vec2::ZERO);
        game.looks.plain = false;
        game.view.ships = vec![view::Ship {
            pilot: PilotId(2),
            position,
            velocity,
            heading: Heading::UP,
            friend: false,
            devices: view::Devices::default(),
        }];
        game.draw();
        let (life, blue) = (9, false);
        let sparks = vec![
            view::Spark {
                position,
                velocity,
                life,
                blue
            };
            20
        ];
        (game.view.tick, game.view.ships, game.view.sparks) = (2, Vec::new(), sparks);
        let pixels = game.pixels();
        Vec::from_iter((230..330).map(|x| pixels.at(x, 200)))
    };
    let (wall, cover) = (square(EDGED, (290, 180), 40), square(ROCK, (250, 130), 140));
    assert_eq!(lit(&[square(INVISIBLE, (290, 180), 40)]), lit(&[]));
    let covered = lit(std::slice::from_ref(&cover));
    assert_eq!(lit(&[wall, cover]), covered);
    // The near side of the cover is lit, and its middle is not.
    assert!(covered[25] >> 16 > NAVY >> 16 && covered[90] == NAVY);
}
