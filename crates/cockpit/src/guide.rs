//! What the help says: how the map is won, and every key.

use xpilot_client::controls::{Action, Bindings};
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Mode};
use xpilot_scene::KeyHint;

/// The protocol tells little of the rules, so this goes by what is on the map.
pub(crate) fn goal(map: &Map, limited_lives: bool) -> &'static str {
    let has_ball = |cell| matches!(map.grid()[cell], Block::Treasure { has_ball: true, .. });
    let balls = map.treasures().iter().any(|site| has_ball(site.cell));
    match (map.mode(), limited_lives) {
        (Mode::Race, _) => "To win: fly the checkpoints in order, and finish your laps first",
        (Mode::Teams, _) if balls => "To win: tow an enemy's ball into your own treasure",
        (Mode::Teams, _) if !map.targets().is_empty() => {
            "To win: wreck the enemy's targets, and guard your own"
        }
        (Mode::Teams, true) => "To win: be the last team flying. Lives are limited",
        (Mode::Teams, false) => "To win: shoot down the other teams' ships",
        (Mode::FreeForAll, true) => "To win: be the last one flying. Lives are limited",
        (Mode::FreeForAll, false) => "To win: shoot down the others, and top the score list",
    }
}

/// By purpose. What has no key is left out, and so are the chat line's keys and the one that
/// no longer records.
pub(crate) fn help(bindings: &Bindings) -> Vec<(&'static str, Vec<KeyHint>)> {
    let hint = |action: Action| {
        let keys: Vec<_> = bindings
            .keys(action)
            .take(2)
            .map(|key| key.to_string())
            .collect();
        let listed = !matches!(
            action,
            Action::Macro(_) | Action::TalkCursor(_) | Action::Record
        );
        (listed && !keys.is_empty()).then(|| KeyHint::new(keys.join(", "), action.label()))
    };
    let groups = Action::groups()
        .map(|(heading, actions)| (heading, Vec::from_iter(actions.filter_map(hint))));
    groups.filter(|(_, hints)| !hints.is_empty()).collect()
}

/// Every action that has a key: the keys, and what they do.
pub fn key_list(bindings: &Bindings) -> Vec<(String, &'static str)> {
    let hints = help(bindings).into_iter().flat_map(|(_, hints)| hints);
    hints.map(|hint| (hint.keys, hint.does)).collect()
}

#[cfg(test)]
mod tests {
    use xpilot_formats::options::Layers;
    use xpilot_formats::{Source, map};
    use xpilot_pilot::Key;

    use super::*;

    #[test]
    fn each_built_in_map_has_its_own_goal() {
        for (name, words) in [
            ("citadel", "shoot"),
            ("harbours", "ball"),
            ("serpent", "laps"),
        ] {
            let path = format!("{}/../../assets/maps/{name}.xp", env!("CARGO_MANIFEST_DIR"));
            let source = Source::decode(name, &std::fs::read(path).unwrap()).unwrap();
            let map = map::load(&source, &Layers::stock()).map.unwrap();
            assert!(goal(&map, false).contains(words), "{name}");
        }
    }

    #[test]
    fn the_help_follows_the_bindings() {
        let mut bindings = Bindings::default();
        assert!(
            bindings
                .bind(Action::Game(Key::TurnLeft), "j k l")
                .is_empty()
        );
        assert!(bindings.bind(Action::Game(Key::TurnRight), "").is_empty());
        assert!(
            key_list(&bindings)
                .iter()
                .all(|it| it.1 != Action::Record.label())
        );
        let (heading, hints) = &help(&bindings)[0];
        assert_eq!(
            (*heading, &*hints[0].keys, hints[1].does),
            ("Flying", "J, K", "Thrust")
        );
    }
}
