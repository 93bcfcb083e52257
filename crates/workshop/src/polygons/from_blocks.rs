//! From blocks to polygons of the same shapes.

use std::f64::consts::PI;

use glam::{DVec2, IVec2};
use xpilot_formats::map::{
    BALL_HEIGHT, BLOCK, Block, CLICKS_IN_A_PIXEL, Corner, EdgeStyle, Facing, Grid, Loaded,
    MAX_IN_8_BITS, MAX_IN_16_BITS, MAX_VERTICES, Polygon, Polygons, Role, SYMBOL_FORCE, Thing,
    ThingKind,
};
use xpilot_formats::options::Rules;
use xpilot_formats::{Diagnostic, counted};

use super::areas::{self, Bounds, Contour, Piece};
use super::palette::{BLUE, Palette, line};
use super::{Draft, LONGEST_SIDE, SHORTEST_SIDE, block_options, holes};

/// A block's side.
const SIDE: i32 = BLOCK * CLICKS_IN_A_PIXEL;
/// XPilot NG shows its 4.x clients a treasure in each block that a ball target touches.
const CLEARANCE: i32 = 4;
const RED: u32 = 0xff3a27;

/// Adds a note for each thing that cannot be kept. It fails if the blocks have too many corners.
pub(super) fn convert(
    grid: &Grid,
    loaded: &Loaded,
    notes: &mut Vec<Diagnostic>,
) -> Result<Draft, Diagnostic> {
    let mut rules = loaded.rules.clone();
    let (fitted, shift) = fitted(grid);
    if fitted.size() != grid.size() {
        notes.push(resized(grid, &fitted));
        let share = grid.size().element_product() as f32 / fitted.size().element_product() as f32;
        block_options::resize(&mut rules, shift, share);
    }
    let mut builder = Builder {
        corner: fitted.size() * SIDE,
        palette: Palette::default(),
        polygons: Vec::new(),
        things: Vec::new(),
    };
    builder.add_ground(&fitted, &rules)?;
    builder.add_things(&fitted, &rules);
    notes.extend(builder.drop_surplus_bases());
    let options = block_options::carry_over(&rules, loaded, notes);
    let polygons = Polygons {
        size: fitted.size_in_pixels(),
        wraps: fitted.wraps(),
        styles: builder.palette.0,
        polygons: builder.polygons,
        things: builder.things,
    };
    Ok(Draft { polygons, options })
}

/// The grid at a size that a polygon map may have, and how far its blocks have moved. Only
/// `extraBorder` can make one too large.
fn fitted(grid: &Grid) -> (Grid, IVec2) {
    let old = grid.size();
    let size = old.clamp(
        IVec2::splat(SHORTEST_SIDE / BLOCK + 1),
        IVec2::splat(LONGEST_SIDE / BLOCK),
    );
    let shift = (size - old) / 2;
    let mut fitted = Grid::new(size, grid.wraps()).expect("no side is above the limit");
    for cell in (0..size.x).flat_map(|x| (0..size.y).map(move |y| IVec2::new(x, y))) {
        let from = cell - shift;
        let is_new = from.cmplt(IVec2::ZERO) | from.cmpge(old);
        // What is added at a seam carries on the walls that meet there, and the gaps between them.
        let sides = [IVec2::ZERO, old - 1].map(|side| grid[IVec2::select(is_new, side, from)]);
        fitted[cell] = match is_new.any() {
            false => grid[from],
            true if grid.wraps() && !sides.into_iter().any(is_whole_wall) => Block::Empty,
            true => Block::Wall,
        };
    }
    (fitted, shift)
}

fn resized(old: &Grid, new: &Grid) -> Diagnostic {
    let how = match () {
        () if new.size().cmplt(old.size()).any() => "its extra border is left out",
        () if old.wraps() => "it is stretched at the seam",
        () => "it is set in solid rock",
    };
    let ([width, height], IVec2 { x, y }) = (old.size_in_pixels().to_array(), new.size_in_pixels());
    let message = format!(
        "the map is {width} x {height} pixels, and a polygon map's sides are from {SHORTEST_SIDE} to \
         {LONGEST_SIDE}; {how}, which makes it {x} x {y}"
    );
    Diagnostic::note("resized", message)
}

fn is_whole_wall(block: Block) -> bool {
    matches!(block, Block::Wall | Block::Fuel { .. })
}

fn square(cell: IVec2) -> Bounds {
    Bounds::new(cell * SIDE, (cell + 1) * SIDE)
}

fn half(cell: IVec2, corner: Corner) -> Contour {
    let open = square(cell).middle() - corner.diagonal() * (SIDE / 2);
    let mut contour = square(cell).contour();
    contour.retain(|&point| point != open);
    contour
}

/// Points on the circle that fills a block, in twelfths of a half turn.
fn arc(cell: IVec2, twelfths: impl Iterator<Item = i32>) -> Contour {
    let point = |at| DVec2::from_angle(f64::from(at) * PI / 12.0) * f64::from(SIDE / 2 - CLEARANCE);
    (twelfths.map(|at| square(cell).middle() + point(at).round().as_ivec2())).collect()
}

/// Its tip comes first.
fn cannon(cell: IVec2, facing: Facing) -> Contour {
    let back = square(cell).middle() - facing.unit() * (SIDE / 2);
    let left = facing.unit().perp() * (SIDE / 2);
    vec![back + facing.unit() * (SIDE / 3), back + left, back - left]
}

fn treasure(cell: IVec2) -> Contour {
    let mut contour = square(cell).inset(CLEARANCE).contour()[..2].to_vec();
    contour.extend(arc(cell, (0..=12).step_by(2)));
    contour
}

/// The contours of the blocks of one kind. Whole blocks above each other share one.
fn contours(
    grid: &Grid,
    is_whole: fn(Block) -> bool,
    corner: fn(Block) -> Option<Corner>,
) -> Vec<Contour> {
    let (mut columns, mut halves) = (Vec::<Bounds>::new(), Vec::new());
    for (cell, block) in grid.cells() {
        halves.extend(corner(block).map(|corner| half(cell, corner)));
        let square = square(cell);
        match columns.last_mut() {
            _ if !is_whole(block) => {}
            Some(below) if below.max == square.min.with_x(square.max.x) => below.max = square.max,
            _ => columns.push(square),
        }
    }
    (columns.into_iter().map(Bounds::contour).chain(halves)).collect()
}

/// Counts one more. So many that the count stops are too many for the map to load.
pub(crate) fn next(count: &mut u16) -> u16 {
    std::mem::replace(count, count.saturating_add(1))
}

struct Builder {
    /// The map's upper right one.
    corner: IVec2,
    palette: Palette,
    polygons: Vec<Polygon>,
    things: Vec<Thing>,
}

impl Builder {
    fn add(&mut self, pieces: &[Piece], role: Role, fill: Option<u32>, edge: EdgeStyle) {
        for piece in pieces {
            let look = self.palette.look(fill, edge, role);
            let look = look.expect("blocks have only a few looks");
            self.polygons.push(look.polygon(piece, role, self.corner));
        }
    }

    fn add_joined(
        &mut self,
        contours: &[Contour],
        role: Role,
        fill: Option<u32>,
        edge: EdgeStyle,
    ) -> Result<(), Diagnostic> {
        let pieces = areas::join(contours);
        // Cutting the holes of far too large an outline would take hours.
        let counts = pieces.iter().map(|it| holes::count_with_slits(it));
        if counts.clone().any(|it| it > MAX_IN_16_BITS) || counts.sum::<usize>() > MAX_VERTICES {
            let message = format!(
                "its blocks have more than {MAX_IN_16_BITS} corners in one piece, or {MAX_VERTICES} in all"
            );
            return Err(Diagnostic::error("too-large", message));
        }
        self.add(&pieces, role, fill, edge);
        Ok(())
    }

    fn add_ground(&mut self, grid: &Grid, rules: &Rules) -> Result<(), Diagnostic> {
        let decor = contours(
            grid,
            |it| it == Block::Decor,
            |block| match block {
                Block::HalfDecor(corner) => Some(corner),
                _ => None,
            },
        );
        self.add_joined(&decor, Role::Decor, Some(0x1e1503), line(0xbb7700, 1))?;

        let rough = contours(grid, |it| it == Block::Friction, |_| None);
        let fill = rules.block_friction_visible.then_some(0x20242e);
        let edge = line(0x20242e, if fill.is_some() { 1 } else { -1 });
        self.add_joined(&rough, Role::FrictionArea(rules.block_friction), fill, edge)?;

        let mut walls = contours(grid, is_whole_wall, |block| match block {
            Block::HalfWall(corner) => Some(corner),
            _ => None,
        });
        if !grid.wraps() {
            // It is thin enough to leave room for a ship in every block.
            let all = Bounds::new(IVec2::ZERO, self.corner);
            walls.extend(all.around(all.inset(CLICKS_IN_A_PIXEL)));
        }
        self.add_joined(&walls, Role::Wall, Some(0x101a3a), line(BLUE, 2))
    }

    fn add_things(&mut self, grid: &Grid, rules: &Rules) {
        let (mut cannons, mut targets, mut wormholes) = (0, 0, 0);
        let mut course = Vec::new();
        for (cell, block) in grid.cells() {
            let mut position = square(cell).middle();
            let mut outline = |contour: Contour, role, edge| {
                self.add(&[vec![contour]], role, None, edge);
            };
            let kind = match block {
                Block::Base { facing, team } => ThingKind::Base {
                    direction: facing.steps(),
                    team,
                    order: 0,
                    items: Vec::new(),
                },
                Block::Fuel { team } => ThingKind::Fuel { team },
                Block::Cannon { facing, team } => {
                    let contour = cannon(cell, facing);
                    position = contour[0];
                    outline(contour, Role::Cannon(next(&mut cannons)), line(0xffffff, 2));
                    ThingKind::Cannon {
                        direction: facing.steps(),
                        team,
                        items: Vec::new(),
                        smartness: None,
                        shot_speed: None,
                    }
                }
                Block::Treasure { team, has_ball } => {
                    outline(treasure(cell), Role::BallArea, line(RED, 2));
                    outline(treasure(cell), Role::BallTarget(team), line(RED, 2));
                    if !has_ball {
                        continue;
                    }
                    position.y = square(cell).min.y + BALL_HEIGHT;
                    ThingKind::Ball { team, style: None }
                }
                Block::Target { team } => {
                    outline(
                        square(cell).contour(),
                        Role::Target(next(&mut targets)),
                        line(0xff9d2e, 2),
                    );
                    ThingKind::Target { team }
                }
                Block::Wormhole(kind) => {
                    let edge = line(0x4fd8ff, if rules.wormhole_visible { 1 } else { -1 });
                    let role = Role::Wormhole(next(&mut wormholes));
                    outline(arc(cell, (0..24).step_by(2)), role, edge);
                    ThingKind::Wormhole(kind)
                }
                Block::Gravity(kind) => ThingKind::Gravity {
                    kind,
                    force: SYMBOL_FORCE,
                },
                Block::ItemConcentrator => ThingKind::ItemConcentrator,
                Block::AsteroidConcentrator => ThingKind::AsteroidConcentrator,
                Block::Checkpoint(place) => {
                    course.push((place, position));
                    continue;
                }
                _ => continue,
            };
            self.things.push(Thing { position, kind });
        }
        course.sort_by_key(|&(place, _)| place);
        self.things
            .extend(course.into_iter().map(|(_, position)| Thing {
                position,
                kind: ThingKind::Checkpoint,
            }));
    }

    /// Teams give up their bases in turn, so that none is left without.
    fn drop_surplus_bases(&mut self) -> Option<Diagnostic> {
        let mut counts = std::collections::BTreeMap::new();
        let bases = self.things.iter().enumerate().filter_map(|(at, thing)| {
            let ThingKind::Base { team, .. } = thing.kind else {
                return None;
            };
            let count = counts.entry(team).or_insert(0);
            *count += 1;
            Some((*count, at))
        });
        let mut bases: Vec<_> = bases.collect();
        bases.sort_unstable();
        let surplus = bases.get(MAX_IN_8_BITS..).filter(|it| !it.is_empty())?;
        let mut is_kept = vec![true; self.things.len()];
        for &(_, at) in surplus {
            is_kept[at] = false;
        }
        let mut is_kept = is_kept.into_iter();
        self.things.retain(|_| is_kept.next() == Some(true));
        let message = format!(
            "{} left out, since a polygon map has at most {MAX_IN_8_BITS}",
            counted(surplus.len(), "base")
        );
        Some(Diagnostic::note("not-kept", message))
    }
}
