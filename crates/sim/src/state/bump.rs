//! Two things that overlap are charged and pushed apart once a tick, however many steps that has.

use serde::{Deserialize, Serialize};

use crate::now::Now;

/// The last time that a ship or a ball bumped into something.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bump {
    /// The step that is a tick after it.
    over: u64,
}

impl Bump {
    /// Whether a touch counts, which it does unless all are still in a bump from an earlier step.
    pub(crate) fn begins<const N: usize>(now: &Now, bumps: [&mut Self; N]) -> bool {
        let over = now.step_after(1);
        let counts = (bumps.iter()).any(|bump| !(now.steps + 1..over).contains(&bump.over));
        if counts {
            bumps.into_iter().for_each(|bump| bump.over = over);
        }
        counts
    }
}
