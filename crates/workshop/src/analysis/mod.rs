//! What spoils a game on a map that loads.

mod gravity;
mod lattice;
mod polygons;
mod reach;
pub(crate) mod regions;
mod teams;

use std::collections::BTreeMap;

use glam::IVec2;
use xpilot_formats::map::{Block, Facing, Grid, Loaded, Written};
use xpilot_formats::options::Rules;
use xpilot_formats::{Diagnostic, Map, counted};
use xpilot_motion::clicks;

use self::lattice::Lattice;

/// The code of the warning for a base that is not in the open.
pub(crate) const BASE_IN_WALL: &str = "base-in-wall";

/// How many findings of one kind are given. The last of them counts the rest.
const SHOWN: usize = 5;

/// Something to tell a map's author.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// Its place in the file is that of the first cell, if there is one.
    pub diagnostic: Diagnostic,
    /// The blocks concerned, as the file has them: from its grid's lower left corner, not counting
    /// `extraBorder`. There are none on a polygon map.
    pub cells: Vec<IVec2>,
}

/// All that is wrong with a map: what its reader had to say, and what would spoil a game on it.
/// They are in the file's order, with errors last. The time taken grows with the map's area.
///
/// ```
/// use xpilot_formats::{Source, map, options::Layers};
/// use xpilot_workshop::analysis;
///
/// let text = "mapData: \\multiline: End\n_._x_\nEnd\n";
/// let findings = analysis::check(&map::load(&Source::new("split.xp", text), &Layers::stock()));
/// assert_eq!(findings[0].diagnostic.code, "base-walled-off");
/// assert_eq!(findings[0].cells, [glam::IVec2::new(4, 0)]);
/// ```
pub fn check(loaded: &Loaded) -> Vec<Finding> {
    let written = loaded.written.as_ref();
    let with_cell = |diagnostic: &Diagnostic| {
        let cell = written
            .zip(diagnostic.place.as_ref())
            .and_then(|(written, place)| Some(written.cell(place)? - written.border()));
        Finding {
            diagnostic: diagnostic.clone(),
            cells: Vec::from_iter(cell),
        }
    };
    let mut findings: Vec<_> = loaded.diagnostics.iter().map(with_cell).collect();
    if let Some((map, written)) = loaded.map.as_ref().zip(written)
        && let Some(grid) = map.blocks()
    {
        let mut survey = Survey {
            map,
            grid,
            rules: &loaded.rules,
            written,
            findings: Vec::new(),
        };
        survey.check_reach();
        survey.check_gravity();
        survey.check_teams();
        survey.check_base_turners();
        findings.append(&mut survey.findings);
    }
    if let Some((map, elements)) = loaded.map.as_ref().zip(loaded.elements.as_ref())
        && let Some(all) = map.polygons()
    {
        findings.extend(
            polygons::check(map, all, &loaded.rules, elements)
                .iter()
                .map(with_cell),
        );
    }
    findings.sort_by_cached_key(|Finding { diagnostic, .. }| {
        let place = diagnostic.place.as_ref();
        let place = place.map(|place| (place.source().name().to_owned(), place.span().start));
        (diagnostic.is_error(), place)
    });
    findings
}

/// The order of the file.
fn as_read(cell: &IVec2) -> (i32, i32) {
    (-cell.y, cell.x)
}

struct Survey<'a> {
    map: &'a Map,
    grid: &'a Grid,
    rules: &'a Rules,
    written: &'a Written,
    findings: Vec<Finding>,
}

impl Survey<'_> {
    /// Findings of one kind, each with its cells on the map.
    fn report(&mut self, found: impl IntoIterator<Item = (Diagnostic, Vec<IVec2>)>) {
        let mut found: Vec<_> = found.into_iter().collect();
        for (_, cells) in &mut found {
            cells.sort_by_key(as_read);
        }
        self.report_at_first_cells(found);
    }

    fn report_at_first_cells(&mut self, mut found: Vec<(Diagnostic, Vec<IVec2>)>) {
        found.sort_by_key(|(_, cells)| cells.first().map(as_read));
        let surplus = found.split_off(found.len().min(SHOWN));
        if let Some((last, cells)) = found.last_mut().filter(|_| !surplus.is_empty()) {
            last.message += &format!(" (and {} more like this)", surplus.len());
            cells.extend(surplus.into_iter().flat_map(|(_, cells)| cells));
        }
        for (diagnostic, cells) in found {
            let place = cells.first().and_then(|&cell| self.written.place(cell));
            let border = self.written.border();
            self.findings.push(Finding {
                diagnostic: diagnostic.at(place),
                cells: cells.into_iter().map(|cell| cell - border).collect(),
            });
        }
    }

    fn check_gravity(&mut self) {
        if !gravity::matters(self.map, self.rules) {
            return;
        }
        let lattice = Lattice::of_blocks(self.grid);
        let points_by = |place| vec![lattice.index(clicks::cell(place))];
        let mut by_code = BTreeMap::<_, Vec<_>>::new();
        for fault in gravity::check(self.map, self.rules, &lattice, points_by) {
            let places = std::iter::once(fault.position).chain(fault.others);
            let kind = by_code.entry(fault.diagnostic.code).or_default();
            kind.push((fault.diagnostic, places.map(clicks::cell).collect()));
        }
        for found in by_code.into_values() {
            self.report_at_first_cells(found);
        }
    }

    fn check_base_turners(&mut self) {
        let grid = self.grid;
        let is_base = |cell| matches!(grid.get(cell), Some(Block::Base { .. }));
        let mut idle = self.written.base_turners().to_vec();
        idle.retain(|&cell| !Facing::ALL.iter().any(|side| is_base(cell + side.unit())));
        if idle.is_empty() {
            return;
        }
        let blocks = counted(idle.len(), "block");
        let message = format!("a `$` beside no base turns nothing ({blocks})");
        let warning = Diagnostic::warning("stray-dollar", message).with_help(
            "put it straight above, below, left or right of a base, and the base faces it",
        );
        self.report([(warning, idle)]);
    }
}
