//! Changing an option during a game.

use xpilot_formats::options::{Effect, Spec, Value};
use xpilot_formats::printable;
use xpilot_pilot::PilotId;
use xpilot_sim::Command;
use xpilot_wire::contact::Refusal;

use crate::admission::Door;
use crate::deny::{self, Denied};
use crate::game::HostedGame;
use crate::listeners::{Listeners, log_deed};
use crate::operators::{self, OWNER};
use crate::seating::Opponents;

/// With no `setter` it is the owner's order. The error has a status for the owner, and a sentence
/// for an operator.
pub(crate) fn set(
    (spec, value): (&'static Spec, &str),
    setter: Option<PilotId>,
    game: &mut HostedGame,
    listeners: &mut Listeners,
    denied: &mut Denied,
    door: &mut Door,
) -> Result<(), (Refusal, String)> {
    let (name, effect) = (spec.name(), spec.effect());
    if let Some(why) = spec.why_no_effect() {
        let why = format!("{name} has no effect: {why}.");
        return Err((Refusal::FIXED_OPTION, why));
    }
    if !spec.acts_under(game.world.rules()) {
        let why = format!("{name} has no effect on this kind of map.");
        return Err((Refusal::FIXED_OPTION, why));
    }
    if !spec.is_tunable() || effect == Some(Effect::Loading) {
        let why = format!("{name} cannot change during a game.");
        return Err((Refusal::FIXED_OPTION, why));
    }
    let invalid = |why: String| (Refusal::INVALID, why + ".");
    let setting = spec.parse(value).map_err(|error| invalid(error.message))?;
    if effect == Some(Effect::DeniedHosts) {
        let ranges = deny::ranges(value).map_err(|error| invalid(error.to_string()))?;
        if let Some(peer) = setter.and_then(|it| listeners.peers.of_pilot(it)) {
            deny::spare(peer.guest.machine.ip, &ranges).map_err(|why| (Refusal::INVALID, why))?;
        }
        denied.hosts = ranges;
    }
    if let (Some(Effect::MostRobots), Some(opponents), &Value::Int(count)) =
        (effect, &mut game.opponents, setting.value())
    {
        let all_bases = game.setup.map.bases().len().saturating_sub(1);
        *opponents = Opponents::Exactly(count.try_into().unwrap_or(all_bases));
    }
    let by = setter.map_or(OWNER, |it| listeners.roster.nick(it));
    if spec.is_listed() {
        let value = printable(&setting.value().to_string());
        let deed = format!("Option {name} set to {value} by {by}.");
        // The host's own options stay out of a recording.
        let recorder = listeners.recording.recorder.take_if(|_| !spec.is_rule());
        listeners.proclaim(&deed);
        listeners.recording.recorder = listeners.recording.recorder.take().or(recorder);
    } else {
        log_deed(&format!("{name} set by {by}."));
    }
    let asks_for_robots = matches!(effect, Some(Effect::MostRobots | Effect::FewestRobots))
        && *setting.value() != Value::Int(0);
    if let Some(operator) = setter.filter(|_| asks_for_robots && game.seating.bars_robots()) {
        let why = "No robot can join, since robotTeam has no base on this map. \
            /set restrictRobots no lets them join any team.";
        listeners.reply(operator, why);
    }
    if spec.is_rule() {
        game.commands.push(Command::Set(setting));
    } else {
        let old_password = game.host.password.clone();
        game.host.apply(&setting);
        if game.host.password != old_password {
            operators::depose(setter, listeners, door);
        }
        game.follow_options();
    }
    Ok(())
}
