//! Under `tagGame`, one pilot is "it". Kills by that pilot are worth more, and killing it most of all.

use crate::event::Event;
use crate::now::Now;
use crate::state::{Pilots, Seat};

/// Once a tick: if nobody who plays is it, anybody may be.
#[inline]
pub(crate) fn choose(now: &mut Now, pilots: &mut Pilots) {
    if !now.rules.tag_game || pilots.contenders().any(|it| Some(it.id) == pilots.tagged) {
        return;
    }
    pilots.tagged = now.random.pick(pilots.contenders()).map(|it| it.id);
    (now.events).extend((pilots.tagged).map(|pilot| Event::Tagged { pilot, from: None }));
}

/// What the points of a kill are multiplied by. A foe who kills it is it from then on.
pub(super) fn settle(now: &mut Now, pilots: &mut Pilots, killer: Seat, victim: Seat) -> f32 {
    let (pilot, from) = (pilots[killer].id, Some(pilots[victim].id));
    if !now.rules.tag_game || pilots[killer].is_friend_of(&pilots[victim], now.rules) {
        1.0
    } else if pilots.tagged == Some(pilot) {
        now.rules.tag_it_kill_score_mult
    } else if pilots.tagged == from && !pilots[killer].is_tank() {
        pilots.tagged = Some(pilot);
        now.events.push(Event::Tagged { pilot, from });
        now.rules.tag_kill_it_score_mult
    } else {
        1.0
    }
}
