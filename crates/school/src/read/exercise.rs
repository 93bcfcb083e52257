//! From the lines of one exercise to an [`Exercise`] that its map has the means for.

use glam::Vec2;
use xpilot_formats::map::{BLOCK, Loaded, Mode, Team};
use xpilot_formats::options::{self, Effect, Rules, Setting};
use xpilot_formats::{Diagnostic, Map, quoted};
use xpilot_goals::Goal;
use xpilot_motion::clicks;
use xpilot_pilot::{Heading, Item};

use super::Section;
use super::lines::Span;
use crate::words::key_options;
use crate::{Exercise, Supply};

/// In pixels. A station's hose reaches a little further.
const USUAL_RADIUS: f32 = 80.0;
const CROSS_RADIUS: f32 = 40.0;

/// Each goal, as it is written.
const GOALS: [&str; 12] = [
    "reach PLACE",
    "stop PLACE",
    "land PLACE",
    "face PLACE",
    "refuel AMOUNT",
    "shield up",
    "collect ITEM",
    "destroy COUNT",
    "shoot COUNT",
    "tow",
    "cash",
    "finish",
];

/// What an exercise is flown on.
pub(super) struct Ground<'a> {
    pub(super) map: &'a Map,
    pub(super) rules: &'a Rules,
    pub(super) robots: usize,
    pub(super) places: Vec<(String, Vec2)>,
}

/// The checkpoints of a map that was loaded as a race, by letter.
pub(super) fn places(race: &Loaded) -> Vec<(String, Vec2)> {
    let sites = race.map.iter().flat_map(Map::checkpoints);
    let named = ('A'..='Z').zip(sites).map(|(letter, site)| {
        // A block map may skip letters.
        let written = race.written.as_ref().and_then(|it| it.place(site.cell()));
        let name = written.map_or(letter.into(), |it| it.source().text()[it.span()].to_owned());
        (name, clicks::to_pixels(site.position))
    });
    named.collect()
}

pub(super) fn read(lines: &Section, ground: &Ground) -> Result<Exercise, Diagnostic> {
    let written = lines.need("goal", "exercise")?;
    let goal = ground.goal(written)?;
    let supply = lines.get("item").map(|it| ground.supply(it)).transpose()?;
    if let Some(lack) = ground.lack(&goal, supply) {
        let message = format!("this goal cannot be met, since {lack}");
        return Err(written.error("unfit-map", message));
    }
    let is_lasting = goal.place().is_some() || matches!(goal, Goal::Shield(_) | Goal::Tow);
    if let Some(hold) = lines.get("hold").filter(|_| !is_lasting) {
        return Err(hold.error(
            "misplaced-line",
            "this goal is met at once, and cannot be held",
        ));
    }
    if let Some(mark) = lines.get("mark").filter(|_| goal.place().is_some()) {
        return Err(mark.error("misplaced-line", "this goal marks its own place"));
    }
    let (radius, hold) = match goal {
        Goal::Finish => (ground.rules.checkpoint_radius * BLOCK as f32, 0.0),
        Goal::Destroy(_) | Goal::ShootDown(_) => (CROSS_RADIUS, 0.0),
        // Otherwise a ship that spins or bounces would meet these in passing.
        Goal::Face { .. } => (CROSS_RADIUS, 1.0),
        Goal::Stop { .. } | Goal::Land { .. } => (USUAL_RADIUS, 1.0),
        _ => (USUAL_RADIUS, 0.0),
    };
    let number = |name, range, usual| lines.get(name).map_or(Ok(usual), |it| it.number(range));
    let word = |name| lines.get(name).map(Span::without_comment);
    let rules = lines.all("rule").map(|it| ground.rule(it));
    Ok(Exercise {
        words: lines.need("say", "exercise")?.words()?,
        mark: word("mark").map(|it| ground.place(it)).transpose()?,
        radius: number("radius", 10.0..=2000.0, radius)?,
        hold: number("hold", 0.0..=600.0, hold)?,
        with: (word("with").map(|it| it.one_of("key", key_options()))).transpose()?,
        rules: rules.collect::<Result<_, _>>()?,
        goal,
        supply,
    })
}

fn item(word: Span) -> Result<Item, Diagnostic> {
    word.one_of("item", Item::ALL.map(|it| (format!("{it:?}"), it)))
}

impl Ground<'_> {
    fn place(&self, word: Span) -> Result<Vec2, Diagnostic> {
        let found = self.places.iter().find(|it| word.is(&it.0));
        found.map(|it| it.1).ok_or_else(|| {
            let message = format!("the map has no place {}", quoted(word.text));
            (word.error("unknown-place", message))
                .with_help("a place is the letter of one of the map's checkpoints")
        })
    }

    fn goal(&self, line: Span) -> Result<Goal, Diagnostic> {
        let words = line.split();
        let verbs = GOALS.map(|form| {
            let verb = form.split_once(' ').map_or(form, |it| it.0);
            (verb, (verb, form))
        });
        let (verb, form) = words.first().unwrap_or(&line).one_of("goal", verbs)?;
        Ok(match (verb, &words[1..]) {
            ("reach", &[at]) => self.place(at).map(|place| Goal::Reach { place })?,
            ("stop", &[at]) => self.place(at).map(|place| Goal::Stop { place })?,
            ("face", &[at]) => self.place(at).map(|place| Goal::Face { place })?,
            ("land", &[at]) => {
                let place = self.place(at)?;
                let gravity = self
                    .map
                    .gravity_at(clicks::cell(clicks::from_pixels(place)));
                let facing = (-gravity)
                    .try_normalize()
                    .map_or(Heading::UP, Heading::nearest);
                Goal::Land { place, facing }
            }
            ("refuel", &[amount]) => Goal::Refuel(amount.number(1..=10_000)?),
            ("shield", &[state]) => {
                Goal::Shield(state.one_of("state of a shield", [("up", true), ("down", false)])?)
            }
            ("collect", &[name]) => Goal::Collect(item(name)?),
            ("destroy", &[count]) => Goal::Destroy(count.number(1..=1000)?),
            ("shoot", &[count]) => Goal::ShootDown(count.number(1..=1000)?),
            ("tow", []) => Goal::Tow,
            ("cash", []) => Goal::Cash(self.map.bases()[0].team.unwrap_or(Team::ZERO)),
            ("finish", []) => Goal::Finish,
            _ => return Err(line.error("bad-value", format!("this goal is written `{form}`"))),
        })
    }

    /// Why a goal cannot be met here, if that is plain.
    fn lack(&self, goal: &Goal, supply: Option<Supply>) -> Option<&'static str> {
        let (map, team) = (self.map, self.map.bases()[0].team);
        let has_teams = map.mode() == Mode::Teams;
        let (is_there, lack) = match *goal {
            Goal::Refuel(_) => (
                !map.fuel_stations().is_empty(),
                "the map has no fuel station",
            ),
            Goal::Shield(true) => (self.rules.allow_shields, "the map allows no shields"),
            Goal::Collect(item) => (
                supply.is_some_and(|it| it.item == item),
                "the exercise has no line `item:` for it",
            ),
            Goal::Destroy(_) => (
                has_teams && map.targets().iter().any(|it| it.team != team),
                "the map has no target of another team",
            ),
            Goal::ShootDown(_) => (self.robots > 0, "the lesson has no robots"),
            Goal::Tow => (!map.treasures().is_empty(), "the map has no ball"),
            Goal::Cash(_) => (
                has_teams && map.treasures().iter().any(|it| it.team != team),
                "the map has no ball of another team",
            ),
            Goal::Finish => (map.mode() == Mode::Race, "the map is not a race"),
            _ => return None,
        };
        (!is_there).then_some(lack)
    }

    fn supply(&self, line: Span) -> Result<Supply, Diagnostic> {
        match line.split()[..] {
            [count, name, at, place] if at.is("at") => Ok(Supply {
                count: count.number(1..=100)?,
                item: item(name)?,
                place: self.place(place)?,
            }),
            _ => Err(line.error("bad-value", "an item is written as in `4 missile at B`")),
        }
    }

    fn rule(&self, line: Span) -> Result<Setting, Diagnostic> {
        let [name, value] = line.split()[..] else {
            return Err(line.error("bad-value", "a rule is written as in `allowShields no`"));
        };
        let specs = options::all().iter().map(|spec| (spec.name(), spec));
        let spec = options::find(name.text).map_or_else(|| name.one_of("option", specs), Ok)?;
        let is_fixed = !spec.is_tunable() || spec.effect() == Some(Effect::Loading);
        if !spec.is_rule() || is_fixed || !spec.acts_under(self.rules) {
            let message = format!("{} cannot change during this lesson", spec.name());
            return Err(name.error("fixed-rule", message));
        }
        (spec.parse(value.text)).map_err(|error| error.at(value.place()))
    }
}
