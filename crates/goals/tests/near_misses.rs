//! What looks like a goal met, and is not. Training and the school test the goals in flight.

use glam::Vec2;
use xpilot_formats::{Source, map, options::Layers};
use xpilot_goals::{Goal, Verdict};
use xpilot_pilot::{Heading, Item, PilotId, View};
use xpilot_sim::{Cause, Event, TANK_IDS};

const ME: PilotId = PilotId(1);
const FOE: PilotId = PilotId(2);

#[test]
fn only_the_pilot_s_own_deeds_count() {
    let killed = |victim, cause| Event::Killed { victim, cause };
    let shot = |by| Cause::Shot { by: Some(by) };
    let destroyed = |by| Event::TargetDestroyed { index: 0, by };
    let picked_up = |pilot, item| Event::PickedUp { pilot, item };
    let tank = PilotId(TANK_IDS.start);
    for (mut goal, idle, deed) in [
        (
            Goal::ShootDown(2),
            vec![
                killed(FOE, Cause::SelfDestruct),
                killed(FOE, shot(FOE)),
                killed(tank, shot(ME)),
                killed(FOE, shot(ME)),
            ],
            killed(FOE, shot(ME)),
        ),
        (
            Goal::Destroy(2),
            vec![destroyed(FOE), destroyed(ME)],
            destroyed(ME),
        ),
        (
            Goal::Collect(Item::Mine),
            vec![picked_up(FOE, Item::Mine), picked_up(ME, Item::Fuel)],
            picked_up(ME, Item::Mine),
        ),
    ] {
        assert_eq!(goal.hear(ME, &idle), None, "{goal:?}");
        assert_eq!(goal.hear(ME, &[deed]), Some(Verdict::Met), "{goal:?}");
    }
}

#[test]
fn a_wider_pad_is_no_higher() {
    let source = Source::new("nest.xp", "mapData: \\multiline: End\nx_x\nxxx\nEnd\n");
    let extent = map::load(&source, &Layers::stock()).map.unwrap().extent();
    let (place, facing) = (Vec2::ZERO, Heading::UP);
    let has_landed = |centre: [f32; 2]| {
        let mut view = View::default();
        (view.centre, view.hud.flying, view.hud.heading) = (centre.into(), true, facing);
        (Goal::Land { place, facing }.look_within(100.0, &view, extent)).is_some()
    };
    let places = [[90.0, 20.0], [0.0, 30.0], [110.0, 0.0]];
    assert_eq!(places.map(has_landed), [true, false, false]);
}
