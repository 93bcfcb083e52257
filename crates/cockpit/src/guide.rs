//! What the help says: how the map is won, and every key.

use xpilot_client::controls::{Action, Controls};
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Mode};
use xpilot_pilot::View;
use xpilot_pilot::view::Blip;
use xpilot_scene::{HelpRow, KeyHint};

/// The protocol tells little of the rules, so this goes by what is on the map.
pub(crate) fn goal(map: &Map, has_balls: bool, limited_lives: bool) -> &'static str {
    match (map.mode(), limited_lives) {
        (Mode::Race, _) => "To win: fly the checkpoints in order, and finish your laps first",
        (Mode::Teams, _) if has_one_ball_for_all(map) => {
            "To win: get the ball into the enemy's goal"
        }
        (Mode::Teams, _) if has_balls => "To win: tow an enemy's ball into your own treasure",
        (Mode::Teams, _) if !map.targets().is_empty() => {
            "To win: wreck the enemy's targets, and guard your own"
        }
        (Mode::Teams, true) => "To win: be the last team flying. Lives are limited",
        (Mode::Teams, false) => "To win: shoot down the other teams' ships",
        (Mode::FreeForAll, true) => "To win: be the last one flying. Lives are limited",
        (Mode::FreeForAll, false) => "To win: shoot down the others, and top the score list",
    }
}

/// A treasure block may be empty, but every ball's home on a polygon map has its ball.
pub(crate) fn has_balls(map: &Map) -> bool {
    map.treasures().iter().any(|site| {
        (map.blocks())
            .is_none_or(|grid| matches!(grid[site.cell()], Block::Treasure { has_ball: true, .. }))
    })
}

/// On the radar, the smallest asteroid is of a ball's size, but is marked as a friend.
pub(crate) fn shows_a_ball(view: &View) -> bool {
    !view.balls.is_empty() || (view.radar.iter()).any(|it| it.size == Blip::BALL && !it.friend)
}

/// As in football, no ball belongs to a team that plays. Only polygon maps have goals for such a game.
pub(crate) fn has_one_ball_for_all(map: &Map) -> bool {
    let plays = |team| map.bases().iter().any(|base| base.team == team);
    let balls = map.treasures();
    map.polygons().is_some() && !balls.is_empty() && balls.iter().all(|ball| !plays(ball.team))
}

/// By purpose, with up to `most` keys for each action. What has no key is left out, and so are the
/// macros and the chat line's keys.
pub(crate) fn help(controls: &Controls, most: usize) -> Vec<(&'static str, Vec<KeyHint>)> {
    let hint = |action: Action| {
        let keys: Vec<_> = controls.labels(action).take(most).collect();
        let listed = !matches!(action, Action::Macro(_) | Action::TalkCursor(_));
        (listed && !keys.is_empty()).then(|| KeyHint::new(keys.join(" or "), action.label()))
    };
    let groups = Action::groups()
        .map(|(heading, actions)| (heading, Vec::from_iter(actions.filter_map(hint))));
    groups.filter(|(_, hints)| !hints.is_empty()).collect()
}

/// The help in pages of at most so many rows. A group that runs over has its heading again.
pub(crate) fn pages(controls: &Controls, rows: usize) -> Vec<Vec<HelpRow<'static>>> {
    let mut pages: Vec<Vec<_>> = Vec::new();
    for (heading, hints) in help(controls, 1) {
        for (index, hint) in hints.into_iter().enumerate() {
            let needed = if index == 0 { 2 } else { 1 };
            let page = match pages.last_mut().filter(|it| it.len() + needed <= rows) {
                Some(page) => page,
                None => pages.push_mut(Vec::new()),
            };
            if index == 0 || page.is_empty() {
                page.push(HelpRow::Heading(heading));
            }
            page.push(HelpRow::Key(hint));
        }
    }
    pages
}

/// The line under a page of the help, which counts from 0.
pub(crate) fn footer(controls: &Controls, page: usize, pages: usize) -> String {
    let key = |action| controls.labels(action).next();
    let (help, page) = (key(Action::Help).unwrap_or_default(), page + 1);
    if page == pages {
        return format!("{page}/{pages}  {help} closes");
    }
    let close = key(Action::Menu).map(|menu| format!(", {menu} closes"));
    format!("{page}/{pages}  {help} more{}", close.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use xpilot_client::controls::Preferences;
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
            assert!(goal(&map, has_balls(&map), false).contains(words), "{name}");
        }
    }

    #[test]
    fn the_help_follows_the_bindings() {
        let mut preferences = Preferences::default();
        let bindings = &mut preferences.bindings;
        assert!(
            bindings
                .bind(Action::Game(Key::TurnLeft), "j k l")
                .is_empty()
        );
        assert!(bindings.bind(Action::Game(Key::TurnRight), "").is_empty());
        let (heading, hints) = &help(&Controls::new(preferences), 2)[0];
        assert_eq!(
            (*heading, &*hints[0].keys, hints[1].does),
            ("Flying", "J or K", "Thrust")
        );
    }

    #[test]
    fn the_pages_hold_every_key_once_and_each_begins_with_a_heading() {
        let controls = Controls::new(Preferences::default());
        let hints = help(&controls, 2).into_iter().flat_map(|(_, hints)| hints);
        let all: Vec<_> = hints.map(|it| it.does).collect();
        for rows in [2, 7, 29, 200] {
            let pages = pages(&controls, rows);
            for page in &pages {
                assert!(page.len() <= rows);
                assert!(matches!(
                    page[..],
                    [HelpRow::Heading(_), .., HelpRow::Key(_)]
                ));
            }
            let listed = pages.iter().flatten().filter_map(|row| match row {
                HelpRow::Key(hint) => Some(hint.does),
                HelpRow::Heading(_) => None,
            });
            assert_eq!(listed.collect::<Vec<_>>(), all);
        }
    }
}
