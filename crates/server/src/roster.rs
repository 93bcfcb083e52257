//! Everyone who has a ship, as clients have been told of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_pilot::{PilotId, Player};

/// A pilot's repaired names, and the team that the server has given them.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub(crate) nick: String,
    pub(crate) user: String,
    pub(crate) host: String,
    pub(crate) team: Option<Team>,
}

#[derive(Debug)]
struct Member {
    player: Player,
    /// Whether the world has taken the pilot in. Until then no client has heard of them.
    arrived: bool,
}

/// A pilot who leaves stays on it until the world has reported that, which keeps their id from being
/// given out again within the tick.
#[derive(Debug, Default)]
pub(crate) struct Roster(BTreeMap<PilotId, Member>);

impl Roster {
    /// Gives the lowest free id.
    pub(crate) fn enrol(&mut self, identity: Identity, ship: Arc<Ship>) -> PilotId {
        let taken = self
            .0
            .keys()
            .zip(1..)
            .take_while(|&(id, number)| id.0 == number)
            .count();
        let id = PilotId(taken as u16 + 1);
        let mut player = Player::new(id, identity.nick, identity.team, ship);
        (player.user, player.host) = (identity.user, identity.host);
        self.0.insert(
            id,
            Member {
                player,
                arrived: false,
            },
        );
        id
    }

    pub(crate) fn arrive(&mut self, id: PilotId) -> Option<&mut Player> {
        let member = self.0.get_mut(&id)?;
        member.arrived = true;
        Some(&mut member.player)
    }

    pub(crate) fn remove(&mut self, id: PilotId) {
        self.0.remove(&id);
    }

    pub(crate) fn get(&self, id: PilotId) -> Option<&Player> {
        self.0.get(&id).map(|member| &member.player)
    }

    pub(crate) fn nick(&self, id: PilotId) -> &str {
        self.get(id).map_or("someone", |player| &player.nick)
    }

    /// Those who have arrived, by id.
    pub(crate) fn players(&self) -> impl Iterator<Item = &Player> + Clone {
        self.0
            .values()
            .filter(|member| member.arrived)
            .map(|member| &member.player)
    }

    pub(crate) fn players_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.0
            .values_mut()
            .filter(|member| member.arrived)
            .map(|member| &mut member.player)
    }
}
