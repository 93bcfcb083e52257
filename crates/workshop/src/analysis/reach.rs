//! What pilots cannot get to, or away from.

use std::collections::BTreeMap;

use glam::IVec2;
use xpilot_formats::map::{BLOCK, Block};
use xpilot_formats::{Diagnostic, Map, counted};

use super::Survey;
use super::regions::{Region, Regions};

/// The regions, and how wormholes join them. An entrance may lead to any exit.
struct Ways<'a> {
    regions: Regions<'a>,
    has_entrance: Vec<bool>,
    has_exit: Vec<bool>,
}

/// Pilots who start in the same arena can meet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Arena {
    Alone(Region),
    Wormholes,
}

impl<'a> Ways<'a> {
    fn new(map: &'a Map) -> Self {
        let regions = Regions::new(map.grid());
        let mut has_entrance = vec![false; regions.count()];
        let mut has_exit = has_entrance.clone();
        for &(cell, kind) in map.wormholes() {
            for region in regions.of(cell).into_iter().chain(regions.beside(cell)) {
                has_entrance[region] |= kind.is_entrance();
                has_exit[region] |= kind.is_exit();
            }
        }
        Self {
            regions,
            has_entrance,
            has_exit,
        }
    }

    /// Which regions a pilot can get to from any of these.
    fn reached_from(&self, starts: impl IntoIterator<Item = Region>) -> Vec<bool> {
        let starts: Vec<_> = starts.into_iter().collect();
        let warps = starts.iter().any(|&region| self.has_entrance[region]);
        let mut reached: Vec<_> = self.has_exit.iter().map(|&exit| exit && warps).collect();
        for region in starts {
            reached[region] = true;
        }
        reached
    }
}

impl Survey<'_> {
    pub(super) fn check_reach(&mut self) {
        let ways = Ways::new(self.map);
        let homes = self.map.bases().iter().map(|base| base.cell);
        let homes: Vec<_> = homes
            .filter_map(|cell| Some((ways.regions.of(cell)?, cell)))
            .collect();
        let reached = ways.reached_from(homes.iter().map(|&(region, _)| region));
        let warps = homes.iter().any(|&(region, _)| ways.has_entrance[region]);

        let mut arenas = BTreeMap::<_, Vec<_>>::new();
        for &(region, cell) in &homes {
            let arena = match warps && (ways.has_entrance[region] || ways.has_exit[region]) {
                true => Arena::Wormholes,
                false => Arena::Alone(region),
            };
            arenas.entry(arena).or_default().push(cell);
        }
        if let Some(gallery) = self.gallery() {
            let is_seat = |cell| matches!(self.map.grid()[cell], Block::Base { team, .. } if team == Some(gallery));
            arenas.retain(|_, bases| !bases.iter().copied().all(is_seat));
        }
        let Some(main) = arenas.keys().copied().max_by_key(|it| arenas[it].len()) else {
            return;
        };
        let playing = arenas.values().map(Vec::len).sum();
        arenas.remove(&main);
        self.check_bases(arenas.into_values(), playing);
        self.check_checkpoints(&ways, &reached);
        self.check_treasures(&ways, &reached);
        if warps {
            self.check_wormholes(&ways, &reached, &homes);
        }
    }

    /// Walls do not hold a pilot who starts with the means to pass them.
    fn walled_off(&self, code: &'static str, message: String) -> Diagnostic {
        if self.rules.initial_phasings > 0 || self.rules.initial_hyper_jumps > 0 {
            let message = message + ", but for phasing and hyperjumps";
            Diagnostic::note(code, message)
        } else {
            Diagnostic::warning(code, message)
        }
    }

    fn check_bases(&mut self, apart: impl Iterator<Item = Vec<IVec2>>, playing: usize) {
        let found = apart.map(|bases| {
            let these = match bases.len() {
                1 => "this base is".to_owned(),
                count => format!("this base and {} more are", count - 1),
            };
            let message = format!(
                "{these} walled off from {}",
                counted(playing - bases.len(), "other base")
            );
            let finding = self
                .walled_off("base-walled-off", message)
                .with_help("open a gap one block wide, or join the two parts with wormholes");
            (finding, bases)
        });
        self.report(found.collect::<Vec<_>>());
    }

    /// Whether a ship can come so many pixels near a cell.
    fn can_near(&self, ways: &Ways, reached: &[bool], cell: IVec2, pixels: f32) -> bool {
        // With a block to spare, as a ship may be anywhere in its cell.
        let radius = pixels / BLOCK as f32 + 1.0;
        let reach = IVec2::splat(radius as i32).min(self.map.grid().size());
        let is_reached = |at| ways.regions.of(at).is_some_and(|region| reached[region]);
        let mut around = (-reach.y..=reach.y)
            .flat_map(|y| (-reach.x..=reach.x).map(move |x| IVec2::new(x, y)))
            .filter(|offset| offset.as_vec2().length() <= radius);
        is_reached(cell) || around.any(|offset| is_reached(cell + offset))
    }

    fn check_checkpoints(&mut self, ways: &Ways, reached: &[bool]) {
        let radius = self.rules.checkpoint_radius;
        let mut lost = self.map.checkpoints().to_vec();
        // More than the alphabet is an error already.
        lost.truncate(26);
        lost.retain(|&cell| !self.can_near(ways, reached, cell, radius * BLOCK as f32));
        let found = lost.into_iter().map(|cell| {
            let message = "no ship can get to this checkpoint, so nobody finishes a lap".to_owned();
            let finding = self
                .walled_off("checkpoint-walled-off", message)
                .with_help(format!(
                    "open a way to within {radius} blocks of it (checkpointRadius), or move it"
                ));
            (finding, vec![cell])
        });
        self.report(found.collect::<Vec<_>>());
    }

    fn check_treasures(&mut self, ways: &Ways, reached: &[bool]) {
        let has_ball = |cell| {
            matches!(
                self.map.grid()[cell],
                Block::Treasure { has_ball: true, .. }
            )
        };
        let cells = self.map.treasures().iter().map(|treasure| treasure.cell);
        let sealed = cells.filter(|&cell| {
            has_ball(cell) && !ways.regions.beside(cell).any(|region| reached[region])
        });
        let found = sealed.map(|cell| {
            let message = "this treasure is walled in, so its ball cannot be towed away";
            let warning = Diagnostic::warning("treasure-walled-off", message)
                .with_help("open a way from the block above it");
            (warning, vec![cell])
        });
        self.report(found.collect::<Vec<_>>());
    }

    fn check_wormholes(&mut self, ways: &Ways, reached: &[bool], homes: &[(Region, IVec2)]) {
        // Nobody needs a way out of where the game is played, even if all start elsewhere.
        let mut is_played = vec![false; ways.regions.count()];
        let largest = ways.regions.largest(|region| reached[region]);
        for region in homes.iter().map(|&(region, _)| region).chain(largest) {
            is_played[region] = true;
        }
        let mut traps = BTreeMap::<_, Vec<_>>::new();
        for &(cell, kind) in self.map.wormholes() {
            // One that is also an entrance is itself the way out.
            if let Some(region) = ways.regions.of(cell).filter(|_| kind.is_exit())
                && !ways.has_entrance[region]
                && !is_played[region]
            {
                traps.entry(region).or_default().push(cell);
            }
        }
        let found = traps.into_values().map(|exits| {
            let message = "a ship that comes out of this wormhole has no way out".to_owned();
            let finding = self
                .walled_off("wormhole-trap", message)
                .with_help("open the walls around it, or put an entrance (`(` or `@`) in there");
            (finding, exits)
        });
        self.report(found.collect::<Vec<_>>());
    }
}
