//! What a shape's name says that it is, such as `base team 2 left`.

use xpilot_formats::map::{Facing, Gravity, InitialItem, Team, Wormhole};
use xpilot_formats::options;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Wall,
    Cage,
    Cutout,
    Decor,
    BallArea,
    BallTarget,
    /// A ball area and a ball target, with a ball in the middle.
    Treasure,
    Friction,
    Target,
    Cannon,
    Wormhole,
    Base,
    Fuel,
    Ball,
    Checkpoint,
    Gravity,
    ItemConcentrator,
    AsteroidConcentrator,
    /// Where the target, cannon or wormhole stands that it is grouped with.
    Position,
    Options,
    Ignore,
}

/// Names of two words come before their first words. The space in them may be left out.
const KINDS: [(&str, Kind); 29] = [
    ("ball area", Kind::BallArea),
    ("ball target", Kind::BallTarget),
    ("friction area", Kind::Friction),
    ("fuel station", Kind::Fuel),
    ("item concentrator", Kind::ItemConcentrator),
    ("asteroid concentrator", Kind::AsteroidConcentrator),
    ("cut out", Kind::Cutout),
    ("worm hole", Kind::Wormhole),
    ("check point", Kind::Checkpoint),
    ("wall", Kind::Wall),
    ("cage", Kind::Cage),
    ("hole", Kind::Cutout),
    ("decor", Kind::Decor),
    ("decoration", Kind::Decor),
    ("treasure", Kind::Treasure),
    ("friction", Kind::Friction),
    ("target", Kind::Target),
    ("cannon", Kind::Cannon),
    ("base", Kind::Base),
    ("fuel", Kind::Fuel),
    ("ball", Kind::Ball),
    ("check", Kind::Checkpoint),
    ("gravity", Kind::Gravity),
    ("grav", Kind::Gravity),
    ("concentrator", Kind::ItemConcentrator),
    ("position", Kind::Position),
    ("option", Kind::Options),
    ("ignore", Kind::Ignore),
    ("note", Kind::Ignore),
];

pub(super) const FACINGS: [(&str, Facing); 4] = [
    ("right", Facing::Right),
    ("up", Facing::Up),
    ("left", Facing::Left),
    ("down", Facing::Down),
];

pub(super) const WORMHOLES: [(&str, Wormhole); 6] = [
    ("in", Wormhole::Entrance),
    ("out", Wormhole::Exit),
    ("fixed", Wormhole::Fixed),
    ("normal", Wormhole::BothWays),
    ("entrance", Wormhole::Entrance),
    ("exit", Wormhole::Exit),
];

pub(super) const GRAVITIES: [(&str, Gravity); 9] = [
    ("attract", Gravity::Attract),
    ("repel", Gravity::Repel),
    ("clockwise", Gravity::Clockwise),
    ("anticlockwise", Gravity::Anticlockwise),
    ("right", Gravity::Current(Facing::Right)),
    ("up", Gravity::Current(Facing::Up)),
    ("left", Gravity::Current(Facing::Left)),
    ("down", Gravity::Current(Facing::Down)),
    ("counterclockwise", Gravity::Anticlockwise),
];

fn find<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|it| it.0 == word).map(|it| it.1)
}

pub(super) fn word_for<T: PartialEq>(table: &[(&'static str, T)], meaning: T) -> &'static str {
    table
        .iter()
        .find(|it| it.1 == meaning)
        .map_or("", |it| it.0)
}

impl Kind {
    /// Whether only the shape's place counts, and not its outline.
    pub(super) fn is_marker(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Base | Fuel | Ball | Checkpoint | Gravity | ItemConcentrator | AsteroidConcentrator
        )
    }

    /// Whether it is a thing that has polygons of its own.
    pub(super) fn has_body(self) -> bool {
        matches!(self, Self::Target | Self::Cannon | Self::Wormhole)
    }

    /// Whether more words can say more about it. After the others, any words may follow.
    fn has_details(self) -> bool {
        self.is_marker()
            || self.has_body()
            || matches!(self, Self::BallTarget | Self::Treasure | Self::Friction)
    }

    /// The kind that a word is one slip of the finger away from.
    pub(super) fn nearly(label: &str) -> Option<&'static str> {
        let word = words(label)
            .into_iter()
            .next()
            .filter(|word| word.len() >= 4)?;
        let is_near = |name: &&str| {
            let name = name.replace(' ', "");
            // One wrong letter in a short word makes another word, such as `hall` or `cave`.
            let is_slip =
                name.len() > 4 || word.len() > 4 || word.chars().all(|c| name.contains(c));
            is_slip && strsim::damerau_levenshtein(&word, &name) == 1
        };
        let kinds = KINDS.iter().filter(|(_, kind)| kind.has_details());
        kinds.map(|&(name, _)| name).find(is_near)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Label {
    pub(super) kind: Option<Kind>,
    pub(super) team: Option<Team>,
    /// In 128ths of a turn.
    pub(super) direction: Option<u8>,
    pub(super) wormhole: Option<Wormhole>,
    pub(super) gravity: Option<Gravity>,
    /// An area's friction, gravity's force, a base's order or a checkpoint's place in the course.
    pub(super) amount: Option<f32>,
    pub(super) items: Vec<InitialItem>,
    pub(super) smartness: Option<u8>,
    pub(super) shot_speed: Option<f32>,
    /// The outline is solid from within.
    pub(super) is_inside_out: bool,
    /// The first word that means nothing for this kind.
    pub(super) stray: Option<String>,
}

impl Label {
    /// A name that is no label gives one with no kind. Editors put whole numbers after an id to
    /// tell copies apart, so there they count only after a word that asks for one.
    ///
    /// # Errors
    /// What is wrong with a number.
    pub(super) fn parse(name: &str, is_id: bool) -> Result<Self, String> {
        let (words, mut label) = (words(name), Self::default());
        let mut words = &words[..];
        if let [team, number, rest @ ..] = words
            && team == "team"
            && number.parse::<f32>().is_ok()
        {
            label.take_number(Kind::Base, team, Some(number))?;
            words = rest;
        }
        let Some((kind, rest)) = kind_of(words) else {
            label.is_inside_out = words == ["inverted"];
            return Ok(label);
        };
        label.kind = Some(kind);
        label.is_inside_out = kind == Kind::Cage;
        let mut rest = rest.iter().peekable();
        while let Some(word) = rest.next() {
            if let Ok(number) = number(word) {
                let is_amount = matches!(kind, Kind::Friction | Kind::Gravity);
                if kind == Kind::Checkpoint || is_amount && (!is_id || word.contains('.')) {
                    label.amount.get_or_insert(number);
                }
            } else if label.take_word(kind, word) || !kind.has_details() {
            } else if label.take_number(kind, word, rest.peek().copied())? {
                rest.next();
            } else {
                label.stray.get_or_insert_with(|| word.clone());
            }
        }
        Ok(label)
    }

    /// Tells whether the word says something by itself.
    fn take_word(&mut self, kind: Kind, word: &str) -> bool {
        match (kind, word.as_bytes()) {
            (_, b"inverted") if !kind.is_marker() => self.is_inside_out = true,
            (Kind::Checkpoint, &[letter]) => self.amount = Some(f32::from(letter) - 96.0),
            (Kind::Base | Kind::Cannon, _) if let Some(facing) = find(&FACINGS, word) => {
                self.direction = Some(facing.steps());
            }
            (Kind::Wormhole, _) if let Some(way) = find(&WORMHOLES, word) => {
                self.wormhole = Some(way)
            }
            (Kind::Gravity, _) if let Some(pull) = find(&GRAVITIES, word) => {
                self.gravity = Some(pull)
            }
            _ => return false,
        }
        true
    }

    /// Tells whether the word asks for a number.
    fn take_number(
        &mut self,
        kind: Kind,
        word: &str,
        next: Option<&String>,
    ) -> Result<bool, String> {
        let any = || {
            next.and_then(|it| number(it).ok())
                .ok_or(format!("`{word}` needs a number after it"))
        };
        let whole = |most: u16| {
            let number = any()
                .ok()
                .filter(|it| it.fract() == 0.0 && (0.0..=most.into()).contains(it));
            (number.map(|it| it as u16)).ok_or(format!(
                "`{word}` needs a whole number from 0 to {most} after it"
            ))
        };
        let is_post = matches!(kind, Kind::Base | Kind::Cannon);
        let is_item = is_post && word.starts_with("initial");
        match (word, kind) {
            ("team", _) => self.team = Team::new(whole(Team::COUNT as u16 - 1)?),
            ("dir" | "direction", _) if is_post => self.direction = Some(whole(127)? as u8),
            ("angle", _) if is_post => {
                self.direction = Some(direction(f64::from(any()?).to_radians()))
            }
            ("order", Kind::Base) | ("force", Kind::Gravity) => self.amount = Some(any()?),
            ("smartness", Kind::Cannon) => self.smartness = Some(whole(3)? as u8),
            ("shotspeed", Kind::Cannon) => self.shot_speed = Some(any()?),
            _ if let Some(option) = options::find(word).filter(|_| is_item) => {
                self.items.push(InitialItem {
                    option: option.name().into(),
                    count: whole(u16::MAX)?,
                })
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// With what it leaves unsaid taken from the label of the group that it is in.
    pub(super) fn within(self, outer: &Self) -> Self {
        let team = self.team.or(outer.team);
        if self.kind.is_some() && self.kind != outer.kind {
            return Self { team, ..self };
        }
        Self {
            kind: outer.kind,
            team,
            direction: self.direction.or(outer.direction),
            wormhole: self.wormhole.or(outer.wormhole),
            gravity: self.gravity.or(outer.gravity),
            amount: self.amount.or(outer.amount),
            items: if self.items.is_empty() {
                outer.items.clone()
            } else {
                self.items
            },
            smartness: self.smartness.or(outer.smartness),
            shot_speed: self.shot_speed.or(outer.shot_speed),
            is_inside_out: self.is_inside_out || outer.is_inside_out,
            stray: None,
        }
    }
}

/// In 128ths of a turn.
pub(super) fn direction(radians: f64) -> u8 {
    (radians * 64.0 / std::f64::consts::PI)
        .round()
        .rem_euclid(128.0) as u8
}

fn number(word: &str) -> Result<f32, ()> {
    word.parse()
        .ok()
        .filter(|it: &f32| it.is_finite())
        .ok_or(())
}

/// The kind that some words begin with, singular or plural, and the words after it.
fn kind_of(words: &[String]) -> Option<(Kind, &[String])> {
    [2, 1].into_iter().find_map(|count| {
        let (name, rest) = words.split_at_checked(count)?;
        let name = name.concat();
        let is_it = |known: &str| {
            [&name, name.strip_suffix('s').unwrap_or("")].contains(&&*known.replace(' ', ""))
        };
        KINDS.iter().find(|it| is_it(it.0)).map(|it| (it.1, rest))
    })
}

/// Words and numbers, in lower case. A hyphen is a minus only where it joins nothing.
fn words(name: &str) -> Vec<String> {
    /// More than any label needs.
    const MOST_CHARACTERS: usize = 1000;
    let letters: Vec<_> = name
        .chars()
        .take(MOST_CHARACTERS)
        .flat_map(char::to_lowercase)
        .collect();
    let at = |at: usize| letters.get(at).copied().unwrap_or(' ');
    let (mut words, mut last) = (Vec::<String>::new(), None);
    for (index, &letter) in letters.iter().enumerate() {
        let (before, after) = (at(index.wrapping_sub(1)), at(index + 1));
        let is_number = match letter {
            '0'..='9' => Some(true),
            '.' if after.is_ascii_digit() => Some(true),
            ',' if before.is_ascii_digit() && after.is_ascii_digit() => Some(true),
            '-' if !before.is_alphanumeric() && (after.is_ascii_digit() || after == '.') => {
                Some(true)
            }
            _ => letter.is_alphabetic().then_some(false),
        };
        let letter = if letter == ',' { '.' } else { letter };
        match words.last_mut() {
            _ if is_number.is_none() => {}
            Some(word) if last == is_number => word.push(letter),
            _ => words.push(letter.into()),
        }
        last = is_number;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label(name: &str) -> Label {
        Label::parse(name, false).unwrap()
    }

    #[test]
    fn a_label_may_be_typed_in_many_ways() {
        let plain = label("base team 2 left");
        assert_eq!((plain.team, plain.direction), (Team::new(2), Some(64)));
        for name in [
            "BASES: Team=2, Left",
            "base_team2_left-7",
            "Team 2 base dir 64",
            "base 5 angle -180 team 2",
        ] {
            assert_eq!(label(name), plain, "{name}");
        }
        for name in ["BallTarget", "ball-targets", "Ball Target"] {
            assert_eq!(label(name).kind, Some(Kind::BallTarget));
        }
        for name in ["basement", "path12", "Layer 1", "my base", "cave"] {
            assert_eq!(label(name), Label::default(), "{name}");
        }
    }

    #[test]
    fn numbers_have_signs_and_fractions_but_an_ids_count_is_none() {
        assert_eq!(label("friction -0,05").amount, Some(-0.05));
        assert_eq!(label("gravity up 3").amount, Some(3.0));
        assert_eq!(Label::parse("gravity-3", true).unwrap().amount, None);
        assert_eq!(
            Label::parse("friction-0.5-2", true).unwrap().amount,
            Some(0.5)
        );
        assert_eq!(label("checkpoint C").amount, Some(3.0));
        assert!(
            Label::parse("base team 12", false)
                .unwrap_err()
                .contains("0 to 9")
        );
    }

    #[test]
    fn slips_are_noticed() {
        assert_eq!(label("base lfet").stray.unwrap(), "lfet");
        assert_eq!(
            ["feul", "canon 2", "hall", "cave"].map(Kind::nearly),
            [Some("fuel"), Some("cannon"), None, None]
        );
    }
}
