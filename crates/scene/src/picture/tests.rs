use glam::{IVec2, Vec2, ivec2, vec2};
use xpilot_formats::map::{self, Block, Facing, Team, centre_of};
use xpilot_formats::options::Layers;
use xpilot_formats::{Map, Ship, Source};

use super::*;
use crate::Colour;

fn map(options: &str, rows: &str) -> Map {
    let text = format!("{options}\nmapData: \\multiline: End\n{rows}\nEnd\n");
    map::load(&Source::new("test", text), &Layers::stock())
        .map
        .unwrap()
}

fn draw(picture: &mut Picture, size: i32, at: &dyn Fn(IVec2) -> char) -> String {
    let (size, resolved) = (IVec2::splat(size), None);
    let (centre, zoom) = (centre_of(IVec2::ONE), 1.0);
    picture.clear(Vec2::splat(200.0));
    picture.symbols(&Symbols { size, at, resolved }, Camera { centre, zoom });
    picture.to_svg()
}

#[test]
fn every_symbol_has_a_look_of_its_own() {
    let symbols = ('!'..='~').filter(|&symbol| Block::from_symbol(symbol).is_some());
    let mut looks = std::collections::HashMap::new();
    for symbol in symbols {
        let at = |cell| if cell == IVec2::ONE { symbol } else { ' ' };
        assert_eq!(
            looks.insert(draw(&mut Picture::default(), 3, &at), symbol),
            None,
            "{symbol}"
        );
    }
}

#[test]
fn only_what_is_in_sight_is_read() {
    let reads = |size| {
        let count = std::cell::Cell::new(0);
        draw(&mut Picture::default(), size, &|_| {
            count.update(|count| count + 1);
            'x'
        });
        count.get()
    };
    assert_eq!(reads(900), reads(40));
}

#[test]
fn a_picture_that_is_drawn_again_is_like_a_new_one_and_does_not_grow() {
    let mut picture = Picture::default();
    let mut counts = Vec::new();
    for symbol in ['x', 's', '+', 'x'] {
        let at = |cell: IVec2| if cell.x == 2 { symbol } else { 'b' };
        assert_eq!(
            draw(&mut picture, 20, &at),
            draw(&mut Picture::default(), 20, &at)
        );
        picture.hull(&[ivec2(symbol as i32, 0), ivec2(0, 9)], Vec2::ZERO, 9.0);
        counts.push(picture.shapes().len());
    }
    assert_eq!(counts, [counts[0]; 4]);
}

#[test]
fn a_camera_may_look_anywhere() {
    let map = map("", "x_x");
    for centre in [-1e6, -40.0, 1e6].map(Vec2::splat) {
        let mut picture = Picture::new(Vec2::splat(50.0));
        picture.map(&map, Camera { centre, zoom: 9.0 });
        assert!(picture.frame().world.instances.len() <= 2);
    }
}

#[test]
fn an_edited_map_takes_owners_and_directions_from_the_last_one_loaded() {
    let loaded = map("teamPlay: yes\nextraBorder: yes\ngravity: 1", "*3.*");
    let symbols = Symbols {
        size: ivec2(4, 1),
        at: &|cell| ['*', '3', '$', '!'][cell.x as usize],
        resolved: Some(&loaded),
    };
    let (team, facing, has_ball) = (Team::new(3), Facing::Right, true);
    let expected = [
        Block::Treasure { team, has_ball },
        Block::Base { facing, team },
        Block::Empty,
        Block::Target { team: None },
    ];
    assert_eq!(
        [0, 1, 2, 3].map(|x| symbols.block(ivec2(x, 0)).unwrap()),
        expected
    );
}

#[test]
fn a_thumbnail_has_the_top_row_first_and_the_teams_colours() {
    let picture = Picture::thumbnail(&map("teamPlay: yes", "x.\n.4"), vec2(90.0, 20.0));
    let (size, pixels) = picture.to_rgba().unwrap();
    let pixel = |x: usize, y: usize| Colour(pixels.as_chunks().0[y * 20 + x]);
    assert_eq!(size, ivec2(20, 20));
    assert_eq!(pixel(5, 5), Colour::of_block(Block::Wall));
    assert_eq!(pixel(5, 15), Colour::BLACK);
    assert_eq!(pixel(15, 15), Colour::of_team(Team::new(4).unwrap()));
}

#[test]
fn a_name_stays_text_and_is_drawn_without_the_machines_fonts() {
    let sheet = |name| {
        let (ship, is_refused) = (&Ship::default(), false);
        Picture::of_ships(&[Exhibit {
            name,
            ship,
            is_refused,
        }])
    };
    let picture = sheet("<b>&\0\u{ffff}");
    assert!(
        picture
            .to_svg()
            .contains(">&lt;b&gt;&amp;\\u{0}\u{fffd}</text>")
    );
    assert_ne!(picture.to_rgba().unwrap(), sheet("").to_rgba().unwrap());
}

#[test]
fn a_picture_without_area_or_beyond_the_limit_has_no_pixels() {
    for size in [Vec2::ZERO, Vec2::NAN, vec2(-5.0, 5.0), vec2(10_001.0, 1.0)] {
        assert_eq!(Picture::new(size).to_png(), None);
    }
}

/// A square map that has the symbol at every second block, and one base.
fn chequered(symbol: char, side: usize) -> Map {
    let block = |x: usize, y: usize| match (x, y) {
        (0, 0) => '_',
        _ if (x + y).is_multiple_of(2) => symbol,
        _ => ' ',
    };
    let rows = (0..side).map(|y| String::from_iter((0..side).map(|x| block(x, y))));
    map("teamPlay: yes", &Vec::from_iter(rows).join("\n"))
}

#[test]
fn the_cost_of_a_picture_follows_its_pixels_for_every_kind_of_block() {
    // One of each kind. A checkpoint's letter can be used only once.
    for symbol in "xsbh#r1*!@+&%z".chars() {
        let map = chequered(symbol, 240);
        assert_eq!(map.blocks().unwrap()[ivec2(3, 0)].symbol(), symbol);
        let poster = Poster {
            size: Some(300.0),
            ..Poster::default()
        };
        for picture in [
            Picture::of_map(&map, poster),
            Picture::thumbnail(&map, Vec2::splat(300.0)),
        ] {
            let paths = picture.shapes().iter().flat_map(|shape| &shape.paths);
            let points: usize = paths.map(|path| path.points.len()).sum();
            let world = &picture.frame().world;
            let things = points + world.instances.len() + world.texts.len();
            let bytes = picture.to_svg().len();
            assert!(things < 30_000, "{things} points and things for {symbol}");
            assert!(bytes < 6 * 300 * 300, "{bytes} bytes for {symbol}");
        }
    }
}

#[test]
fn only_the_kind_that_is_too_many_is_flat_and_it_is_in_its_place() {
    let rows = vec!["@".repeat(100) + &" ".repeat(99) + "_"; 100].join("\n");
    let picture = Picture::of_map(
        &map("", &rows),
        Poster {
            size: Some(824.0),
            gravity: false,
        },
    );
    let instances = picture.frame().world.instances.len();
    assert!((200..400).contains(&instances), "{instances} for 100 bases");
    assert!(picture.to_svg().contains("<image "));
    let (size, pixels) = picture.to_rgba().unwrap();
    let pixel = |x: usize| Colour(pixels.as_chunks().0[203 * size.x as usize + x]);
    assert_eq!(
        [pixel(14), pixel(411), pixel(412)],
        [Colour::RED, Colour::RED, Colour::BLACK]
    );

    let few = Picture::of_map(&map("", "@_@"), Poster::default());
    assert!(!few.to_svg().contains("<image "));
}

#[test]
fn a_thumbnail_has_slopes_and_averages_what_is_finer_than_a_pixel() {
    let wall = Colour::of_block(Block::Wall);
    let pixels = |rows, within| {
        Picture::thumbnail(&map("", rows), within)
            .to_rgba()
            .unwrap()
            .1
    };
    let slope = pixels("w", Vec2::splat(4.0));
    let [top_right, bottom_left] = [3, 12].map(|n| Colour(slope.as_chunks().0[n]));
    assert_eq!([top_right, bottom_left], [Colour::BLACK, wall]);
    assert_eq!(pixels("x.\n..", Vec2::ONE)[2], wall.0[2].div_ceil(4));
}
