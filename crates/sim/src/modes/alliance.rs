//! Teams that pilots make for themselves.

use xpilot_formats::map::Mode;
use xpilot_pilot::PilotId;

use crate::pilot::Seat;
use crate::{AllianceNews, Diplomacy, Event, World};

/// Their numbers are single digits.
const MOST_ALLIANCES: u8 = 10;

impl World {
    /// Whether [`Command::Ally`](crate::Command::Ally) does anything in this game.
    pub fn allows_alliances(&self) -> bool {
        self.arena.rules.allow_alliances && self.arena.map().mode() != Mode::Teams
    }

    /// The pilots whose invitations to `pilot` are open.
    pub fn invitations_to(&self, pilot: PilotId) -> impl Iterator<Item = PilotId> {
        self.pilots
            .iter()
            .filter(move |other| other.invited == Some(pilot))
            .map(|other| other.id)
    }

    pub(crate) fn negotiate(&mut self, seat: Seat, request: Diplomacy) {
        if !self.allows_alliances() {
            return;
        }
        let id = self.pilots[seat].id;
        match request {
            Diplomacy::Invite(guest)
                if self
                    .pilots
                    .by_id(guest)
                    .is_some_and(|guest| guest.invited == Some(id)) =>
            {
                self.accept(seat, guest)
            }
            Diplomacy::Invite(guest) => {
                if self.pilots.by_id(guest).is_some_and(|guest| {
                    !guest.is_tank() && !self.are_friends(&self.pilots[seat], guest)
                }) {
                    self.negotiate(seat, Diplomacy::Cancel);
                    self.pilots[seat].invited = Some(guest);
                    self.announce(AllianceNews::Invited { host: id, guest });
                }
            }
            Diplomacy::Cancel => {
                if let Some(guest) = self.pilots[seat].invited.take() {
                    self.announce(AllianceNews::Cancelled { host: id, guest });
                }
            }
            Diplomacy::Accept(host) => self.accept(seat, host),
            Diplomacy::Refuse(host) => {
                if self.take_invitation(host, id).is_some() {
                    self.announce(AllianceNews::Refused { host, guest: id });
                }
            }
            Diplomacy::Leave => self.leave_alliance(seat),
        }
    }

    /// Closes an open invitation, and gives its host's seat.
    fn take_invitation(&mut self, host: PilotId, guest: PilotId) -> Option<Seat> {
        let seat = self.pilots.find(host)?;
        self.pilots[seat]
            .invited
            .take_if(|&mut invited| invited == guest)
            .map(|_| seat)
    }

    /// Founds an alliance, joins one, or merges two.
    fn accept(&mut self, seat: Seat, host: PilotId) {
        let guest = self.pilots[seat].id;
        let Some(host_seat) = self.take_invitation(host, guest) else {
            return;
        };
        let old = [self.pilots[host_seat].alliance, self.pilots[seat].alliance];
        let unused = || {
            (0..MOST_ALLIANCES).find(|&number| {
                self.pilots
                    .iter()
                    .all(|pilot| pilot.alliance != Some(number))
            })
        };
        let Some(alliance) = old[0].or(old[1]).or_else(unused) else {
            return self.announce(AllianceNews::TooMany { host, guest });
        };
        for pilot in self.pilots.iter_mut() {
            if [host, guest].contains(&pilot.master())
                || (pilot.alliance.is_some() && old.contains(&pilot.alliance))
            {
                pilot.alliance = Some(alliance);
            }
        }
        self.announce(AllianceNews::Allied {
            host,
            guest,
            alliance,
        });
    }

    /// An alliance of one is dissolved.
    pub(crate) fn leave_alliance(&mut self, seat: Seat) {
        let pilot = &self.pilots[seat];
        let (id, Some(alliance), false) = (pilot.id, pilot.alliance, pilot.is_tank()) else {
            return;
        };
        let others: Vec<PilotId> = self
            .pilots
            .iter()
            .filter(|other| other.alliance == Some(alliance) && other.id != id && !other.is_tank())
            .map(|other| other.id)
            .collect();
        for other in self.pilots.iter_mut().filter(|other| {
            other.alliance == Some(alliance) && (other.master() == id || others.len() < 2)
        }) {
            other.alliance = None;
        }
        self.announce(AllianceNews::Left {
            pilot: id,
            alliance,
        });
        if let [last] = others[..] {
            self.announce(AllianceNews::Dissolved { last, alliance });
        }
    }

    fn announce(&mut self, news: AllianceNews) {
        self.events.push(Event::Alliance(news));
    }
}
