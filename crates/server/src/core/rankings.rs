//! How a core is given rankings, whose file another thread keeps.

use std::sync::Arc;

use xpilot_pilot::Results;
use xpilot_sim::Event;

use super::Core;
use crate::machine::Machine;
use crate::ranking::{RankJob, RankKeeper, RankOutcome, Ranker};

impl Core {
    /// Ranks the pilots who join from now on. Give `keeper` each job of [`poll_rank_job`](Self::poll_rank_job).
    pub fn keep_rankings(&mut self, keeper: &RankKeeper) {
        let board = Arc::new(keeper.board());
        self.ranker = Some(Ranker::new(keeper.server(), board, &self.game.world));
    }

    pub fn poll_rank_job(&mut self) -> Option<RankJob> {
        self.ranker.as_mut()?.poll_job()
    }

    pub fn handle_rank_outcome(&mut self, RankOutcome { board, messages }: RankOutcome) {
        if let Some(ranker) = &mut self.ranker {
            ranker.board = board;
        }
        for (audience, text) in messages {
            self.listeners.say(audience, text);
        }
    }

    /// `results` are those that the event has brought.
    pub(super) fn rank(&mut self, event: &Event, results: Option<Results>) {
        let Some(ranker) = &mut self.ranker else {
            return;
        };
        // Two pilots at one address may be one person. The host and a club's members are trusted.
        let is_fair = |[a, b]: [Machine; 2]| match a.household() == b.household() {
            true => a.ip.is_loopback() || self.game.join_password().is_some(),
            false => self.limits.may_rate(self.clock.now, [a, b]),
        };
        ranker.follow(event, &mut self.listeners, &self.game.world, is_fair);
        if let Some(results) = results {
            ranker.note_results(&results, &self.listeners.roster);
        }
    }
}
