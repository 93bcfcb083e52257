//! Everyone who has a ship, as clients have been told of them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_pilot::{PilotId, Player};
use xpilot_wire::{StreamPacket, names};

/// What everyone is shown in place of a person's login and the name of their machine.
const HIDDEN: (&str, &str) = ("pilot", "hidden");

/// A pilot's repaired names, and the team that the server has given them.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub(crate) nick: String,
    pub(crate) user: String,
    pub(crate) host: String,
    pub(crate) team: Option<Team>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Person,
    Robot,
    Tank,
}

#[derive(Debug)]
struct Member {
    player: Player,
    role: Role,
    /// The nick before the last change, which news may still name.
    former_nick: String,
    /// Whether the world has taken the pilot in. Until then no client has heard of them.
    arrived: bool,
}

/// The original servers give no higher id, so ours are used again before they pass it.
const CLASSIC_IDS: u16 = 256;
/// How many others must leave before a pilot's id is given out again.
const RESTING_IDS: usize = 16;

/// A pilot who leaves stays on it until the world has reported that.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    members: BTreeMap<PilotId, Member>,
    pub(crate) team_scores: [f32; Team::COUNT],
    highest_id: u16,
    /// Longest free first.
    free_ids: VecDeque<PilotId>,
}

impl Roster {
    /// Frames overtake the reliable stream, so a client would show a ship whose id had just changed
    /// hands under the name of the pilot who left.
    fn unused_id(&mut self) -> PilotId {
        if self.highest_id >= CLASSIC_IDS
            && self.free_ids.len() > RESTING_IDS
            && let Some(id) = self.free_ids.pop_front()
        {
            return id;
        }
        self.highest_id += 1;
        PilotId(self.highest_id)
    }

    pub(crate) fn enrol(&mut self, identity: Identity, role: Role, ship: Arc<Ship>) -> PilotId {
        let id = self.unused_id();
        let mut player = Player::new(id, identity.nick, identity.team, ship);
        (player.user, player.host) = match role {
            Role::Person => (HIDDEN.0.to_owned(), HIDDEN.1.to_owned()),
            Role::Robot | Role::Tank => (identity.user, identity.host),
        };
        self.add(player, role, false);
        id
    }

    /// The world chooses a tank's id.
    pub(crate) fn add_tank(&mut self, player: Player) {
        self.add(player, Role::Tank, true);
    }

    fn add(&mut self, player: Player, role: Role, arrived: bool) {
        let member = Member {
            player,
            role,
            former_nick: String::new(),
            arrived,
        };
        self.members.insert(member.player.id, member);
    }

    pub(crate) fn arrive(&mut self, id: PilotId) -> Option<&mut Player> {
        let member = self.members.get_mut(&id)?;
        member.arrived = true;
        Some(&mut member.player)
    }

    pub(crate) fn remove(&mut self, id: PilotId) {
        let pilot = self.members.remove(&id).filter(|it| it.role != Role::Tank);
        self.free_ids.extend(pilot.map(|_| id));
    }

    pub(crate) fn clear(&mut self) {
        self.team_scores = [0.0; Team::COUNT];
        while let Some(&id) = self.members.keys().next() {
            self.remove(id);
        }
    }

    pub(crate) fn set_team(&mut self, id: PilotId, team: Option<Team>) {
        (self.members.entry(id)).and_modify(|member| member.player.team = team);
    }

    pub(crate) fn set_ship(&mut self, id: PilotId, ship: Arc<Ship>) {
        (self.members.entry(id)).and_modify(|member| member.player.ship = ship);
    }

    pub(crate) fn rename(&mut self, id: PilotId, nick: String) {
        (self.members.entry(id))
            .and_modify(|it| it.former_nick = std::mem::replace(&mut it.player.nick, nick));
    }

    /// The packet with each nick in ASCII, for old clients. `None` if it needs no change.
    pub(crate) fn in_plain(&self, packet: &StreamPacket) -> Option<StreamPacket> {
        let is_wide = match packet {
            StreamPacket::Message(text)
            | StreamPacket::Award { label: text, .. }
            | StreamPacket::Player(Player { nick: text, .. }) => !text.is_ascii(),
            _ => false,
        };
        let mut plain = is_wide.then(|| packet.clone())?;
        match &mut plain {
            StreamPacket::Message(text)
            | StreamPacket::Award { label: text, .. }
            | StreamPacket::Player(Player { nick: text, .. }) => self.respell(text),
            _ => {}
        }
        Some(plain)
    }

    fn respell(&self, text: &mut String) {
        let pilots = self.members.values().filter(|it| it.role != Role::Tank);
        let nicks = pilots.flat_map(|it| [&it.player.nick, &it.former_nick]);
        let mut nicks = Vec::from_iter(nicks.filter(|it| !it.is_ascii() && text.contains(*it)));
        // One nick may be a part of another.
        nicks.sort_by_key(|nick| std::cmp::Reverse(nick.len()));
        for nick in nicks {
            *text = text.replace(nick, &names::plain(nick));
        }
    }

    pub(crate) fn get(&self, id: PilotId) -> Option<&Player> {
        self.members.get(&id).map(|member| &member.player)
    }

    pub(crate) fn nick(&self, id: PilotId) -> &str {
        self.get(id).map_or("someone", |player| &player.nick)
    }

    pub(crate) fn is_pilot(&self, id: PilotId) -> bool {
        (self.members.get(&id)).is_some_and(|member| member.role != Role::Tank)
    }

    pub(crate) fn is_person(&self, id: PilotId) -> bool {
        (self.members.get(&id)).is_some_and(|member| member.role == Role::Person)
    }

    /// All who have arrived, by id.
    pub(crate) fn players(&self) -> impl Iterator<Item = &Player> {
        self.arrived(|_| true)
    }

    /// The same, less the tanks.
    pub(crate) fn pilots(&self) -> impl Iterator<Item = &Player> {
        self.arrived(|role| role != Role::Tank)
    }

    pub(crate) fn people(&self) -> impl Iterator<Item = &Player> {
        self.arrived(|role| role == Role::Person)
    }

    fn arrived(&self, wanted: fn(Role) -> bool) -> impl Iterator<Item = &Player> {
        let all = self.members.values().filter(|it| it.arrived);
        all.filter_map(move |it| wanted(it.role).then_some(&it.player))
    }

    pub(crate) fn players_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        (self.members.values_mut()).filter_map(|it| it.arrived.then_some(&mut it.player))
    }
}

#[cfg(test)]
impl Roster {
    pub(crate) fn enrol_nick(&mut self, nick: &str) -> PilotId {
        let identity = Identity {
            nick: nick.into(),
            user: String::new(),
            host: String::new(),
            team: None,
        };
        self.enrol(identity, Role::Person, Arc::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_rest_and_stay_within_the_classic_range() {
        let mut roster = Roster::default();
        let stayer = roster.enrol_nick("Stayer");
        let mut visit = |_| {
            let id = roster.enrol_nick("Visitor");
            roster.remove(id);
            id
        };
        let ids: Vec<_> = (0..1000).map(&mut visit).collect();
        assert!(ids.iter().all(|&id| id != stayer && id.0 <= CLASSIC_IDS));
        assert!(
            ids.windows(RESTING_IDS)
                .all(|run| !run[1..].contains(&run[0]))
        );
    }
}
