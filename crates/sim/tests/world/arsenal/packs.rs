//! Where and when packs appear, and what becomes of stale ones.

use xpilot_pilot::view::MineOwner;

use super::kit::*;

/// A pack of sensors in each tick.
const SHOWER: &str = "itemSensorProb=1 maxItemDensity=1 movingItemProb=0 maxVisibleObject=100000";

/// `A` is there to watch, and picks nothing up.
fn watched(plan: Plan) -> Game {
    let mut game = plan.with("maxDefensiveItems=0 maxOffensiveItems=0").start();
    game.launch(A, at(20.0, 20.0));
    game
}

fn shower(plan: Plan, ticks: u32) -> Vec<Object> {
    watched(plan.with(SHOWER)).run(ticks).packs()
}

#[test]
fn each_kind_appears_by_its_own_option() {
    for (name, item) in PACK_NAMES.split_whitespace().zip(Item::ALL) {
        let mut game = watched(space(20, 20).with(&format!("item{name}Prob=1")));
        let kinds: Vec<_> = game.run(5).packs().iter().map(|pack| pack.kind).collect();
        assert_eq!(kinds, [ObjectKind::Item(item)], "the cap is at least one");
    }
}

#[test]
fn the_rate_goes_by_the_area_and_the_cap_by_the_density() {
    // 4000 blocks at 14 ticks a second: one tick in 5.
    let plan = range("itemSensorProb=0.0000017 itemProbMult=2 maxItemDensity=1");
    let mut game = watched(plan);
    let mut count = 0;
    let appeared = (0..500).map(|_| {
        let now = game.run(1).world.object_count();
        std::mem::replace(&mut count, now) < now
    });
    assert_odds(appeared, 0.2);

    let plan = range("itemSensorProb=1 itemCloakProb=1 itemProbMult=2 maxItemDensity=0.0011");
    assert_eq!(watched(plan).run(50).packs().len(), 2 * 8);
    let plan = range("itemSensorProb=1 itemProbMult=0");
    assert!(watched(plan).run(50).packs().is_empty());
}

#[test]
fn without_a_concentrator_packs_appear_anywhere_open() {
    let plan = (20..40).fold(space(60, 60), Plan::wall);
    let packs = shower(plan, 600);
    assert!(
        packs
            .iter()
            .all(|pack| !(700.0..1400.0).contains(&pack.position.x))
    );
    assert_odds(packs.iter().map(|pack| pack.position.x < 700.0), 0.5);
    assert_odds(packs.iter().map(|pack| pack.position.y < 210.0), 0.1);
    assert_odds(packs.iter().map(|pack| pack.position.y > 1890.0), 0.1);
}

fn distances(options: &str, ticks: u32) -> Vec<f32> {
    let packs = watched(space(60, 60).put('%', 30, 30).with(SHOWER).with(options))
        .run(ticks)
        .packs();
    let centre = Vec2::splat(30.5 * 35.0);
    packs.iter().map(|p| p.position.distance(centre)).collect()
}

#[test]
fn half_fall_within_half_a_concentrator_s_radius_and_none_beyond_it() {
    let all = distances("", 1200);
    assert_odds(all.iter().map(|&distance| distance <= 175.0), 0.5);
    // Positions are rounded down to pixels.
    assert_in(span(all).1, 348.0..=351.5);
    assert_in(
        span(distances("itemConcentratorRadius=2", 300)).1,
        68.0..=71.5,
    );
    assert_in(
        span(distances("itemConcentratorRadius=0", 300)).1,
        33.0..=36.5,
    );
}

#[test]
fn concentrators_share_the_packs_and_the_rules_may_let_some_stray() {
    let plan = space(60, 60).put('%', 15, 30).put('%', 45, 30);
    assert_odds(shower(plan, 300).iter().map(|p| p.position.x < 1050.0), 0.5);
    let all = distances("itemConcentratorProb=0.25 itemConcentratorRadius=1", 300);
    assert_odds(all.iter().map(|&distance| distance < 37.0), 0.25);
}

#[test]
fn a_concentrator_reaches_across_the_seam_but_not_past_an_edge() {
    for wraps in [true, false] {
        let plan = space(60, 60)
            .put('%', 0, 30)
            .with(&format!("edgeWrap={wraps}"));
        let xs = shower(plan, 100).into_iter().map(|pack| pack.position.x);
        assert_eq!(span(xs).1 > 1750.0, wraps);
    }
}

#[test]
fn some_packs_drift_and_fall_and_the_rest_hang_still() {
    let plan = range(SHOWER).with("movingItemProb=0.3 gravity=-0.001 edgeWrap=yes");
    let packs = watched(plan).run(300).packs();
    assert_odds(packs.iter().map(|pack| pack.velocity != Vec2::ZERO), 0.3);
    let speeds = packs.iter().map(|pack| pack.velocity.x.round());
    assert_eq!(span(speeds), (-3.0, 4.0));
}

#[test]
fn a_disguised_pack_shows_as_any_kind_that_appears() {
    let plan = range("itemSensorProb=3 itemCloakProb=1 maxItemDensity=0.0001 randomItemProb=1");
    let mut game = watched(plan);
    let sensor = ObjectKind::Item(Item::Sensor);
    assert_odds(
        (0..200).map(|_| game.run(1).packs()[0].kind == sensor),
        0.75,
    );
}

/// A hundred packs, left until just before the first can go stale.
fn left_lying(options: &str, item: Item) -> Game {
    let mut game = watched(range(options).with("itemProbMult=0 edgeWrap=yes shotSpeed=0.1"));
    for n in 0..100_u8 {
        game.put_pack(item, 2, vec2(500.0 + 20.0 * f32::from(n), 700.0));
    }
    game.run(1499);
    game
}

#[test]
fn a_pack_lasts_1500_to_2011_ticks() {
    let mut game = left_lying("", Item::Sensor);
    assert_eq!(game.packs().len(), 100);
    assert_in(game.run(256).packs().len(), 35..=65);
    assert_eq!(game.run(256).world.object_count(), 0);
}

#[test]
fn stale_mines_and_missiles_arm_themselves_two_seconds_later() {
    let mut game = left_lying("", Item::Mine);
    assert_eq!(game.run(28).packs().len(), 100);
    assert_eq!(game.run(512).mines().len(), 100);
    let mine = game.mines()[0].position;
    let near = game.place(A, at(mine.x, mine.y + 130.0)).run(1).mines()[0];
    let (harmless, owner) = (false, MineOwner::Expired);
    assert_eq!(near.kind, ObjectKind::Mine { harmless, owner });

    let mut game = left_lying("rogueHeatProb=0.5", Item::Missile);
    assert_in(game.run(540).missiles().len(), 35..=65);
    let (rightmost, leftmost) = span(game.noses());
    assert!(rightmost < -48 && leftmost > 48);
    assert!(
        left_lying("rogueMineProb=0", Item::Mine)
            .run(540)
            .mines()
            .is_empty()
    );
}
