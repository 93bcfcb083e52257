//! The keywords of the ship format.

/// The outline, or a kind of attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    Outline,
    Engine,
    MainGun,
    LeftGun,
    RightGun,
    LeftRearGun,
    RightRearGun,
    LeftLight,
    RightLight,
    MissileRack,
}

struct Row {
    keyword: &'static str,
    alias: &'static str,
    capacity: usize,
    noun: &'static str,
}

impl Part {
    pub(super) const COUNT: usize = 10;

    /// In the order in which they are written.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let all: [Self; Self::COUNT] = [
            Self::Outline,
            Self::Engine,
            Self::MainGun,
            Self::LeftGun,
            Self::RightGun,
            Self::LeftRearGun,
            Self::RightRearGun,
            Self::LeftLight,
            Self::RightLight,
            Self::MissileRack,
        ];
        all.into_iter()
    }

    fn row(self) -> Row {
        let (keyword, alias, capacity, noun) = match self {
            Self::Outline => ("shape", "SH", 24, "outline point"),
            Self::Engine => ("engine", "EN", 1, "engine"),
            Self::MainGun => ("mainGun", "MG", 1, "main gun"),
            Self::LeftGun => ("leftGun", "LG", 3, "left gun"),
            Self::RightGun => ("rightGun", "RG", 3, "right gun"),
            Self::LeftRearGun => ("leftRearGun", "LR", 3, "left rear gun"),
            Self::RightRearGun => ("rightRearGun", "RR", 3, "right rear gun"),
            Self::LeftLight => ("leftLight", "LL", 3, "left light"),
            Self::RightLight => ("rightLight", "RL", 3, "right light"),
            Self::MissileRack => ("missileRack", "MR", 4, "missile rack"),
        };
        Row {
            keyword,
            alias,
            capacity,
            noun,
        }
    }

    /// The long keyword, such as `mainGun`.
    pub fn keyword(self) -> &'static str {
        self.row().keyword
    }

    /// The most points that a ship has of it.
    pub fn capacity(self) -> usize {
        self.row().capacity
    }

    pub(super) fn alias(self) -> &'static str {
        self.row().alias
    }

    /// What a message calls one point of it.
    pub fn noun(self) -> &'static str {
        self.row().noun
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Points(Part),
    Name,
    Author,
}

impl Keyword {
    pub(super) fn spellings() -> impl Iterator<Item = (&'static str, Self)> {
        Part::all()
            .map(|part| ([part.keyword(), part.alias()], Self::Points(part)))
            .chain([
                (["name", "NM"], Self::Name),
                (["author", "AU"], Self::Author),
            ])
            .flat_map(|(words, keyword)| words.map(|word| (word, keyword)))
    }

    pub(super) fn find(word: &str) -> Option<Self> {
        Self::spellings()
            .find(|(spelling, _)| spelling.eq_ignore_ascii_case(word))
            .map(|(_, keyword)| keyword)
    }
}
