//! Who is told what about alliances.

use xpilot_pilot::PilotId;
use xpilot_sim::AllianceNews;

use super::{Reporter, headline};
use crate::chat::Audience;

impl Reporter<'_> {
    pub(super) fn alliance(&self, news: AllianceNews) -> Vec<(Audience, String)> {
        let to = |pilot, text: &str| (Audience::Pilot(pilot), headline(text));
        let nick = |pilot| self.nick(pilot);
        match news {
            AllianceNews::Invited { host, guest } => vec![
                to(
                    host,
                    &format!("You have invited {} to be your ally", nick(guest)),
                ),
                to(
                    guest,
                    &format!(
                        "{} invites you to be allies: say /ally accept or /ally refuse",
                        nick(host)
                    ),
                ),
            ],
            AllianceNews::Cancelled { host, guest } => vec![
                to(
                    host,
                    &format!("You have taken back your invitation to {}", nick(guest)),
                ),
                to(
                    guest,
                    &format!("{} has taken back the invitation", nick(host)),
                ),
            ],
            AllianceNews::Refused { host, guest } => vec![
                to(
                    host,
                    &format!("{} has refused your invitation", nick(guest)),
                ),
                to(
                    guest,
                    &format!("You have refused {}'s invitation", nick(host)),
                ),
            ],
            AllianceNews::TooMany { host, guest } => [host, guest]
                .map(|pilot| to(pilot, "There is no room for another alliance"))
                .into(),
            AllianceNews::Allied {
                host,
                guest,
                alliance,
            } => {
                let name = self.alliance_name(alliance);
                self.to_members(
                    alliance,
                    host,
                    &format!(
                        "{} and {} are now together in {name}",
                        nick(host),
                        nick(guest)
                    ),
                )
            }
            AllianceNews::Left { pilot, alliance } => {
                let name = self.alliance_name(alliance);
                self.to_members(alliance, pilot, &format!("{} has left {name}", nick(pilot)))
            }
            AllianceNews::Dissolved { last, alliance } => {
                let name = self.alliance_name(alliance);
                self.to_members(
                    alliance,
                    last,
                    &format!("Only {} remained, so {name} has ended", nick(last)),
                )
            }
            _ => Vec::new(),
        }
    }

    fn alliance_name(&self, alliance: u8) -> String {
        if self.rules.announce_alliances {
            format!("alliance {alliance}")
        } else {
            "your alliance".to_owned()
        }
    }

    /// `also` may no longer be one.
    fn to_members(&self, alliance: u8, also: PilotId, text: &str) -> Vec<(Audience, String)> {
        if self.rules.announce_alliances {
            return vec![(Audience::Everyone, headline(text))];
        }
        self.roster
            .pilots()
            .filter(|player| player.id == also || player.standing.alliance == Some(alliance))
            .map(|player| (Audience::Pilot(player.id), headline(text)))
            .collect()
    }
}
