//! Keeping clients' score lists true.

use xpilot_formats::map::Team;
use xpilot_pilot::{PilotId, Player, Standing, Status};
use xpilot_sim::World;
use xpilot_wire::{AllianceMark, StreamPacket};

use crate::listeners::Listeners;
use crate::message::Audience;

/// Brings the roster's standings up to date, and tells of each change. A pause costs a little in
/// every tick, which is worth a packet only `on_the_second`.
pub(crate) fn update(listeners: &mut Listeners, world: &World, on_the_second: bool) {
    let roster = &mut listeners.roster;
    let (mut rescored, mut changes, mut alliances_changed) = (Vec::new(), Vec::new(), false);
    for player in roster.players_mut() {
        let Some(mut now) = world.standing(player.id) else {
            continue;
        };
        let told = player.standing;
        if [told.status, now.status] == [Status::Paused; 2] && !on_the_second {
            now.score = told.score;
        }
        if now == told {
            continue;
        }
        player.standing = now;
        let row = |of: Standing| (of.score, of.lives, of.status, of.alliance);
        rescored.extend((row(told) != row(now)).then_some(player.id));
        alliances_changed |= told.alliance != now.alliance;
        if let (Some(base), None) = (told.base, now.base) {
            // It goes first, since another may have taken the base already.
            changes.insert(0, StreamPacket::Base(PilotId::NOBODY, base));
        }
        changes.extend(base(player).filter(|_| told.base != now.base));
        if (told.lap, told.checkpoint) != (now.lap, now.checkpoint) {
            changes.push(timing(player));
        }
    }
    if on_the_second || !rescored.is_empty() {
        for (team, told) in Team::all().zip(&mut roster.team_scores) {
            let score = world.team_score(team);
            if std::mem::replace(told, score) != score {
                changes.push(StreamPacket::TeamScore(team, score));
            }
        }
    }
    // Whoever joins or leaves an alliance sees all of its members anew.
    if alliances_changed {
        let is_due = |it: &&Player| rescored.contains(&it.id) || it.standing.alliance.is_some();
        rescored = roster.players().filter(is_due).map(|it| it.id).collect();
    }
    for pilot in rescored {
        tell_score(listeners, world, Audience::Everyone, pilot);
    }
    for packet in &changes {
        listeners.tell(Audience::Everyone, packet);
    }
}

/// Tells all that a client knows of a player.
pub(crate) fn tell_player(listeners: &mut Listeners, world: &World, to: Audience, id: PilotId) {
    let Some(player) = listeners.roster.get(id).cloned() else {
        return;
    };
    let rest = whereabouts(&player);
    listeners.tell(to, &StreamPacket::Player(player));
    tell_score(listeners, world, to, id);
    rest.for_each(|packet| listeners.tell(to, &packet));
}

pub(crate) fn tell_team_score(listeners: &mut Listeners, world: &World, to: Audience, team: Team) {
    listeners.tell(to, &StreamPacket::TeamScore(team, world.team_score(team)));
}

pub(crate) fn tell_score(listeners: &mut Listeners, world: &World, to: Audience, pilot: PilotId) {
    let Listeners { peers, roster, .. } = listeners;
    let standing_of = |pilot| roster.get(pilot).map(|it| it.standing).unwrap_or_default();
    let standing = standing_of(pilot);
    let public = public_score(pilot, standing, world);
    let is_secret = standing.alliance.is_some() && !world.rules().announce_alliances;
    let is_ally = |reader| standing_of(reader).alliance == standing.alliance;
    for peer in peers.iter_mut().filter(|peer| peer.is_among(to)) {
        match is_secret && peer.pilot().is_some_and(is_ally) {
            true => peer.tell(&score(pilot, standing, AllianceMark::Yours)),
            false => peer.tell(&public),
        }
    }
    listeners.tell_spectators(to, &public);
}

/// As those see it who are not in the pilot's alliance.
pub(crate) fn public_score(pilot: PilotId, standing: Standing, world: &World) -> StreamPacket {
    let announced = standing
        .alliance
        .filter(|_| world.rules().announce_alliances);
    score(
        pilot,
        standing,
        announced.map_or(AllianceMark::Blank, AllianceMark::Announced),
    )
}

fn score(pilot: PilotId, standing: Standing, alliance: AllianceMark) -> StreamPacket {
    StreamPacket::Score {
        pilot,
        score: standing.score,
        lives: standing.lives,
        status: standing.status,
        alliance,
    }
}

/// A player's base, and their place in a race.
pub(crate) fn whereabouts(player: &Player) -> impl Iterator<Item = StreamPacket> + use<> {
    let lap = (player.standing.lap > 0).then(|| timing(player));
    base(player).into_iter().chain(lap)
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
