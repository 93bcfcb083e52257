//! What gravity and currents keep a ship from, on either kind of map.

mod engine;
mod field;
mod range;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Block, Post, Site};
use xpilot_formats::options::Rules;
use xpilot_formats::{Diagnostic, Map, counted};
use xpilot_motion::clicks;

use self::engine::Engine;
use self::field::Field;
use self::range::{Barrier, Energies, Range};
use super::lattice::Lattice;
use super::reach::walled_off;
use super::teams;

/// A ship that gets further from its base than so many pixels has left it.
const AWAY: f32 = 4.5 * BLOCK as f32;
/// An arena without a base must be so many times larger than a ship's range before it is missed,
/// since it may only be what lies outside a fence of currents.
const MUCH_LARGER: usize = 4;
const AT_REST: Energies = [0.0; 4];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Base,
    Checkpoint,
    Treasure,
}

/// Positions are in clicks.
pub(super) struct Fault {
    pub(super) diagnostic: Diagnostic,
    pub(super) subject: Subject,
    /// That of the thing that the message speaks of.
    pub(super) position: IVec2,
    /// Those of the barrier, and of other bases with the same fault.
    pub(super) others: Vec<IVec2>,
}

/// Whether gravity is anywhere too strong for a new ship. On most maps it is not, and then
/// [`check`] would find nothing.
pub(super) fn matters(map: &Map, rules: &Rules) -> bool {
    let (gain, size) = (
        engine::first_gain(&engine::best_outfit(map, rules)),
        map.extent().blocks(),
    );
    let size = map.even_gravity().map_or(size, |_| IVec2::ONE);
    let mut cells = (0..size.x).flat_map(|x| (0..size.y).map(move |y| IVec2::new(x, y)));
    cells.any(|cell| map.gravity_at(cell).length() >= gain)
}

/// `points_by` gives the lattice's points for a place, and none for one that is in a wall.
pub(super) fn check(
    map: &Map,
    rules: &Rules,
    lattice: &Lattice,
    points_by: impl Fn(IVec2) -> Vec<usize>,
) -> Vec<Fault> {
    let rules = &engine::best_outfit(map, rules);
    let Some(engine) = Engine::new(map, rules) else {
        return Vec::new();
    };
    let gallery = teams::gallery(map);
    let bases = (map.bases().iter()).filter(|it| it.team.is_none() || it.team != gallery);
    let bases = bases.map(|base| (base, points_by(base.position)));
    let bases: Vec<_> = bases.filter(|(_, points)| !points.is_empty()).collect();
    let field = &Field::new(map, lattice, engine, points_by);
    let is_open = field.open_space(bases.iter().flat_map(|(_, points)| points).copied());
    let mut survey = Survey {
        field,
        rules,
        arena: field.arena(&is_open),
        is_open,
        bases: &bases,
        faults: Vec::new(),
    };
    let range = &mut Range::new(field);
    let free = survey.check_bases(range);
    survey.check_lift_off(&free);
    // In a ball race it is the ball that must pass, and that can be thrown.
    if !rules.ballrace {
        survey.check_course(range);
    }
    survey.check_treasures(range);
    survey.faults
}

struct Survey<'a> {
    field: &'a Field<'a>,
    rules: &'a Rules,
    /// For each point, whether it is in [open space](Field::open_space).
    is_open: Vec<bool>,
    /// For each point, whether it is in [the arena](Field::arena).
    arena: Vec<bool>,
    /// Each with its points.
    bases: &'a [(&'a Post, Vec<usize>)],
    faults: Vec<Fault>,
}

/// The points from which a ship can get at something.
struct Zone {
    /// In ascending order.
    points: Vec<usize>,
    is_in_the_arena: bool,
}

impl Survey<'_> {
    /// Gives the positions of those that can be left.
    fn check_bases(&mut self, range: &mut Range) -> Vec<IVec2> {
        let field = self.field;
        let size = self.arena.iter().filter(|&&it| it).count();
        let has_a_base = self.bases.iter().any(|(_, points)| self.arena[points[0]]);
        let mut waiting = BTreeMap::<_, Vec<_>>::new();
        for (base, points) in self.bases {
            waiting.entry(points[0]).or_default().push(base.position);
        }
        let mut free = Vec::new();
        for (base, points) in self.bases {
            let Some(mut bases) = waiting.remove(&points[0]) else {
                continue;
            };
            let is_away = |index| field.offset(base.position, index).length() > AWAY;
            let is_in_the_arena = |index: usize| self.arena[index];
            range.start(points, AT_REST);
            let fault = if !range.may_reach(is_away) {
                range.barrier(is_away).zip(Some(("away ", "")))
            } else if size > 0 && !range.may_reach(is_in_the_arena) {
                let least = range.reached().len() * if has_a_base { 1 } else { MUCH_LARGER };
                let barrier = (size > least).then(|| range.barrier(is_in_the_arena));
                barrier
                    .flatten()
                    .zip(Some(("", " to the main part of the map")))
            } else {
                None
            };
            let Some((barrier, (away, whither))) = fault else {
                free.append(&mut bases);
                continue;
            };
            let shut_in = range.reached().iter().filter_map(|it| waiting.remove(it));
            bases.extend(shut_in.flatten());
            let claim = format!("no ship can fly {away}from {}{whither}", these(bases.len()));
            self.report("base-trapped", &claim, (Subject::Base, &bases), barrier);
        }
        free
    }

    fn check_lift_off(&mut self, bases: &[IVec2]) {
        let (map, gain) = (self.field.map, engine::first_gain(self.rules));
        let pull = self.rules.gravity.abs();
        let is_held = |&at: &IVec2| map.gravity_at(clicks::cell(at)).length() >= gain;
        let held: Vec<_> = bases.iter().copied().filter(is_held).collect();
        if let [position, others @ ..] = &held[..]
            && pull >= gain
        {
            let message = format!(
                "a new ship cannot lift off from {}, and only falls, slides or bounces: \
                 the map's gravity is {pull:.2}, and the engine's best with the starting fuel is {gain:.2}",
                these(held.len())
            );
            let help = format!("bring `gravity` nearer to 0, or {}", self.more_thrust(pull));
            self.faults.push(Fault {
                diagnostic: Diagnostic::warning("no-lift-off", message).with_help(help),
                subject: Subject::Base,
                position: *position,
                others: others.to_vec(),
            });
        }
    }

    /// Only the first checkpoint that fails is told, since the race ends there.
    fn check_course(&mut self, range: &mut Range) {
        let course = self.field.map.checkpoints();
        // A block map measures from the corner of the checkpoint's block.
        let radius = (self.rules.checkpoint_radius + 0.75) * BLOCK as f32;
        let zones = Vec::from_iter(course.iter().map(|it| self.zone(it, radius)));
        let bases = self.bases.iter().flat_map(|(_, points)| points);
        range.start(&Vec::from_iter(bases.copied()), AT_REST);
        let mut fault = course.iter().zip(&zones).find_map(|(checkpoint, zone)| {
            let barrier = self.barrier_before(zone, range);
            // A pilot who dies after passing it gets a new ship there.
            let at = checkpoint.position;
            range.launch_all(&self.field.points_in(at, at), AT_REST);
            Some((checkpoint, barrier?, "a base"))
        });
        // A current may also let ships pass one way only, so each leg is flown by itself.
        if fault.is_none() {
            fault = (self.first_blocked_leg(&zones, range))
                .map(|(leg, barrier)| (&course[leg], barrier, "the one before"));
        }
        if let Some((checkpoint, barrier, start)) = fault {
            let claim = format!("no ship can fly to this checkpoint from {start}");
            let subject = (Subject::Checkpoint, &[checkpoint.position][..]);
            self.report("checkpoint-out-of-reach", &claim, subject, barrier);
        }
    }

    /// Gives the number of the checkpoint at its end.
    fn first_blocked_leg(&self, zones: &[Zone], range: &mut Range) -> Option<(usize, Barrier)> {
        let mut fastest = None;
        (0..zones.len()).find_map(|leg| {
            let end = (leg + 1) % zones.len();
            range.start(&zones[leg].points, AT_REST);
            self.barrier_before(&zones[end], range)?;
            // A ship may pass a checkpoint as fast as it can fly anywhere, which takes longer to learn.
            let energies = *fastest.get_or_insert_with(|| {
                let bases = self.bases.iter().flat_map(|(_, points)| points);
                let all = zones.iter().flat_map(|it| &it.points).chain(bases);
                range.start(&Vec::from_iter(all.copied()), AT_REST);
                range.may_reach(|_| false);
                range.fastest()
            });
            range.start(&zones[leg].points, energies);
            Some((end, self.barrier_before(&zones[end], range)?))
        })
    }

    fn check_treasures(&mut self, range: &mut Range) {
        let map = self.field.map;
        let is_empty = |cell| {
            let block = map.blocks().and_then(|grid| grid.get(cell));
            matches!(block, Some(Block::Treasure { has_ball, .. }) if !has_ball)
        };
        let mut by_team = BTreeMap::<_, Vec<_>>::new();
        for treasure in map.treasures().iter().filter(|it| !is_empty(it.cell())) {
            by_team.entry(treasure.team).or_default().push(treasure);
        }
        // The ball lies a little below the middle of its block.
        let radius = self.rules.ball_connector_length + 8.0;
        for (owner, treasures) in by_team {
            let rivals =
                (self.bases.iter()).filter(|(it, _)| it.team.is_none() || it.team != owner);
            range.start(
                &Vec::from_iter(rivals.flat_map(|it| &it.1).copied()),
                AT_REST,
            );
            for treasure in treasures {
                if let Some(barrier) = self.barrier_before(&self.zone(treasure, radius), range) {
                    let claim = "no ship that may take this ball can fly near enough to it";
                    let subject = (Subject::Treasure, &[treasure.position][..]);
                    self.report("treasure-out-of-reach", claim, subject, barrier);
                }
            }
        }
    }

    /// `radius` is in pixels, and passes through walls.
    fn zone(&self, site: &Site, radius: f32) -> Zone {
        let field = self.field;
        // A ship may be anywhere between two points.
        let radius = radius + field.lattice.spacing().length() as f32 / 2.0 / clicks::PIXEL as f32;
        let reach =
            clicks::from_pixels(field.map.extent().size().as_vec2().min(Vec2::splat(radius)));
        let mut points = field.points_in(site.position - reach, site.position + reach);
        points.retain(|&it| self.is_open[it] && field.offset(site.position, it).length() <= radius);
        points.sort_unstable();
        Zone {
            is_in_the_arena: points.iter().any(|&it| self.arena[it]),
            points,
        }
    }

    fn barrier_before(&self, zone: &Zone, range: &mut Range) -> Option<Barrier> {
        let is_in_the_zone = |index| zone.points.binary_search(&index).is_ok();
        let leads_there = |it: usize| zone.is_in_the_arena && self.arena[it] || is_in_the_zone(it);
        match range.may_reach(leads_there) {
            true => None,
            false => range.barrier(is_in_the_zone),
        }
    }

    fn report(
        &mut self,
        code: &'static str,
        claim: &str,
        (subject, positions): (Subject, &[IVec2]),
        Barrier { index, pull }: Barrier,
    ) {
        let (field, position) = (self.field, positions[0]);
        let mut diagnostic = walled_off(self.rules, code, format!("{claim} without bouncing"));
        diagnostic.message += &format!(
            ": the pull against it is {pull:.2} ({}), \
             and the engine's best is {:.2}",
            self.whereabouts(field.offset(position, index)),
            field.engine.best,
        );
        let weaken = match self.rules.gravity.abs() > pull / 2.0 {
            true => "bring `gravity` nearer to 0",
            false => "thin out the currents or other gravity there",
        };
        let help = format!(
            "{weaken}, make room for a run-up, or {}",
            self.more_thrust(pull)
        );
        let barrier = Some(field.position(index)).filter(|it| !positions.contains(it));
        self.faults.push(Fault {
            diagnostic: diagnostic.with_help(help),
            subject,
            position,
            others: barrier.into_iter().chain(positions[1..].to_vec()).collect(),
        });
    }

    /// Such as `3 blocks left and 1 block up from here`.
    fn whereabouts(&self, pixels: Vec2) -> String {
        let (unit, length) = match self.field.map.blocks() {
            Some(_) => ("block", BLOCK as f32),
            None => ("pixel", 1.0),
        };
        let offset = (pixels / length).round();
        let parts = [(offset.x, "right", "left"), (offset.y, "up", "down")];
        let parts = (parts
            .into_iter()
            .filter(|it| it.0.abs() * length > BLOCK as f32 / 2.0))
        .map(|(far, plus, minus)| {
            let way = if far > 0.0 { plus } else { minus };
            format!("{} {way}", counted(far.abs() as usize, unit))
        });
        match Vec::from_iter(parts).join(" and ") {
            parts if parts.is_empty() => "right here".to_owned(),
            parts => parts + " from here",
        }
    }

    fn more_thrust(&self, pull: f32) -> String {
        match engine::afterburners_against(pull, self.rules) {
            Some(count) => format!("set `initialAfterburners` to {count}"),
            None => "lower `shipMass`".to_owned(),
        }
    }
}

fn these(bases: usize) -> String {
    match bases {
        1 => "this base".to_owned(),
        count => format!("this base and {} more", count - 1),
    }
}
