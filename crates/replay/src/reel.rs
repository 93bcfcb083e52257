//! One block, being played.

use xpilot_pilot::PilotId;

use crate::container::{Block, Label};
use crate::game::Game;
use crate::stored::{Allowance, Entry, Hands};
use crate::{Error, Place};

#[derive(Debug)]
pub(crate) struct Reel {
    pub(crate) place: Place,
    pub(crate) label: Label,
    entries: Vec<u8>,
    /// How many bytes of them have been played.
    played: usize,
    ticks_left: u8,
    hands: Hands,
}

impl Reel {
    /// Also gives the game that the block begins, if it does.
    pub(crate) fn load(
        block: &Block,
        place: Place,
        rules_version: u32,
    ) -> Result<(Self, Option<Game>), Error> {
        let mut reel = Self {
            place,
            label: block.label,
            entries: block.inflate().map_err(|why| place.damaged(why))?,
            played: 0,
            ticks_left: block.label.ticks,
            hands: Hands::default(),
        };
        let Some(Entry::Begin(start)) = reel.next().map_err(|why| place.damaged(why))? else {
            reel.played = 0;
            return Ok((reel, None));
        };
        let world = (start.restore(rules_version)).map_err(|why| place.damaged(why))?;
        Ok((reel, Some(Game::new(world))))
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.ticks_left == 0
    }

    /// Plays the next tick, if there is one. After the last it plays the rest, and checks the digest.
    pub(crate) fn play(&mut self, game: &mut Game) -> Result<(), Error> {
        let place = self.place;
        self.play_entries(game).map_err(|why| place.damaged(why))?;
        if self.is_spent() && game.world.digest() != self.label.digest {
            return Err(Error::Diverged { place });
        }
        Ok(())
    }

    /// What is said of a tick follows its step, so this goes on up to the next tick's first entry.
    fn play_entries(&mut self, game: &mut Game) -> Result<(), String> {
        let (mut commands, mut allowance) = (Vec::new(), Allowance::new(&game.world));
        let mut is_step_due = !self.is_spent();
        loop {
            let before = self.played;
            let command = match self.next()? {
                None if is_step_due => return Err("a block lacks some of its ticks".into()),
                None => return Ok(()),
                Some(Entry::Begin(_)) => return Err("a world begins within a block".into()),
                Some(Entry::Name { pilot, nick }) => {
                    game.name(PilotId(pilot), &nick);
                    continue;
                }
                Some(Entry::Say(text)) => {
                    game.say(&text);
                    continue;
                }
                Some(Entry::Award {
                    pilot,
                    points,
                    cell,
                    label,
                }) => {
                    game.award(PilotId(pilot), points, cell, &label);
                    continue;
                }
                Some(_) if self.is_spent() => return Err("a block has too many ticks".into()),
                Some(_) if !is_step_due => {
                    self.played = before;
                    return Ok(());
                }
                Some(Entry::Step) => {
                    game.step(&commands);
                    (is_step_due, self.ticks_left) = (false, self.ticks_left - 1);
                    continue;
                }
                Some(Entry::Steer { pilot, pointer }) => self.hands.restore(pilot, &[], pointer)?,
                Some(Entry::Press {
                    pilot,
                    keys,
                    pointer,
                }) => self.hands.restore(pilot, &keys, pointer)?,
                Some(Entry::Order(order)) => order.restore()?,
            };
            allowance.spend(&command)?;
            commands.push(command);
        }
    }

    fn next(&mut self) -> Result<Option<Entry>, &'static str> {
        let rest = &self.entries[self.played..];
        if rest.is_empty() {
            return Ok(None);
        }
        let (entry, rest) =
            postcard::take_from_bytes(rest).map_err(|_| "an entry cannot be read")?;
        self.played = self.entries.len() - rest.len();
        Ok(Some(entry))
    }
}
