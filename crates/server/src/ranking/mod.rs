//! Who is ranked, and which of the game's events count. The records themselves are kept on another
//! thread, which gets [jobs](RankJob).

mod job;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use xpilot_formats::map::Mode;
use xpilot_pilot::{PilotId, Results, Status};
use xpilot_ranks::{Board, Deed, Pilot};
use xpilot_sim::{Cause, Event, World};
use xpilot_wire::{Badge, BadgeRequest, Extensions, ServerId, SignedBadge, StreamPacket, talk};

use self::job::{Errand, Whose};
pub use self::job::{RankJob, RankKeeper, RankOutcome};
use crate::listeners::Listeners;
use crate::machine::Machine;
use crate::message::Audience;
use crate::results;
use crate::roster::Roster;

pub(crate) const NO_RANKINGS: &str = "This server keeps no rankings.";

pub(crate) struct Ranker {
    server: ServerId,
    /// What each newcomer is to sign.
    requests: BTreeMap<PilotId, BadgeRequest>,
    ranked: BTreeMap<PilotId, (Badge, Machine)>,
    /// Those who have begun the race, and have yet to finish it.
    racing: BTreeSet<PilotId>,
    errands: Vec<Errand>,
    pub(crate) board: Arc<Board>,
}

impl Ranker {
    pub(crate) fn new(server: ServerId, board: Arc<Board>, world: &World) -> Self {
        Self {
            server,
            requests: BTreeMap::new(),
            ranked: BTreeMap::new(),
            racing: BTreeSet::new(),
            errands: vec![Errand::new_course(world)],
            board,
        }
    }

    /// Everyone joins again.
    pub(crate) fn change_map(&mut self, world: &World) {
        self.requests.clear();
        self.ranked.clear();
        self.racing.clear();
        self.errands.push(Errand::new_course(world));
    }

    pub(crate) fn poll_job(&mut self) -> Option<RankJob> {
        (!self.errands.is_empty()).then(|| RankJob(std::mem::take(&mut self.errands)))
    }

    pub(crate) fn take_badge(&mut self, id: PilotId, answer: &SignedBadge, to: &mut Listeners) {
        let badge = self.requests.remove(&id).and_then(|it| it.check(answer));
        if let (Some(badge), Some(peer)) = (badge, to.peers.of_pilot(id)) {
            self.ranked.insert(id, (badge, peer.guest.machine));
            if !peer.guest.had_a_seat() {
                let text = "This server keeps rankings. Say /rank to see them.";
                to.notify(Audience::Pilot(id), text);
            }
        }
    }

    /// `is_fair` tells whether a duel between two machines may be rated.
    pub(crate) fn follow(
        &mut self,
        event: &Event,
        listeners: &mut Listeners,
        world: &World,
        is_fair: impl FnMut([Machine; 2]) -> bool,
    ) {
        let roster = &listeners.roster;
        match *event {
            Event::Joined(id) => {
                if let Some(peer) = listeners.peers.of_pilot(id)
                    && (peer.guest.dialect).uses(Extensions::BADGE | Extensions::SPEECH)
                {
                    let request = BadgeRequest::new(self.server);
                    self.requests.insert(id, request);
                    peer.tell(&StreamPacket::BadgeRequest(request));
                }
            }
            Event::Left(id) => {
                self.requests.remove(&id);
                self.ranked.remove(&id);
                self.racing.remove(&id);
            }
            Event::Killed { victim, ref cause } if roster.is_pilot(victim) => {
                self.note_death(victim, cause, roster, world, is_fair);
            }
            Event::RaceStarted(id) => _ = self.racing.insert(id),
            Event::LapCompleted { pilot, ticks, .. } => {
                let millis = (1000.0 * ticks as f32 / world.rules().ticks_per_second()).round();
                let lap = (self.pilot(pilot, roster)).map(|it| Errand::Lap(it, millis as u32));
                self.errands.extend(lap);
            }
            Event::Finished { pilot, .. } => {
                self.racing.remove(&pilot);
                let has_paused = |id| {
                    world
                        .standing(id)
                        .is_none_or(|it| it.status == Status::Paused)
                };
                let behind = self.racing.iter().copied().filter(|&id| !has_paused(id));
                self.note_duels(pilot, Vec::from_iter(behind), roster, is_fair);
            }
            Event::RoundEnded { .. } => self.racing.clear(),
            Event::RulesChanged => self.errands.push(Errand::new_course(world)),
            _ => {}
        }
    }

    fn note_death(
        &mut self,
        victim: PilotId,
        cause: &Cause,
        roster: &Roster,
        world: &World,
        is_fair: impl FnMut([Machine; 2]) -> bool,
    ) {
        self.note(Deed::Death, victim, roster);
        let is_foe =
            |&it: &PilotId| world.team(it).is_none() || world.team(it) != world.team(victim);
        if let Some(killer) = results::killer_of(victim, cause).filter(is_foe) {
            self.note(Deed::Kill, killer, roster);
            if world.map().mode() != Mode::Race {
                self.note_duels(killer, vec![victim], roster, is_fair);
            }
        }
    }

    fn note_duels(
        &mut self,
        winner: PilotId,
        losers: Vec<PilotId>,
        roster: &Roster,
        mut is_fair: impl FnMut([Machine; 2]) -> bool,
    ) {
        let side = |id| Some((self.pilot(id, roster)?, self.ranked.get(&id)?.1));
        let duels = losers.into_iter().filter_map(|loser| {
            let ((winner, here), (loser, there)) = (side(winner)?, side(loser)?);
            let counts = winner.badge != loser.badge && is_fair([here, there]);
            counts.then_some(Errand::Deed(Deed::Duel { winner, loser }))
        });
        let duels = Vec::from_iter(duels);
        self.errands.extend(duels);
    }

    pub(crate) fn note_results(&mut self, results: &Results, roster: &Roster) {
        if results.tallies.len() > 1 {
            for winner in roster.people().filter(|it| results.is_won_by(it)) {
                self.note(Deed::Win, winner.id, roster);
            }
        }
    }

    fn note(&mut self, deed: fn(Pilot) -> Deed, id: PilotId, roster: &Roster) {
        let deed = self.pilot(id, roster).map(deed);
        self.errands.extend(deed.map(Errand::Deed));
    }

    fn pilot(&self, id: PilotId, roster: &Roster) -> Option<Pilot> {
        Some(Pilot {
            badge: self.ranked.get(&id)?.0,
            nick: roster.nick(id).to_owned(),
        })
    }

    /// A pilot in the game is known by their badge, so that a name leads to nobody else's record.
    fn whose(&self, asker: PilotId, name: &str, roster: &Roster) -> Whose {
        let present = match name {
            "" => roster.get(asker),
            _ if name.starts_with('#') => None,
            _ => talk::called(name, &Vec::from_iter(roster.pilots())),
        };
        match present.map(|it| (self.pilot(it.id, roster), it)) {
            Some((Some(pilot), _)) => Whose::Ranked(pilot),
            Some((None, player)) => Whose::Unranked(player.nick.clone()),
            None => Whose::Named(name.to_owned()),
        }
    }

    /// `/rank`.
    pub(crate) fn show(&mut self, asker: PilotId, name: &str, roster: &Roster) {
        let whose = self.whose(asker, name, roster);
        self.errands.push(Errand::Show(asker, whose));
        (self.errands).extend(name.is_empty().then_some(Errand::ShowBoard(asker)));
    }

    /// `/unrank`.
    pub(crate) fn remove(&mut self, operator: PilotId, name: &str, roster: &Roster) {
        let (by, whose) = (
            roster.nick(operator).to_owned(),
            self.whose(operator, name, roster),
        );
        self.errands.push(Errand::Remove {
            operator,
            by,
            whose,
        });
    }
}
