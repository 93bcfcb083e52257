use glam::{IVec2, vec2};
use xpilot_formats::map::{GravityField, Grid, Mode};
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::view::{Devices, Restyled, Ship, Shot, ShotKind, Spark};
use xpilot_pilot::{Heading, Item};

use super::*;

const HERE: Vec2 = vec2(1000.0, 1000.0);
const THERE: Vec2 = vec2(700.0, 1000.0);

/// Of a tick in which the pilot is here and another is there, but for these changes.
fn cues(change: impl Fn(&mut View, &mut View)) -> Vec<Cue> {
    let grid = Grid::new(IVec2::splat(60), true).unwrap();
    let (name, gravity) = (String::new, GravityField::default());
    let map = Map::new(name(), name(), Mode::FreeForAll, grid, gravity);
    let mut before = View::default();
    (before.centre, before.hud.flying, before.hud.fuel) = (HERE, true, 500);
    before
        .ships
        .extend([(1, HERE), (2, THERE)].map(|(id, position)| Ship {
            pilot: PilotId(id),
            position,
            velocity: Vec2::ZERO,
            heading: Heading::UP,
            friend: false,
            devices: Devices::default(),
        }));
    before.hud.heading = Heading::UP;
    before.tick = 1;
    let mut now = before.clone();
    now.tick += 1;
    change(&mut before, &mut now);
    Change::new(&before, &now, &map, PilotId(1), 14).cues()
}

fn sounds(change: impl Fn(&mut View, &mut View)) -> Vec<Sound> {
    cues(change).iter().map(|cue| cue.sound).collect()
}

/// Flying up.
fn shot(position: Vec2) -> Shot {
    Shot {
        position,
        velocity: vec2(0.0, 21.0),
        kind: ShotKind::Plain,
    }
}

#[test]
fn a_shot_is_heard_once_and_from_its_ship() {
    let first = shot(THERE + vec2(0.0, 36.0));
    let [cue] = cues(|_, now| now.shots.push(first))[..] else {
        panic!("one cue");
    };
    assert!(cue.sound == Sound::Shot && cue.pan < -0.5 && cue.volume < 0.5);
    let flying_on = sounds(|before, now| {
        before.shots.push(first);
        now.shots.push(shot(first.position + first.velocity));
    });
    assert_eq!(flying_on, []);
}

#[test]
fn a_shot_that_ends_at_a_ship_is_a_hit() {
    let ending = |at| sounds(|before, _| before.shots.push(shot(at)));
    assert_eq!(ending(HERE - vec2(0.0, 30.0)), [Sound::Hit]);
    assert_eq!(ending(HERE - vec2(80.0, 30.0)), []);
}

#[test]
fn a_ship_explodes_only_if_it_leaves_sparks() {
    let spark = Spark {
        position: THERE,
        velocity: Vec2::ZERO,
        life: 9,
        blue: false,
    };
    for (sparks, expected) in [(30, &[Sound::Explosion][..]), (0, &[])] {
        let heard = sounds(|_, now| {
            now.ships.pop();
            now.sparks = vec![spark; sparks];
        });
        assert_eq!(heard, expected);
    }
}

#[test]
fn a_wall_is_told_from_the_engine() {
    let stop = |thrusting| {
        sounds(|before, now| (before.velocity.y, now.hud.thrusting) = (-6.0, thrusting))
    };
    assert_eq!(stop(false), [Sound::Bounce]);
    assert_eq!(stop(true), [Sound::Thrust]);
}

#[test]
fn a_new_ship_s_items_are_no_pickup() {
    for (was_flying, expected) in [(true, Sound::Pickup), (false, Sound::Warp)] {
        let heard =
            sounds(|before, now| (before.hud.flying, now.hud.items[Item::Laser]) = (was_flying, 1));
        assert_eq!(heard, [expected]);
    }
}

#[test]
fn a_polygon_that_takes_another_style_has_been_destroyed() {
    let text = r#"<XPilotMap><Edgestyle id="e"/><Polystyle id="p" defedge="e"/><Base team="0" x="0" y="0"/>
        <Polygon x="6400" y="6400" style="p">
            <Offset x="640" y="0"/><Offset x="0" y="640"/><Offset x="-640" y="-640"/>
        </Polygon></XPilotMap>"#;
    let map = map::load(&Source::new("test", text), &Layers::default())
        .map
        .unwrap();
    let (whole, mut destroyed) = (View::default(), View::default());
    destroyed.restyled.push(Restyled {
        polygon: 0,
        style: 0,
    });
    let heard = |before, now| Change::new(before, now, &map, PilotId(1), 14).cues();
    assert!(matches!(
        heard(&whole, &destroyed)[..],
        [Cue {
            sound: Sound::Blast,
            ..
        }]
    ));
    assert!(heard(&destroyed, &destroyed).is_empty() && heard(&destroyed, &whole).is_empty());
}
