//! Nothing over the view covers anything else, on any canvas.

use xpilot_pilot::{Contest, Countdown, Lock, Meter, Results, Tally, Watching, Winner};

use xpilot_scene::LessonCard;

use super::*;

const LONG: &str = "A line with so many words in it that a small window must break it in two";
const ADVICE: &str =
    "No fuel: hold \"Refuel\" near a station, or press \"Self-destruct\" for a ship";

/// Phones, whole and less a pad or a keyboard, and then windows.
const CANVASES: [(f32, f32); 16] = [
    (320.0, 568.0),
    (320.0, 400.0),
    (320.0, 330.0),
    (320.0, 260.0),
    (360.0, 640.0),
    (360.0, 470.0),
    (667.0, 331.0),
    (500.0, 331.0),
    (440.0, 331.0),
    (430.0, 760.0),
    (639.0, 640.0),
    (640.0, 480.0),
    (768.0, 1024.0),
    (1280.0, 768.0),
    (1920.0, 1080.0),
    (3840.0, 2160.0),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Moment {
    Flying,
    CountingDown,
    Destroyed,
    Paused,
    Beaten,
    Learning,
    Watching,
}

/// Its lower left and upper right corners, on the canvas.
type Place = (Vec2, Vec2);

fn overlap(one: Place, other: Place) -> bool {
    (one.1.min(other.1) - one.0.max(other.0)).min_element() > 0.1
}

fn holds(outer: Place, inner: Place) -> bool {
    (inner.0 - outer.0).min(outer.1 - inner.1).min_element() > -0.1
}

/// Every text of the HUD, and every plate, shade and bar but those as large as the panel.
fn places(scene: &Scene, canvas: Vec2) -> (Vec<(&str, Place)>, Vec<Place>) {
    let hud = &scene.frame().hud;
    let around = |centre: Vec2, size: Vec2| {
        (
            (centre - size / 2.0) * hud.zoom,
            (centre + size / 2.0) * hud.zoom,
        )
    };
    let texts = hud.texts.iter().map(|it| {
        let size = vec2(it.width(), it.size);
        (
            &*it.text,
            around(it.position + Vec2::X * size.x / 2.0, size),
        )
    });
    let stretched = (hud.instances.iter()).filter(|it| it.scale.x != it.scale.y && it.angle == 0.0);
    let plates = stretched.map(|it| around(it.position, it.scale));
    let is_panel = |it: &Place| (it.1 - it.0).cmpgt(canvas - 1.0).any();
    (texts.collect(), plates.filter(|it| !is_panel(it)).collect())
}

/// With things for the arrows at the view's edge to point to.
fn scene_for(mode: Mode) -> Scene {
    let mut grid = Grid::new(IVec2::splat(100), true).unwrap();
    for (cell, team) in [(ivec2(60, 50), 1), (ivec2(20, 80), 2)] {
        let (team, has_ball) = (Team::new(team), true);
        grid[cell] = Block::Treasure { team, has_ball };
    }
    grid[ivec2(60, 25)] = Block::Checkpoint(0);
    let map = Map::new(
        LONG.into(),
        String::new(),
        mode,
        grid,
        GravityField::default(),
    );
    Scene::new(Arc::new(map))
}

/// As much as can be on the screen at once.
fn draw_crowded(scene: &mut Scene, moment: Moment, layout: &Layout) {
    let (mut view, mut players) = (view(), players(12));
    for player in &mut players {
        (player.team, player.standing.lap) = (Team::new(1 + player.id.0 as u8 % 2), 2);
        player.nick = format!("{:W<15}", player.nick);
    }
    let (hud, tick) = (&mut view.hud, view.tick);
    hud.flying = matches!(
        moment,
        Moment::Flying | Moment::Learning | Moment::CountingDown | Moment::Watching
    );
    (hud.paused, hud.time_left) = (moment == Moment::Paused, Some(3599));
    (hud.fuel, hud.fuel_capacity, hud.modifiers) = (1800, 2000, "FNC V3 X2".into());
    Item::ALL.into_iter().for_each(|item| hud.items[item] = 10);
    let (pilot, bearing) = (PilotId(2), Some((Heading::UP, 900)));
    hud.lock = Some(Lock { pilot, bearing });
    let running = [Meter::Phasing, Meter::EmergencyShield].into_iter();
    let running = running.chain((moment == Moment::CountingDown).then_some(Meter::SelfDestruct));
    let (ticks_left, full) = (40, 56);
    (hud.countdowns).extend(running.map(|meter| Countdown {
        meter,
        ticks_left,
        full,
    }));

    let texts = [".", " [Ace]"]
        .repeat(5)
        .into_iter()
        .map(|end| format!("{LONG}{end}"));
    let messages: Vec<_> = texts.map(|text| Message { text, tick }).collect();
    let (label, points, cell) = (LONG.to_owned(), -12.5, IVec2::ZERO);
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
    let tally = |player: &Player| Tally {
        pilot: player.id,
        nick: player.nick.clone(),
        team: player.team,
        score: -1234.5,
        kills: 100,
        deaths: 100,
        shots: 9,
        hits: 9,
    };
    let card = LessonCard {
        title: LONG.to_owned(),
        done: 1,
        exercises: 3,
        seconds: 123.4,
        targets: LONG.to_owned(),
        marker: None,
        banner: None,
    };
    let results = Results {
        contest: Contest::Round,
        winner: Winner::Pilot(pilot, players[1].nick.clone()),
        tallies: players.iter().map(tally).collect(),
        tick,
    };
    let watching = Watching {
        followed: Some(ME),
        queue_place: Some(12),
        ..Watching::default()
    };
    let warnings = [LONG.to_owned()];

    let mut situation = Situation::new(&view, ME, &players);
    (situation.messages, situation.awards) = (&messages, &awards);
    (situation.is_muted, situation.laps, situation.loss) = (true, Some(10), Some(0.1));
    situation.results = (moment == Moment::Beaten).then_some(&results);
    situation.watching = (moment == Moment::Watching).then_some(&watching);
    let guide = &mut situation.guide;
    (guide.advice, guide.goal) = (Some(ADVICE), Some(LONG));
    (guide.keys, guide.warnings) = (&keys, &warnings);
    guide.lesson = (moment == Moment::Learning).then_some(&card);
    scene.draw(&situation, layout);
}

fn check(scene: &mut Scene, moment: Moment, canvas: Vec2, has_buttons: bool) {
    let mode = scene.map().mode();
    let what = format!("{mode:?}, {moment:?}, {canvas}, buttons: {has_buttons}");
    let size = vec2(110.0, 36.0);
    // At the lower left, and at the upper right.
    let corners = [Vec2::ZERO, canvas - size]
        .into_iter()
        .filter(|_| has_buttons);
    let mut kept: Vec<Place> = corners.map(|it| (it, it + size)).collect();
    let layout = (kept.iter()).fold(Layout::new(canvas), |layout, (min, max)| {
        layout.keeping_free(min.with_y(canvas.y - max.y), size)
    });
    draw_crowded(scene, moment, &layout);
    let world = &scene.frame().world;
    let ship = world.locate(view().centre, Vec2::ZERO, 0.0);
    kept.push((ship - 20.0 * world.zoom, ship + 20.0 * world.zoom));

    let (texts, plates) = places(scene, canvas);
    for (index, &(text, place)) in texts.iter().enumerate() {
        assert!(
            holds((Vec2::ZERO, canvas), place),
            "`{text}` is cut: {what}"
        );
        let others = texts[..index].iter().map(|it| it.1).chain(kept.clone());
        let strange = plates.iter().copied().filter(|&it| !holds(it, place));
        let hit = others.chain(strange).find(|&it| overlap(it, place));
        assert_eq!(hit, None, "`{text}` at {place:?}: {what}");
    }
    for (index, &plate) in plates.iter().enumerate() {
        let apart = |it: &&Place| !holds(**it, plate) && !holds(plate, **it);
        let mut others = plates[..index].iter().filter(apart).chain(&kept);
        assert_eq!(
            others.find(|&&it| overlap(it, plate)),
            None,
            "{plate:?}: {what}"
        );
    }
    let headline = match moment {
        Moment::Flying => "1800",
        Moment::CountingDown => "Self-destruct",
        Moment::Destroyed if mode == Mode::FreeForAll => "DESTROYED",
        Moment::Destroyed => "RETURNING",
        Moment::Paused => "PAUSED",
        Moment::Beaten => "WINS",
        Moment::Learning => "123.4 s",
        Moment::Watching => "Number 12",
    };
    for words in [headline, "No fuel", "59:59"] {
        assert!(says(scene, words), "no `{words}`: {what}");
    }
}

#[test]
fn nothing_covers_anything_and_what_matters_most_is_never_left_out() {
    use Moment::*;
    for mut scene in [Mode::FreeForAll, Mode::Teams, Mode::Race].map(scene_for) {
        for canvas in CANVASES.map(Vec2::from) {
            for moment in [
                Flying,
                CountingDown,
                Destroyed,
                Paused,
                Beaten,
                Learning,
                Watching,
            ] {
                check(&mut scene, moment, canvas, false);
                if canvas.y > 330.0 {
                    check(&mut scene, moment, canvas, true);
                }
            }
        }
    }
}

#[test]
fn the_news_is_one_block_of_whole_messages() {
    let (view, players, mut scene) = (view(), players(1), scene_for(Mode::FreeForAll));
    let message = |n| Message {
        text: format!("First{n} {} last{n}.", "news ".repeat(16)),
        tick: view.tick,
    };
    let messages = Vec::from_iter((0..5).map(message));
    for canvas in CANVASES.map(Vec2::from) {
        let mut situation = Situation::new(&view, ME, &players);
        (situation.messages, situation.guide.advice) = (&messages, Some("Refuel"));
        scene.draw(&situation, &Layout::new(canvas));
        let texts = scene.frame().hud.texts.iter();
        let lines =
            Vec::from_iter(texts.filter(|it| it.text.contains("news") || it.text.contains("last")));
        let gaps = lines
            .array_windows()
            .map(|[lower, upper]| upper.position.y - lower.position.y);
        assert!(
            gaps.into_iter().all(|gap| (gap - 17.0).abs() < 0.1),
            "{canvas}"
        );
        assert!(
            lines.last().is_none_or(|it| it.text.starts_with("First")),
            "{canvas}"
        );
        assert!(canvas.y < 400.0 || says(&scene, "First4"), "{canvas}");
    }
}
