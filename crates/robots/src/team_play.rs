//! A robot's part in its team's game.
//!
//! Robots do not talk. Each takes the role that falls to it by where the radar shows its friends,
//! so they share the work with people as well as with each other.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::map::{Site, Team};
use xpilot_motion::Mover;
use xpilot_motion::clicks::to_pixels;
use xpilot_pilot::Key;
use xpilot_pilot::view::{Ball, BeamKind, Target};

use crate::driver::Driver;
use crate::map::{BLOCK_SIDE, BallTarget, Goal};
use crate::mood::Age;
use crate::senses::Senses;
use crate::ship::Manoeuvre;
use crate::towing;

/// Ticks between looks at who should do what.
const ROLE_PERIOD: u32 = 16;
/// Seconds for which it trusts what it saw of a ball.
const MEMORY: u32 = 25;
/// Pixels from its treasure or target within which a foe is an intruder.
const HOME_GROUND: f32 = 700.0;
/// Pixels within which a target can be repaired, and the fuel that a repair leaves.
const REPAIR_RANGE: f32 = 85.0;
const REPAIR_RESERVE: f32 = 300.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Role {
    /// It hunts, as it would alone.
    #[default]
    Free,
    /// It brings a ball home: another team's to cash, or its own to replace.
    Fetch(Vec2),
    Besiege(Vec2),
    Repair(Vec2),
    /// It makes for a foe.
    Intercept(Vec2),
    Guard(Vec2),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TeamPlay {
    role: Role,
    /// In this life it would rather attack than defend.
    bold: bool,
    /// How often foes have shown on each team's bases, which tells who is playing.
    sightings: [u16; Team::COUNT],
    /// Treasures that were found empty, each until a tick.
    emptied: Vec<(Vec2, u32)>,
    /// Where a ball was last seen adrift, and until which tick that is worth a look.
    stray: Option<(Vec2, u32)>,
}

impl TeamPlay {
    pub(crate) fn begin_life(&mut self, bold: bool) {
        (self.role, self.bold, self.stray) = (Role::Free, bold, None);
        self.emptied.clear();
    }

    /// Whether it has better things to do than chase every foe in sight.
    pub(crate) fn is_on_a_mission(&self) -> bool {
        matches!(self.role, Role::Fetch(_) | Role::Besiege(_))
    }

    pub(crate) fn is_guarding(&self) -> bool {
        matches!(self.role, Role::Guard(_))
    }

    /// Its team's nearest ball target. An empty treasure comes first, since the ball may belong there.
    fn home<'a>(&self, senses: &Senses<'a>) -> Option<&'a BallTarget> {
        let is_ours = |it: &BallTarget| senses.obstacles.is_ours(it.team);
        let is_empty =
            |it: &BallTarget| self.is_emptied(it.place) && !senses.rules.capture_the_flag;
        nearest_ball_target(senses, |it| is_ours(it) && is_empty(it))
            .or_else(|| nearest_ball_target(senses, is_ours))
    }

    /// Where it takes the ball at hand. The special ball scores against the team whose target it enters.
    pub(crate) fn ball_target<'a>(&self, senses: &Senses<'a>) -> Option<&'a BallTarget> {
        match self.is_ball_special(senses) {
            true => nearest_ball_target(senses, |it| self.is_rival(it.team, senses)),
            false => self.home(senses),
        }
    }

    /// A ball does not show its team, so this goes by which balls there are and which are away.
    fn is_ball_special(&self, senses: &Senses) -> bool {
        let homes = |special| {
            sites(senses.map.treasures(), move |it| {
                is_special(it.team, senses) == special
            })
        };
        let is_away = |special| homes(special).any(|place| self.is_emptied(place));
        senses.rules.special_ball_team >= 0
            && homes(true).next().is_some()
            && (homes(false).next().is_none() || is_away(true) && !is_away(false))
    }

    pub(crate) fn observe(&mut self, age: Age, driver: &Driver, senses: &Senses) {
        for team in (senses.blips(false)).filter_map(|blip| senses.chart.base_team_at(blip)) {
            let count = &mut self.sightings[usize::from(team.number())];
            *count = count.saturating_add(1);
        }
        let before = self.stray;
        self.watch_balls(senses);
        if age.is_due(ROLE_PERIOD) || self.stray != before {
            self.role = self.choose_role(driver, senses).unwrap_or_default();
        }
    }

    fn watch_balls(&mut self, senses: &Senses) {
        let (view, now) = (senses.view, senses.view.tick);
        let half = view.size.as_vec2() / 2.0 - BLOCK_SIDE;
        let way_to = |place| senses.map.extent().offset(senses.ship.position, place);
        let in_view = |place| view.blinded == 0 && way_to(place).abs().cmplt(half).all();
        let until = now + senses.chart.ticks(MEMORY);
        self.emptied
            .retain(|&(place, until)| until > now && !in_view(place));
        for treasure in sites(senses.map.treasures(), |_| true).filter(|&place| in_view(place)) {
            if !view.balls.iter().any(|ball| {
                ball.towed_by.is_none()
                    && senses.chart.distance(ball.position, treasure) < BLOCK_SIDE / 2.0
            }) {
                self.emptied.push((treasure, until));
            }
        }

        let target = self.ball_target(senses);
        let is_adrift = |ball: &&Ball| {
            let load = Mover {
                position: ball.position,
                velocity: ball.velocity,
            };
            let at_rest =
                ball.velocity == Vec2::ZERO && senses.chart.treasure_at(ball.position).is_some();
            ball.towed_by.is_none()
                && !at_rest
                && !target.is_some_and(|target| towing::lands_in(target, load, senses))
        };
        let seen = senses.nearest(view.balls.iter().filter(is_adrift).map(|it| it.position));
        let remembered = self
            .stray
            .filter(|&(place, until)| until > now && !in_view(place));
        self.stray = seen.map(|place| (place, until)).or(remembered);
    }

    fn is_emptied(&self, treasure: Vec2) -> bool {
        self.emptied.iter().any(|&(place, _)| place == treasure)
    }

    /// Another team's, unless that team is known to be away while a third is playing. The special
    /// team's things are everybody's to play for.
    fn is_rival(&self, team: Option<Team>, senses: &Senses) -> bool {
        let rivals = Team::all().filter(|&team| !senses.obstacles.is_ours(Some(team)));
        let seen = |team: Team| self.sightings[usize::from(team.number())];
        let most = rivals.map(seen).max().unwrap_or(0);
        is_special(team, senses)
            || !senses.obstacles.is_ours(team)
                && team.is_some_and(|team| seen(team) >= most.div_ceil(8))
    }

    fn choose_role(&self, driver: &Driver, senses: &Senses) -> Option<Role> {
        let (map, home) = (senses.map, self.home(senses).map(|it| it.approach));
        let open = |place: &Vec2| !driver.navigator.shuns(*place, senses.view.tick);
        let can_cash = (self.ball_target(senses)).is_some_and(|it| open(&it.approach));
        if let Some((ball, _)) = self
            .stray
            .filter(|(ball, _)| can_cash && open(ball) && senses.friends_nearer(*ball) == 0)
        {
            return Some(Role::Fetch(ball));
        }
        if let Some(thief) = senses.foes().find(|foe| senses.is_towing(foe.pilot)) {
            return Some(Role::Intercept(thief.position));
        }

        let filled = |site: &Site| {
            self.is_rival(site.team, senses)
                && senses.chart.treasure_at(to_pixels(site.position)) == Some(true)
        };
        let loot = senses.nearest(
            sites(map.treasures(), filled)
                .filter(|place| can_cash && open(place) && !self.is_emptied(*place)),
        );
        let mark = senses.nearest(
            targets(senses, |site, _| self.is_rival(site.team, senses))
                .filter(|place| open(place) && senses.obstacles.can_shoot()),
        );
        let raid = loot.map(Role::Fetch).or(mark.map(Role::Besiege));
        let place_in_line = loot
            .or(mark)
            .map_or(1, |prize| senses.friends_nearer(prize));
        let repair = self.damaged_target(senses).filter(open).map(Role::Repair);
        if place_in_line == 0 {
            let handy = repair.filter(|role| matches!(role, Role::Repair(place) if senses.distance_to(*place) < HOME_GROUND));
            return handy.or(raid.filter(|_| !driver.mood.merciful));
        }

        let keep = home.or_else(|| {
            senses.nearest(targets(senses, |site, _| {
                senses.obstacles.is_ours(site.team)
            }))
        });
        let keep = keep.filter(|&keep| senses.friends_nearer(keep) == 0);
        let intruder = keep.and_then(|keep| {
            let is_near = |&foe: &Vec2| senses.chart.distance(foe, keep) < HOME_GROUND;
            senses.nearest(senses.foe_places().filter(is_near))
        });
        let post = match keep {
            Some(keep) if !self.bold && senses.blips(true).next().is_some() => {
                Some(Role::Guard(keep))
            }
            _ => mark
                .filter(|_| self.bold && place_in_line % 2 == 1)
                .map(Role::Besiege),
        };
        intruder.map(Role::Intercept).or(repair).or(post)
    }

    /// One of its team's that it is nearest to and can afford. A repair once begun is finished.
    fn damaged_target(&self, senses: &Senses) -> Option<Vec2> {
        let (sound, fuel) = match self.role {
            Role::Repair(_) => (Target::INTACT - 500, REPAIR_RESERVE),
            _ => (Target::INTACT / 4 * 3, 1.5 * REPAIR_RESERVE),
        };
        let damaged = targets(senses, |site, target| {
            senses.obstacles.is_ours(site.team) && target.strength < sound
        });
        senses
            .nearest(damaged)
            .filter(|&place| senses.fuel() > fuel && senses.friends_nearer(place) == 0)
    }

    /// `None` leaves it free to hunt.
    pub(crate) fn play(&self, driver: &mut Driver, senses: &Senses) -> Option<Manoeuvre> {
        match self.role {
            Role::Free => None,
            Role::Fetch(ball) => {
                let onward = Goal::beside(self.ball_target(senses)?.approach);
                towing::fetch(ball, &[onward], driver, senses)
            }
            Role::Besiege(target) => driver
                .bombard(target, senses)
                .or_else(|| driver.travel(Goal::beside(target), senses)),
            Role::Repair(target) => {
                if senses.distance_to(target) < REPAIR_RANGE {
                    let is_linked = senses
                        .links(BeamKind::Refuel)
                        .any(|end| end.distance(target) < 2.0);
                    driver.keys.insist(Key::Repair, is_linked);
                }
                driver.travel(Goal::within(REPAIR_RANGE, target), senses)
            }
            Role::Intercept(foe) => driver.travel(Goal::beside(foe), senses),
            Role::Guard(keep)
                if senses.distance_to(keep) < HOME_GROUND / 3.0
                    && senses.obstacles.room(senses.ship.position) > 40.0 =>
            {
                Some(senses.ship.brake(senses.chart))
            }
            Role::Guard(keep) => driver.travel(Goal::beside(keep), senses),
        }
    }
}

fn is_special(team: Option<Team>, senses: &Senses) -> bool {
    team.is_some_and(|team| i32::from(team.number()) == senses.rules.special_ball_team)
}

fn nearest_ball_target<'a>(
    senses: &Senses<'a>,
    wanted: impl Fn(&BallTarget) -> bool,
) -> Option<&'a BallTarget> {
    (senses.chart.places.ball_targets.iter())
        .filter(|target| wanted(target))
        .min_by_key(|target| senses.way_to(target.place).length_squared() as u32)
}

fn sites(sites: &[Site], wanted: impl Fn(&Site) -> bool) -> impl Iterator<Item = Vec2> {
    sites
        .iter()
        .filter(move |site| wanted(site))
        .map(|site| to_pixels(site.position))
}

/// Those that stand: where its own are repaired from, and where others are shot.
fn targets(senses: &Senses, wanted: impl Fn(&Site, &Target) -> bool) -> impl Iterator<Item = Vec2> {
    let standing = senses.view.targets.iter().filter(|target| target.standing);
    standing.filter_map(move |target| {
        let index = usize::from(target.index);
        let site = senses.map.targets().get(index)?;
        wanted(site, target).then(|| match senses.obstacles.is_ours(site.team) {
            true => to_pixels(site.position),
            false => senses.chart.places.targets[index],
        })
    })
}
