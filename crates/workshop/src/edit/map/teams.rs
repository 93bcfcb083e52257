//! Which team gets the mirror image of a team's bases. A team is the digit of its bases.

use std::collections::BTreeSet;

use xpilot_formats::document::SymbolGrid;

use super::{Area, Transform};

/// The team that already faces this one across the mirror, or else a fitting other one.
pub(super) fn opposite(team: char, map: &SymbolGrid, transform: Transform) -> char {
    let own = Area::of(map)
        .cells()
        .filter(|&cell| map.get(cell) == Some(team));
    let mut facing = own.filter_map(|cell| map.get(transform.cell(cell, map.size())));
    let known = facing.find(|&other| other.is_ascii_digit() && other != team);
    known.unwrap_or_else(|| another(&[team].into(), &teams(map, None)))
}

/// For a mirrored copy: each team in the `piece` that also has bases on the map gives way to
/// another. `place` is where the piece lies, if it is on the map already. It returns each change.
pub fn give_to_other_teams(
    piece: &mut SymbolGrid,
    map: &SymbolGrid,
    place: Option<Area>,
) -> Vec<(char, char)> {
    let (mut taken, on_map) = (teams(piece, None), teams(map, place));
    let mut changes = Vec::new();
    for old in &taken & &on_map {
        let new = another(&taken, &on_map);
        taken.insert(new);
        changes.push((old, new));
    }
    for cell in Area::of(piece).cells() {
        if let Some(&(_, new)) = changes.iter().find(|it| Some(it.0) == piece.get(cell)) {
            piece.set(cell, new);
        }
    }
    changes
}

fn teams(grid: &SymbolGrid, but_for: Option<Area>) -> BTreeSet<char> {
    let cells = Area::of(grid).cells();
    let counted = cells.filter(|&cell| !but_for.is_some_and(|area| area.contains(cell)));
    let symbols = counted.filter_map(|cell| grid.get(cell));
    symbols.filter(char::is_ascii_digit).collect()
}

/// A team that is not `taken`: the map's only other one, or else the first that has no base.
fn another(taken: &BTreeSet<char>, on_map: &BTreeSet<char>) -> char {
    if let [&only] = Vec::from_iter(on_map.difference(taken))[..] {
        return only;
    }
    // Team 0 comes last, since servers keep it for robots.
    let free = ('1'..='9')
        .chain(['0'])
        .filter(|team| !taken.contains(team));
    free.min_by_key(|team| on_map.contains(team)).unwrap_or('0')
}
