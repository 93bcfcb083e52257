//! Giving a host the robots that they ask for, or the reason why they cannot have them.

use xpilot_formats::map::{Mode, Team};
use xpilot_formats::options::{Layers, Rules};
use xpilot_formats::{Diagnostic, Map};

/// Most team maps have no base for `robotTeam`. There the robots that the host has asked for may
/// join the people's teams, unless the host has also said which team they are to keep to.
pub(super) fn make_room(layers: &Layers, map: &Map, rules: &mut Rules) -> Option<Diagnostic> {
    let (own, usual) = (layers.rules(), Rules::default());
    let asks = |name, count: fn(&Rules) -> i32| {
        let is_hosts = layers.has_flag(name) || count(&own) != count(&usual);
        (is_hosts && count(rules) == count(&own)).then(|| count(rules))
    };
    let most = asks("maxRobots", |rules| rules.max_robots);
    let asked = most.max(asks("minRobots", |rules| rules.min_robots))?;
    // With -1 the robots take whatever bases there are.
    let wanted = usize::try_from(asked).unwrap_or(1);

    let team = rules.robot_team;
    let (all, bases) = (map.bases().len(), map.bases().iter());
    let theirs = bases.filter(|base| base.team == Team::new(team)).count();
    let mut is_restricted = map.mode() == Mode::Teams && rules.restrict_robots;
    let insists = layers.has_flag("restrictRobots") || layers.has_flag("robotTeam");
    let (name, mut remark) = (map.name(), None);
    if is_restricted && theirs == 0 && wanted > 0 && !insists {
        (rules.restrict_robots, is_restricted) = (false, false);
        let message = format!(
            "`{name}` has no base for robotTeam {team}, so the robots join the other teams"
        );
        remark = Some(Diagnostic::note("robots-in-teams", message));
    }
    let too_few = |room, why: String| {
        let message = format!("`{name}` has room for {room} robots, not {asked}, since {why}");
        Diagnostic::warning("too-few-bases", message)
    };
    if is_restricted && wanted > theirs {
        let why = format!("they keep to the bases of robotTeam {team}");
        Some(too_few(theirs, why).with_help("`+restrictRobots` lets them join any team"))
    } else if wanted > all {
        Some(too_few(all, "each needs a base".to_owned()))
    } else {
        remark
    }
}
