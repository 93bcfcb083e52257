//! What the help says about each item and each symbol on a map.

use xpilot_client::controls::Controls;
use xpilot_formats::map::{Block, Gravity, Wormhole};
use xpilot_pilot::Item;
use xpilot_scene::{Emblem, LegendEntry};

use crate::Button;
use crate::coach::{self, Advice, Tip};

/// Each has a title, and at most so many entries. With `touch`, controls are named by their buttons.
pub(crate) fn pages(
    controls: &Controls,
    touch: bool,
    most: usize,
) -> Vec<(&'static str, Vec<LegendEntry>)> {
    let entry = |(emblem, tip): (Emblem, Tip)| {
        let (name, advice) = (coach::subject(tip), Advice::of(tip, None, controls, touch));
        let words = advice.map(|it| it.words[name.len() + 2..].to_owned());
        LegendEntry {
            emblem,
            name,
            words: words.unwrap_or_else(|| "its use has no key".to_owned()),
        }
    };
    let items = Item::ALL.map(|it| entry((Emblem::Item(it), coach::about(it))));
    let blocks = SYMBOLS.chars().filter_map(Block::from_symbol);
    let blocks = blocks.filter_map(|it| Some((Emblem::Block(it), about(it)?)));
    let symbols = Vec::from_iter(blocks.chain(OBJECTS).map(entry));
    let mut pages = Vec::new();
    for (title, entries) in [("Items", &items[..]), ("On the map", &symbols)] {
        let even = entries.len().div_ceil(entries.len().div_ceil(most));
        pages.extend(entries.chunks(even).map(|it| (title, it.to_vec())));
    }
    pages
}

/// One of each kind, as a map file has them.
const SYMBOLS: &str = "_#A*!r@)-+>i%&zb";

const OBJECTS: [(Emblem, Tip); 2] = [
    (
        Emblem::Ball,
        (
            "Ball: hold {} near it, and tow it to your own treasure",
            &[Button::PickUpBall],
        ),
    ),
    (
        Emblem::Mine,
        ("Mine: it blows up when a ship comes near", &[]),
    ),
];

/// Its name, a colon, and what it does. Walls need no words.
pub(crate) fn about(block: Block) -> Option<Tip> {
    let words = match block {
        Block::Fuel { .. } => {
            return Some((
                "Fuel station: hold {} near it to fill up",
                &[Button::Refuel],
            ));
        }
        Block::Base { .. } => "Base: a ship starts here, and may land on it",
        Block::Checkpoint(_) => "Checkpoint: in a race, pass near each in turn",
        Block::Treasure { .. } => "Treasure: the home of a team's ball. Touching it destroys you",
        Block::Target { .. } => "Target: wreck the enemy's, and guard your own",
        Block::Cannon { .. } => "Cannon: it fires at ships nearby, and can be shot",
        Block::Wormhole(Wormhole::Exit) => "Wormhole exit: ships only come out here",
        Block::Wormhole(_) => "Wormhole: fly in, and come out of another",
        Block::Gravity(Gravity::Attract) => "Attractor: it pulls things towards it",
        Block::Gravity(Gravity::Repel) => "Repeller: it pushes things away",
        Block::Gravity(Gravity::Clockwise | Gravity::Anticlockwise) => {
            "Whirl: it sweeps things round, the way of its arrow"
        }
        Block::Gravity(Gravity::Current(_)) => "Current: it carries things along its arrow",
        Block::ItemConcentrator => "Item source: new items appear near it",
        Block::AsteroidConcentrator => "Asteroid source: new asteroids appear near it",
        Block::Friction => "Friction: it slows a ship that flies through",
        Block::Decor | Block::HalfDecor(_) => "Decoration: you can fly through it",
        Block::Empty | Block::Wall | Block::HalfWall(_) => return None,
    };
    Some((words, &[]))
}

#[cfg(test)]
mod tests {
    use xpilot_client::controls::Preferences;

    use super::*;

    #[test]
    fn every_symbol_of_a_map_is_explained_once() {
        let pages = pages(&Controls::new(Preferences::default()), false, 8);
        assert!(pages.iter().all(|page| page.1.len() <= 8));
        let symbols = pages.iter().filter(|page| page.0 == "On the map");
        let entries = Vec::from_iter(symbols.flat_map(|page| &page.1));
        let tips = (' '..='~').filter_map(Block::from_symbol).filter_map(about);
        for name in tips.map(coach::subject) {
            assert_eq!(
                entries.iter().filter(|it| it.name == name).count(),
                1,
                "{name}"
            );
        }
        assert_eq!(entries[1].words, "hold F near it to fill up");
    }
}
