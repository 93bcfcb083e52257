//! What pilots cannot get to, or away from.

use std::collections::BTreeMap;

use glam::IVec2;
use xpilot_formats::map::{BLOCK, Block, Grid};
use xpilot_formats::options::Rules;
use xpilot_formats::{Diagnostic, Map};

use super::Survey;
use super::regions::{Region, Regions, for_wide_ships};

/// The regions, and how wormholes join them. An entrance may lead to any exit.
struct Ways<'a> {
    regions: Regions<'a>,
    has_entrance: Vec<bool>,
    has_exit: Vec<bool>,
    /// Each base's region and cell.
    homes: Vec<(Region, IVec2)>,
}

impl<'a> Ways<'a> {
    fn new(map: &Map, grid: &'a Grid) -> Self {
        let regions = Regions::new(grid);
        let mut has_entrance = vec![false; regions.count()];
        let mut has_exit = has_entrance.clone();
        for (cell, kind) in map.wormholes().iter().map(|it| (it.cell(), it.kind)) {
            for region in regions.of(cell).into_iter().chain(regions.beside(cell)) {
                has_entrance[region] |= kind.is_entrance();
                has_exit[region] |= kind.is_exit();
            }
        }
        let bases = map.bases().iter().map(|base| base.cell());
        let homes = bases.filter_map(|cell| Some((regions.of(cell)?, cell)));
        Self {
            homes: homes.collect(),
            regions,
            has_entrance,
            has_exit,
        }
    }

    /// Whether any pilot can get into a wormhole.
    fn warps(&self) -> bool {
        self.homes.iter().any(|&(home, _)| self.has_entrance[home])
    }

    /// For each region, whether any pilot can get to it.
    fn reached(&self) -> Vec<bool> {
        let warps = self.warps();
        let mut reached: Vec<_> = self.has_exit.iter().map(|&exit| exit && warps).collect();
        for &(home, _) in &self.homes {
            reached[home] = true;
        }
        reached
    }

    /// The bases whose pilots can meet, in groups, the largest last.
    fn arenas(&self) -> Vec<Vec<IVec2>> {
        let (warps, mut arenas) = (self.warps(), BTreeMap::<_, Vec<_>>::new());
        for &(home, cell) in &self.homes {
            let by_wormhole = warps && (self.has_entrance[home] || self.has_exit[home]);
            let alone = (!by_wormhole).then_some(home);
            arenas.entry(alone).or_default().push(cell);
        }
        let mut arenas: Vec<_> = arenas.into_values().collect();
        arenas.sort_by_key(Vec::len);
        arenas
    }
}

impl Survey<'_> {
    pub(super) fn check_reach(&mut self) {
        let ways = Ways::new(self.map, self.grid);
        if ways.homes.is_empty() {
            return;
        }
        let (reached, apart) = (ways.reached(), self.bases_apart(&ways));
        if apart.is_empty() {
            self.check_tight_gaps();
        }
        self.check_bases(apart);
        self.check_checkpoints(&ways, &reached);
        self.check_treasures(&ways, &reached);
        if ways.warps() {
            self.check_wormholes(&ways, &reached);
        }
    }

    /// The groups of bases that are not in the main arena.
    fn bases_apart(&self, ways: &Ways) -> Vec<Vec<IVec2>> {
        let (mut arenas, gallery) = (ways.arenas(), super::teams::gallery(self.map));
        let is_seat = |&cell: &IVec2| match self.grid[cell] {
            Block::Base { team, .. } => team.is_some() && team == gallery,
            _ => false,
        };
        arenas.retain(|bases| !bases.iter().all(is_seat));
        arenas.pop();
        arenas
    }

    fn check_bases(&mut self, apart: Vec<Vec<IVec2>>) {
        let found = apart.into_iter().map(|bases| {
            let message = format!("{} walled off from the others", these_are(bases.len()));
            let finding = walled_off(self.rules, "base-walled-off", message)
                .with_help("open a gap one block wide, or join the two parts with wormholes");
            (finding, bases)
        });
        self.report(found.collect::<Vec<_>>());
    }

    fn check_tight_gaps(&mut self) {
        let Some(grid) = for_wide_ships(self.grid) else {
            return;
        };
        let bases = self.bases_apart(&Ways::new(self.map, &grid)).concat();
        if !bases.is_empty() {
            let these = these_are(bases.len());
            let message = format!("{these} behind a gap of 24 pixels, too tight for a wide ship");
            let note = Diagnostic::note("tight-gap", message)
                .with_help("leave a whole empty block between a slope and what faces it");
            self.report([(note, bases)]);
        }
    }

    /// Whether a ship can come so many pixels near a cell.
    fn can_near(&self, ways: &Ways, reached: &[bool], cell: IVec2, pixels: f32) -> bool {
        // With a block to spare, as a ship may be anywhere in its cell.
        let radius = pixels / BLOCK as f32 + 1.0;
        let reach = IVec2::splat(radius as i32).min(self.grid.size());
        let is_reached = |at| ways.regions.of(at).is_some_and(|region| reached[region]);
        let mut around = (-reach.y..=reach.y)
            .flat_map(|y| (-reach.x..=reach.x).map(move |x| IVec2::new(x, y)))
            .filter(|offset| offset.as_vec2().length() <= radius);
        is_reached(cell) || around.any(|offset| is_reached(cell + offset))
    }

    fn check_checkpoints(&mut self, ways: &Ways, reached: &[bool]) {
        let radius = self.rules.checkpoint_radius;
        let mut lost = Vec::from_iter(self.map.checkpoints().iter().map(|it| it.cell()));
        // More than the alphabet is an error already.
        lost.truncate(26);
        lost.retain(|&cell| !self.can_near(ways, reached, cell, radius * BLOCK as f32));
        let found = lost.into_iter().map(|cell| {
            let message = "no ship can get to this checkpoint, so nobody finishes a lap".to_owned();
            let finding =
                walled_off(self.rules, "checkpoint-walled-off", message).with_help(format!(
                    "open a way to within {radius} blocks of it (checkpointRadius), or move it"
                ));
            (finding, vec![cell])
        });
        self.report(found.collect::<Vec<_>>());
    }

    fn check_treasures(&mut self, ways: &Ways, reached: &[bool]) {
        let has_ball = |cell| matches!(self.grid[cell], Block::Treasure { has_ball: true, .. });
        let cells = self.map.treasures().iter().map(|treasure| treasure.cell());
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

    fn check_wormholes(&mut self, ways: &Ways, reached: &[bool]) {
        // Nobody needs a way out of where the game is played, even if all start elsewhere.
        let mut is_played = vec![false; ways.regions.count()];
        let largest = ways.regions.largest(|region| reached[region]);
        for region in ways.homes.iter().map(|&(region, _)| region).chain(largest) {
            is_played[region] = true;
        }
        let mut traps = BTreeMap::<_, Vec<_>>::new();
        for (cell, kind) in self.map.wormholes().iter().map(|it| (it.cell(), it.kind)) {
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
            let finding = walled_off(self.rules, "wormhole-trap", message)
                .with_help("open the walls around it, or put an entrance (`(` or `@`) in there");
            (finding, exits)
        });
        self.report(found.collect::<Vec<_>>());
    }
}

/// Walls do not hold a pilot who starts with the means to pass them.
pub(super) fn walled_off(rules: &Rules, code: &'static str, message: String) -> Diagnostic {
    if rules.initial_phasings > 0 || rules.initial_hyper_jumps > 0 {
        let message = message + ", but for phasing and hyperjumps";
        Diagnostic::note(code, message)
    } else {
        Diagnostic::warning(code, message)
    }
}

pub(super) fn these_are(bases: usize) -> String {
    match bases {
        1 => "this base is".to_owned(),
        count => format!("this base and {} more are", count - 1),
    }
}
