//! Telling clients of the world's events.

use xpilot_formats::map::Team;
use xpilot_formats::printable;
use xpilot_pilot::{PilotId, Player, Status};
use xpilot_sim::{Command, Event, Rejection, World};
use xpilot_wire::{StreamPacket, names};

use crate::listeners::Listeners;
use crate::message;
use crate::message::Audience::{self, Everyone};
use crate::news::{self, Reporter};
use crate::robots::Robots;
use crate::roster::Identity;
use crate::scores::{tell_player, tell_team_score};

const ONLY_BLOCKS: &str = "This is a polygon map, and your client is shown it in blocks. \
    The real walls are not quite where you see them.";

pub(crate) fn report(event: &Event, listeners: &mut Listeners, world: &World, robots: &Robots) {
    let (roster, map, rules) = (&listeners.roster, world.map(), world.rules());
    for (audience, text) in (Reporter { roster, map, rules }).lines(event) {
        listeners.say(audience, text);
    }
    match *event {
        Event::Joined(id) => introduce(id, listeners, world, robots),
        Event::TankReleased { tank, by } => introduce_tank(tank, by, listeners, world),
        Event::Left(id) => {
            listeners.tell(Everyone, &StreamPacket::Leave(id));
            listeners.roster.remove(id);
        }
        Event::Scored {
            pilot,
            points,
            cell,
            reason,
        } => {
            let label = news::label(reason, &listeners.roster);
            (listeners.recording).note(|recorder| recorder.award(pilot, points, cell, &label));
            let award = StreamPacket::Award {
                points,
                cell,
                label,
            };
            listeners.tell(Audience::Pilot(pilot), &award);
        }
        Event::ChangedTeam(id) => report_new_team(id, listeners, world),
        Event::RuleCorrected(ref error) => tracing::warn!("{error}"),
        _ => {}
    }
}

/// The server checks what it asks of the world, but another command of the same step can get in first.
pub(crate) fn report_rejection(
    command: &Command,
    why: &Rejection,
    to: &mut Listeners,
    world: &World,
) {
    match *command {
        Command::Ally(id, _) => to.reply(id, &format!("Nothing was done: {why}.")),
        Command::ChangeTeam(id, team) => {
            if let Some(peer) = to.peers.of_pilot(id) {
                peer.guest.identity.team = world.team(id);
            }
            to.reply(id, &format!("You cannot move to team {team}: {why}."));
        }
        Command::Set(_) => to.proclaim(&format!("The option was not set: {why}.")),
        // A client can cause these as often as it likes, so they stay out of the usual log.
        _ => tracing::debug!(%why, "the world has rejected a command"),
    }
}

fn report_new_team(id: PilotId, listeners: &mut Listeners, world: &World) {
    let Some(team) = world.team(id) else { return };
    listeners.roster.set_team(id, Some(team));
    tell_player(listeners, world, Everyone, id);
    tell_team_score(listeners, world, Everyone, team);
    let text = format!("{} has moved to team {team}.", listeners.roster.nick(id));
    listeners.say(Everyone, text);
}

fn introduce(id: PilotId, listeners: &mut Listeners, world: &World, robots: &Robots) {
    let Some(newcomer) = listeners.roster.arrive(id) else {
        return;
    };
    newcomer.standing = world.standing(id).unwrap_or_default();
    let newcomer = newcomer.clone();
    (listeners.recording).note(|recorder| recorder.name(id, &newcomer.nick));
    tell_player(listeners, world, Everyone, id);
    listeners.say(Everyone, news::arrival(&newcomer, world.map()));
    welcome(&newcomer, listeners, world, robots);
    if let Some(team) = newcomer.team {
        tell_team_score(listeners, world, Everyone, team);
    }
}

/// It may be gone again within the step, and is named all the same for the news of that.
fn introduce_tank(id: PilotId, master: PilotId, listeners: &mut Listeners, world: &World) {
    let nick = format!("{}'s tank", listeners.roster.nick(master));
    let team = listeners.roster.get(master).and_then(|master| master.team);
    let mut tank = Player::new(id, nick, team, world.shape(id).cloned().unwrap_or_default());
    tank.user = names::user(&world.rules().tank_real_name);
    tank.host = names::host(&world.rules().tank_host_name);
    tank.standing = world.standing(id).unwrap_or_default();
    tank.standing.status = Status::Tank;
    (listeners.recording).note(|recorder| recorder.name(id, &tank.nick));
    listeners.roster.add_tank(tank);
    tell_player(listeners, world, Everyone, id);
}

/// Tells a person who has just arrived how the game stands. Clients expect to be named first.
fn welcome(newcomer: &Player, listeners: &mut Listeners, world: &World, robots: &Robots) {
    let Some(peer) = listeners.peers.of_pilot(newcomer.id) else {
        return;
    };
    peer.welcome(newcomer.id);
    let mut notices = std::mem::take(&mut peer.guest.notices);
    // An old client looks once for the nick that it sent, and then follows the id.
    if peer.guest.is_old() && (peer.guest.sent_nick != newcomer.nick || !newcomer.nick.is_ascii()) {
        let mut as_sent = newcomer.clone();
        as_sent.nick.clone_from(&peer.guest.sent_nick);
        peer.tell(&StreamPacket::Player(as_sent));
        if peer.guest.sent_login() {
            notices.push(format!(
                "Your name is your login, so others know you as {}. To choose a name, say /name NAME.",
                newcomer.nick
            ));
        }
    }
    if world.map().polygons().is_some() && !peer.guest.dialect.has_polygons() {
        notices.push(ONLY_BLOCKS.to_owned());
    }
    let team = newcomer.team.map(Team::number);
    let (address, protocol) = (peer.guest.machine.ip, peer.guest.dialect.version());
    let Identity { user, host, .. } = &peer.guest.identity;
    tracing::info!(nick = newcomer.nick, %address, team, %protocol, user, host, "joined");

    let audience = Audience::Pilot(newcomer.id);
    let others = listeners.roster.players().filter(|it| it.id != newcomer.id);
    let (ids, teams): (Vec<_>, Vec<_>) = others.map(|player| (player.id, player.team)).unzip();
    for id in [newcomer.id].into_iter().chain(ids) {
        tell_player(listeners, world, audience, id);
    }
    for team in Team::all().filter(|&team| teams.contains(&Some(team))) {
        tell_team_score(listeners, world, audience, team);
    }
    for (robot, enemy) in robots.hunts() {
        let enemy = Some(enemy);
        listeners.tell(audience, &StreamPacket::War { robot, enemy });
    }
    listeners.say(audience, news::welcome(world.map()));
    if let Some(it) = world.tagged() {
        listeners.say(audience, news::who_is_it(listeners.roster.nick(it)));
    }
    let greeting = printable(&world.rules().greeting);
    if !greeting.trim().is_empty() {
        listeners.say(audience, message::signed(&greeting, "*Server greeting*"));
    }
    for text in notices {
        listeners.notify(audience, &text);
    }
}
