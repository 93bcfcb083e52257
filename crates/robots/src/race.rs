//! The checkpoints to make for.

use xpilot_formats::map::Mode;

use crate::map::{BLOCK_SIDE, Goal, MOST_GOALS};
use crate::senses::Senses;

/// The next few, so that each is taken on the line to the one after. `None` outside a race.
pub(crate) fn checkpoints_ahead(senses: &Senses) -> Option<[Goal; MOST_GOALS]> {
    let (map, next) = (senses.map, usize::from(senses.view.hud.next_checkpoint));
    let (course, radius) = (
        &senses.chart.places.checkpoints,
        senses.rules.checkpoint_radius * BLOCK_SIDE,
    );
    (map.mode() == Mode::Race && !course.is_empty()).then(|| {
        std::array::from_fn(|ahead| Goal::within(radius, course[(next + ahead) % course.len()]))
    })
}
