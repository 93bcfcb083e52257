//! Keeping clients' score lists true.

use xpilot_formats::map::Team;
use xpilot_pilot::{PilotId, Player, Standing, Status};
use xpilot_wire::{AllianceMark, StreamPacket};

use super::Core;
use crate::chat::Audience;

impl Core {
    /// Brings the roster's standings up to date, and tells of each change.
    pub(super) fn report_scores(&mut self) {
        // A pause costs a little every tick, which is not worth a packet each time.
        let on_the_second =
            self.clock.step.is_last() && self.world.tick().is_multiple_of(self.setup.fps.into());
        let (mut rescored, mut changes, mut alliances_changed) = (Vec::new(), Vec::new(), false);
        for player in self.roster.players_mut() {
            let Some(mut now) = self.world.standing(player.id) else {
                continue;
            };
            let told = player.standing;
            if [told.status, now.status] == [Status::Paused; 2] && !on_the_second {
                now.score = told.score;
            }
            player.standing = now;
            let row = |of: Standing| (of.score, of.lives, of.status, of.alliance);
            rescored.extend((row(told) != row(now)).then_some(player.id));
            alliances_changed |= told.alliance != now.alliance;
            changes.extend(base(player).filter(|_| told.base != now.base));
            if (told.lap, told.checkpoint) != (now.lap, now.checkpoint) {
                changes.push(timing(player));
            }
        }
        if on_the_second || !rescored.is_empty() {
            for (team, told) in Team::all().zip(&mut self.team_scores) {
                let score = self.world.team_score(team);
                if std::mem::replace(told, score) != score {
                    changes.push(StreamPacket::TeamScore(team, score));
                }
            }
        }
        // Whoever joins or leaves an alliance sees all of its members anew.
        let is_due = |player: &&Player| {
            rescored.contains(&player.id) || alliances_changed && player.standing.alliance.is_some()
        };
        let due: Vec<_> = self
            .roster
            .players()
            .filter(is_due)
            .map(|player| player.id)
            .collect();
        due.into_iter()
            .for_each(|pilot| self.tell_score(Audience::Everyone, pilot));
        changes
            .iter()
            .for_each(|packet| self.tell(Audience::Everyone, packet));
    }

    /// Tells all that a client knows of a player.
    pub(super) fn tell_particulars(&mut self, audience: Audience, pilot: PilotId) {
        let Some(player) = self.roster.get(pilot) else {
            return;
        };
        let rest = [
            base(player),
            (player.standing.lap > 0).then(|| timing(player)),
        ];
        self.tell(audience, &StreamPacket::Player(player.clone()));
        self.tell_score(audience, pilot);
        rest.iter()
            .flatten()
            .for_each(|packet| self.tell(audience, packet));
    }

    pub(super) fn tell_team_score(&mut self, audience: Audience, team: Team) {
        self.tell(
            audience,
            &StreamPacket::TeamScore(team, self.world.team_score(team)),
        );
    }

    pub(super) fn tell_score(&mut self, audience: Audience, pilot: PilotId) {
        let standing_of = |pilot| {
            self.roster
                .get(pilot)
                .map(|player| player.standing)
                .unwrap_or_default()
        };
        let Standing {
            score,
            lives,
            status,
            alliance,
            ..
        } = standing_of(pilot);
        for peer in self
            .peers
            .values_mut()
            .filter(|peer| peer.is_among(audience))
        {
            let readers = peer.pilot().and_then(|reader| standing_of(reader).alliance);
            let alliance = match alliance {
                Some(number) if self.world.rules().announce_alliances => {
                    AllianceMark::Announced(number)
                }
                Some(_) if alliance == readers => AllianceMark::Yours,
                _ => AllianceMark::Blank,
            };
            peer.tell(&StreamPacket::Score {
                pilot,
                score,
                lives,
                status,
                alliance,
            });
        }
    }
}

fn base(player: &Player) -> Option<StreamPacket> {
    Some(StreamPacket::Base(player.id, player.standing.base?))
}

fn timing(player: &Player) -> StreamPacket {
    StreamPacket::Timing {
        pilot: player.id,
        lap: player.standing.lap,
        checkpoint: player.standing.checkpoint,
    }
}
