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

mod looks;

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
    scene.draw(&Situation::new(view, ME, &players(6)), &Layout::new(CANVAS));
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
fn names_keep_clear_of_all_other_text() {
    let mut scene = scene_of(40, true, &[(ivec2(16, 22), Block::Fuel { team: None })]);
    let mut view = view();
    let offsets = [
        (200.0, 0.0),
        (210.0, 4.0),
        (205.0, -3.0),
        (45.0, -54.0),
        (-140.0, 98.0),
    ];
    let ships = (2..).zip(offsets.map(Vec2::from));
    view.ships = ships.map(|(n, at)| ship(n, view.centre + at)).collect();
    draw(&mut scene, &view);

    let frame = scene.frame();
    // The station's F, and every name but one: three ships in a heap have room for two.
    assert_eq!(frame.world.texts.len(), 5);
    assert_nothing_is_overprinted(&scene, CANVAS);
}

#[test]
fn a_pilot_who_is_not_flying_is_told_why() {
    let mut scene = scene_of(40, true, &[]);
    let mut view = view();
    draw(&mut scene, &view);
    assert!(!says(&scene, "DESTROYED"));
    view.hud.flying = false;
    draw(&mut scene, &view);
    assert!(says(&scene, "DESTROYED"));
    view.hud.paused = true;
    draw(&mut scene, &view);
    assert!(says(&scene, "PAUSED") && !says(&scene, "DESTROYED"));
}

#[test]
fn each_pilot_is_told_the_truth_about_the_end_of_a_round_or_a_game() {
    use Status::{Dead, Paused, Playing, Robot, Waiting};
    const OURS: &str = " < Game over: the time is up >";
    const RESET: &str = " < Total reset by Pilot2! >";
    let win = ["GAME OVER: YOU WIN", "You have the top score"];
    let loss = ["GAME OVER", "Pilot2 has the top score"];
    let out = ["OUT OF THIS ROUND", "You fly in the next round"];
    for (statuses, score, news, sign) in [
        ([Dead, Robot], 9.0, &[][..], out),
        ([Waiting, Playing], 0.0, &[], ["WAITING", out[1]]),
        ([Dead, Dead], 9.0, &[], win),
        ([Dead, Dead], 1.0, &[], loss),
        (
            [Dead, Dead],
            5.0,
            &[],
            ["GAME OVER", "You share the top score"],
        ),
        ([Waiting, Dead], 0.0, &[], loss),
        ([Paused, Dead], 0.0, &[], loss),
        (
            [Paused, Paused],
            0.0,
            &[],
            ["PAUSED", "The game goes on without you"],
        ),
        ([Playing, Robot], 9.0, &[OURS], win),
        (
            [Playing, Robot],
            1.0,
            &["Game over...", "bye [Pilot2]"],
            loss,
        ),
        ([Dead, Playing], 9.0, &["Game over... [Pilot2]"], out),
        ([Dead, Playing], 9.0, &[OURS, RESET], out),
    ] {
        let (mut scene, mut view, mut players) = (scene_of(40, true, &[]), view(), players(2));
        view.hud.flying = false;
        (view.hud.paused, view.hud.game_over) = (statuses[0] == Paused, statuses[0] != Paused);
        for ((player, status), score) in players.iter_mut().zip(statuses).zip([score, 5.0]) {
            (player.standing.status, player.standing.score) = (status, score);
        }
        let line = |text: &&str| Message {
            text: text.to_string(),
            tick: 99,
        };
        let messages: Vec<_> = news.iter().map(line).collect();
        let mut situation = Situation::new(&view, ME, &players);
        (situation.messages, situation.show_messages) = (&messages, false);
        scene.draw(&situation, &Layout::new(CANVAS));
        let texts = &scene.frame().hud.texts;
        assert_eq!(
            [&*texts[0].text, &texts[1].text],
            sign,
            "{statuses:?}, {news:?}"
        );

        // Nobody was shot on the way from there to a new game.
        (view.hud.paused, view.hud.game_over) = (false, false);
        draw(&mut scene, &view);
        assert!(says(&scene, "RETURNING"));
    }
}

#[test]
fn a_team_game_is_won_by_the_team_with_the_top_score() {
    let grid = Grid::new(IVec2::splat(40), true).unwrap();
    let map = Map::new(
        String::new(),
        String::new(),
        Mode::Teams,
        grid,
        GravityField::default(),
    );
    let (mut scene, mut view, mut players) = (Scene::new(Arc::new(map)), view(), players(3));
    (view.hud.flying, view.hud.game_over) = (false, true);
    for (player, (team, score)) in players.iter_mut().zip([(1, 4.0), (1, 4.0), (2, 7.0)]) {
        (player.team, player.standing.score) = (Team::new(team), score);
        player.standing.status = Status::Dead;
    }
    let kept = [(1, 0.0), (2, 3.0)].map(|(team, score)| (Team::new(team).unwrap(), score));
    for (scores, words) in [
        (&[][..], "Your team has the top"),
        (&kept, "Team 2 has the top"),
    ] {
        let mut situation = Situation::new(&view, ME, &players);
        situation.team_scores = scores;
        scene.draw(&situation, &Layout::new(CANVAS));
        assert!(says(&scene, words), "{words}");
    }
}

#[test]
fn blinding_is_a_steady_veil() {
    let mut scene = scene_of(40, true, &[]);
    let mut view = view();
    view.blinded = 9;
    let veils = [100, 101].map(|tick| {
        view.tick = tick;
        draw(&mut scene, &view);
        scene.frame().hud.instances[0]
    });
    assert_eq!(veils[0], veils[1]);
    assert_eq!(veils[0].scale, Vec2::splat(768.0));
}

#[test]
fn messages_wrap_stay_text_and_expire() {
    let mut scene = scene_of(40, true, &[]);
    let mut view = view();
    let text = format!("\u{1b}{} end [Pilot2]", "word ".repeat(30));
    let messages = [Message { text, tick: 100 }];
    for (tick, shown) in [(100, true), (2000, false)] {
        view.tick = tick;
        let mut situation = Situation::new(&view, ME, &[]);
        situation.messages = &messages;
        scene.draw(&situation, &Layout::new(CANVAS));
        assert_eq!(says(&scene, "end [Pilot2]"), shown);
        assert!(!says(&scene, "\u{1b}"));
        let fits = |text: &Text| text.position.x + text.width() <= CANVAS.x;
        assert!(scene.frame().hud.texts.iter().all(fits));
    }
}

#[test]
fn a_score_that_rounds_to_nothing_has_no_sign() {
    let mut scene = scene_of(40, true, &[]);
    let mut players = players(1);
    players[0].standing.score = -0.01;
    scene.draw(&Situation::new(&view(), ME, &players), &Layout::new(CANVAS));
    assert!(says(&scene, "0.0") && !says(&scene, "-0.0"));
}

#[test]
fn a_full_score_list_shows_the_leader_and_oneself() {
    let mut scene = scene_of(40, true, &[]);
    let mut players = players(60);
    for player in &mut players {
        player.standing.score = player.id.0.into();
    }
    scene.draw(&Situation::new(&view(), ME, &players), &Layout::new(CANVAS));
    let mut names = scene.frame().hud.texts.clone();
    names.retain(|text| text.text.starts_with("Pilot"));
    assert_eq!(names[0].text, "Pilot60");
    assert_eq!(names[names.len() - 1].text, "Pilot1");
    assert!(says(&scene, &format!("and {} more", 60 - names.len())));
    assert!(
        scene
            .frame()
            .hud
            .texts
            .iter()
            .all(|text| text.position.y > 0.0)
    );
}

#[test]
fn any_canvas_gives_finite_numbers() {
    let mut scene = scene_of(1, true, &[]);
    for canvas in [Vec2::ZERO, vec2(5000.0, 3.0), vec2(7680.0, 4320.0)] {
        scene.draw(
            &Situation::new(&view(), ME, &players(2)),
            &Layout::new(canvas),
        );
        assert!(scene.frame().world.origin.is_finite());
        assert!(ink(&scene).iter().all(|point| point.is_finite()));
    }
}

fn assert_nothing_is_overprinted(scene: &Scene, canvas: Vec2) {
    let mut boxes = Vec::new();
    for layer in [&scene.frame().world, &scene.frame().hud] {
        for text in &layer.texts {
            let size = vec2(text.width(), text.size) * layer.zoom;
            let min = layer.locate(text.position, Vec2::ZERO, 0.0) - size.with_x(0.0) / 2.0;
            let max = min + size;
            let clear = |&(low, high): &(Vec2, Vec2)| min.cmpge(high).any() || max.cmple(low).any();
            assert!(boxes.iter().all(clear), "{} is overprinted", text.text);
            assert!(
                min.min_element() >= 0.0 && max.cmple(canvas).all(),
                "{} is cut",
                text.text
            );
            boxes.push((min, max));
        }
    }
}

#[test]
fn a_page_of_the_help_fits_the_panel_and_leaves_the_view_as_it_is() {
    use xpilot_scene::HelpRow;
    let (mut scene, view, players) = (scene_of(40, true, &[]), view(), players(6));
    let row = HelpRow::Key(KeyHint::new(
        "LeftCtrl".to_owned(),
        "Hold to store a bank or lock",
    ));
    for canvas in [vec2(640.0, 480.0), vec2(1280.0, 768.0)] {
        let layout = Layout::new(canvas);
        let page = vec![row.clone(); layout.help_rows()];
        let [without, with] = [&[][..], &page].map(|page| {
            let mut situation = Situation::new(&view, ME, &players);
            (situation.guide.help_page, situation.guide.help_footer) = (page, "1/3");
            scene.draw(&situation, &layout);
            let (hud, left) = (&scene.frame().hud, layout.view_left());
            let texts = hud
                .texts
                .iter()
                .filter(|it| it.position.x + it.width() > left);
            let shapes = hud
                .instances
                .iter()
                .filter(|it| it.position.x + it.scale.x / 2.0 > left);
            (texts.count(), shapes.count())
        });
        assert_eq!(with, without);
        assert!(says(&scene, "LeftCtrl") && says(&scene, "1/3"));
        assert_nothing_is_overprinted(&scene, canvas);
    }
}

#[test]
fn the_guide_and_the_messages_share_any_canvas() {
    let long = "A line with so many words in it that a small window must break it in two";
    let (mut scene, mut view, players) = (scene_of(40, true, &[]), view(), players(6));
    let (tick, text) = (view.tick, |end| format!("{long}{end}"));
    let messages = [".", " [Ace]"].repeat(5).into_iter().map(text);
    let messages: Vec<_> = messages.map(|text| Message { text, tick }).collect();
    let (label, points, cell) = (long.to_owned(), -12.5, IVec2::ZERO);
    let awards = vec![
        Award {
            label,
            points,
            cell,
            tick
        };
        4
    ];
    let keys = vec![KeyHint::new("LeftCtrl".to_owned(), "take the ball"); 12];
    let (warnings, help) = ([long.to_owned()], vec![("Flying", keys.clone()); 8]);
    for canvas in [vec2(640.0, 480.0), vec2(800.0, 600.0), vec2(3840.0, 2160.0)] {
        for (flying, help) in [(true, &[][..]), (false, &[]), (true, &help)] {
            view.hud.flying = flying;
            let mut situation = Situation::new(&view, ME, &players);
            (situation.messages, situation.awards) = (&messages, &awards);
            let guide = &mut situation.guide;
            (guide.advice, guide.goal) = (Some(long), Some(long));
            (guide.keys, guide.warnings, guide.help) = (&keys, &warnings, help);
            scene.draw(&situation, &Layout::new(canvas));
            assert_nothing_is_overprinted(&scene, canvas);
            assert_eq!(says(&scene, "FLYING"), !help.is_empty());
        }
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
