//! Who is told what about alliances.

use xpilot_pilot::PilotId;
use xpilot_sim::AllianceNews;

use super::reporter::Reporter;
use crate::message::{Audience, headline};

impl Reporter<'_> {
    pub(super) fn alliance(&self, news: AllianceNews) -> Vec<(Audience, String)> {
        // Each of the two hears the other's nick in place of the `@`.
        let to_both = |host, guest, hosts: &str, guests: &str| {
            let lines = [(host, hosts, guest), (guest, guests, host)].map(|(to, text, other)| {
                let text = text.replace('@', self.nick(other));
                (Audience::Pilot(to), headline(&text))
            });
            lines.into()
        };
        let name = |alliance| match self.rules.announce_alliances {
            true => format!("alliance {alliance}"),
            false => "your alliance".to_owned(),
        };
        match news {
            AllianceNews::Invited { host, guest } => {
                let guests = "@ invites you to be allies: say /ally accept or /ally refuse";
                to_both(host, guest, "You have invited @ to be your ally", guests)
            }
            AllianceNews::Cancelled { host, guest } => {
                let hosts = "You have taken back your invitation to @";
                to_both(host, guest, hosts, "@ has taken back the invitation")
            }
            AllianceNews::Refused { host, guest } => {
                let hosts = "@ has refused your invitation";
                to_both(host, guest, hosts, "You have refused @'s invitation")
            }
            AllianceNews::TooMany { host, guest } => {
                let text = "There is no room for another alliance";
                to_both(host, guest, text, text)
            }
            AllianceNews::Allied {
                host,
                guest,
                alliance,
            } => {
                let both = self.nicks(&[host, guest]);
                let text = format!("{both} are now together in {}", name(alliance));
                self.to_members(alliance, host, &text)
            }
            AllianceNews::Left { pilot, alliance } => {
                let text = format!("{} has left {}", self.nick(pilot), name(alliance));
                self.to_members(alliance, pilot, &text)
            }
            AllianceNews::Dissolved { last, alliance } => {
                let (nick, name) = (self.nick(last), name(alliance));
                let text = format!("Only {nick} remained, so {name} has ended");
                self.to_members(alliance, last, &text)
            }
            _ => Vec::new(),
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
