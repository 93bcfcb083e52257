//! From blocks as drawn to a world: modes, the course, wormholes, directions and owners.

use glam::{IVec2, Vec2};

use super::check::Unpaired;
use super::nearest::Bases;
use super::rows::{Drawing, Rows};
use super::{Block, Facing, GravityField, Grid, Map, Mode, Post, Team, Wormhole, intent, settle};
use crate::Diagnostic;
use crate::findings::{counted, listing};
use crate::options::Resolved;

/// The most bases, fuel stations, cannons, treasures or targets on a map, of each. The protocol
/// numbers them with 16 bits, which original clients read with a sign.
pub const MAX_THINGS: usize = i16::MAX as usize;

/// Where the things are that need more thought, in column order.
#[derive(Default)]
struct Census {
    bases: Vec<IVec2>,
    fuel_stations: Vec<IVec2>,
    cannons: Vec<IVec2>,
    treasures: Vec<IVec2>,
    targets: Vec<IVec2>,
    wormholes: Vec<(IVec2, Wormhole)>,
    letters: Vec<(IVec2, u8)>,
}

impl Census {
    fn of(grid: &Grid) -> Self {
        let mut census = Self::default();
        grid.cells().for_each(|(cell, block)| match block {
            Block::Base { .. } => census.bases.push(cell),
            Block::Fuel { .. } => census.fuel_stations.push(cell),
            Block::Cannon { .. } => census.cannons.push(cell),
            Block::Treasure { .. } => census.treasures.push(cell),
            Block::Target { .. } => census.targets.push(cell),
            Block::Wormhole(kind) => census.wormholes.push((cell, kind)),
            Block::Checkpoint(letter) => census.letters.push((cell, letter)),
            _ => {}
        });
        census
    }
}

struct Builder<'a> {
    grid: Grid,
    rows: &'a Rows<'a>,
    options: &'a mut Resolved,
}

/// Also brings the rules in `options` into line with the map.
pub(super) fn build<'a>(drawing: Drawing, rows: &'a Rows, options: &'a mut Resolved) -> Map {
    let census = Census::of(&drawing.grid);
    let mut builder = Builder {
        grid: drawing.grid,
        rows,
        options,
    };
    let mode = settle::mode(builder.options, !census.letters.is_empty());
    intent::check(
        &builder.grid,
        &census.letters,
        mode,
        &rows.written,
        builder.options,
    );
    if mode == Mode::Race {
        builder.lay_course(&census.letters);
    } else {
        builder.clear_letters(&census.letters);
    }
    builder.check_wormholes(&census.wormholes);
    let gravity = GravityField::new(&builder.grid, &builder.options.rules);
    let bases = builder.settle_bases(&census.bases, &gravity, &drawing.base_turners);
    settle::seats(builder.options, &bases, rows.start());
    if builder.check_limits(&census) {
        builder.assign_owners(&census, &bases);
    }
    let (name, author) = settle::credits(builder.options);
    Map::new(name, author, mode, builder.grid, gravity)
}

impl Builder<'_> {
    fn report_at_cell(&mut self, finding: Diagnostic, cell: IVec2) {
        self.options
            .findings
            .push(finding.at(self.rows.written.place(cell)));
    }

    fn clear_letters(&mut self, letters: &[(IVec2, u8)]) {
        for &(cell, _) in letters {
            self.grid[cell] = Block::Empty;
        }
    }

    /// Numbers the checkpoints from 0 without gaps.
    fn lay_course(&mut self, letters: &[(IVec2, u8)]) {
        let name = |letter: u8| format!("`{}`", Block::Checkpoint(letter).symbol());
        let (mut place, mut missing, mut after_gap) = (0, Vec::new(), None);
        let last = letters.iter().map(|&(_, letter)| letter).max();
        for letter in 0..=last.unwrap_or(0) {
            let cells: Vec<_> = (letters.iter().filter(|found| found.1 == letter))
                .map(|&(cell, _)| cell)
                .collect();
            let Some(&first) = cells.first() else {
                missing.push(name(letter));
                continue;
            };
            if !missing.is_empty() {
                after_gap.get_or_insert(first);
            }
            if let Some(&second) = cells.get(1) {
                let mut message =
                    format!("checkpoint {} is used {} times", name(letter), cells.len());
                if let Some(other) = self.rows.written.place(first) {
                    message += &format!(
                        "; another is on line {}, column {}",
                        other.line(),
                        other.column()
                    );
                }
                let help = match letter {
                    intent::CAPITAL_X => "a wall is a small `x`",
                    _ => "give each checkpoint a letter of its own",
                };
                let error = Diagnostic::error("repeated-checkpoint", message).with_help(help);
                self.report_at_cell(error, second);
            }
            for cell in cells {
                self.grid[cell] = Block::Checkpoint(place);
            }
            place += 1;
        }
        if let Some(cell) = after_gap {
            let missing = listing(&missing);
            let message = format!("the course skips {missing}; the other letters count in order");
            let warning = Diagnostic::warning("checkpoint-gap", message).with_help(
                "letter them from `A` on without a gap, or an original server will quit",
            );
            self.report_at_cell(warning, cell);
        }
    }

    fn check_wormholes(&mut self, wormholes: &[(IVec2, Wormhole)]) {
        let Some(&(first, _)) = wormholes.first() else {
            return;
        };
        let fault = match Unpaired::among(wormholes.iter().map(|&(_, kind)| kind)) {
            None => return,
            Some(Unpaired::NoEntrance) => "none is an entrance (`(` or `@`)",
            Some(Unpaired::NoExit) => "none is an exit (`)` or `@`)",
            Some(Unpaired::OwnExit) => "the `@` needs another exit (`)` or `@`) to lead to",
        };
        for &(cell, _) in wormholes {
            self.grid[cell] = Block::Empty;
        }
        let message = format!("{} removed: {fault}", counted(wormholes.len(), "wormhole"));
        let warning = Diagnostic::warning("wormholes-removed", message)
            .with_help("two `@` lead to each other, and a `(` leads to a `)`");
        self.report_at_cell(warning, first);
    }

    fn settle_bases(
        &mut self,
        cells: &[IVec2],
        gravity: &GravityField,
        turners: &[bool],
    ) -> Vec<Post> {
        let mut bases = Vec::with_capacity(cells.len());
        for &cell in cells {
            let pull = self.grid.index_of(cell).map(|index| gravity.at(index));
            let upright = against(pull.unwrap_or_default());
            let facing = [
                upright,
                Facing::Up,
                Facing::Down,
                Facing::Right,
                Facing::Left,
            ]
            .into_iter()
            .find(|side| (self.grid.index_of(cell + side.unit())).is_some_and(|at| turners[at]))
            .unwrap_or(upright);
            let team = match self.grid[cell] {
                Block::Base { team, .. } if self.options.rules.team_play => {
                    team.or(Some(Team::ZERO))
                }
                _ => None,
            };
            self.grid[cell] = Block::Base { facing, team };
            bases.push(Post::in_block(cell, facing, team));
        }
        bases
    }

    fn check_limits(&mut self, census: &Census) -> bool {
        let mut fits = true;
        for (cells, things) in [
            (&census.bases, "bases"),
            (&census.fuel_stations, "fuel stations"),
            (&census.cannons, "cannons"),
            (&census.treasures, "treasures"),
            (&census.targets, "targets"),
        ] {
            if let Some(&surplus) = cells.get(MAX_THINGS) {
                let message = format!("{} {things}; the limit is {MAX_THINGS}", cells.len());
                self.report_at_cell(Diagnostic::error("too-many-things", message), surplus);
                fits = false;
            }
        }
        fits
    }

    fn assign_owners(&mut self, census: &Census, bases: &[Post]) {
        let rules = &self.options.rules;
        let bases = Bases::new(bases);
        let mut owned = vec![&census.treasures, &census.targets];
        if rules.team_play {
            owned.push(&census.fuel_stations);
            owned.extend(rules.team_cannons.then_some(&census.cannons));
        }
        for &cell in owned.into_iter().flatten() {
            let owner = if rules.team_play {
                bases.team_nearest(&self.grid, cell)
            } else {
                Some(Team::ZERO)
            };
            if let Block::Treasure { team, .. }
            | Block::Target { team }
            | Block::Fuel { team }
            | Block::Cannon { team, .. } = &mut self.grid[cell]
            {
                *team = owner;
            }
        }
    }
}

/// The quarter turn that points most nearly against a pull; up if there is none.
fn against(pull: Vec2) -> Facing {
    if pull == Vec2::ZERO {
        return Facing::Up;
    }
    let turns = libm::atan2(-f64::from(pull.y), -f64::from(pull.x)) / std::f64::consts::TAU;
    let steps = (turns.rem_euclid(1.0) * 128.0) as usize;
    Facing::ALL[(steps + 16) / 32 % 4]
}
