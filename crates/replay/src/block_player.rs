//! One block, being played.

use xpilot_pilot::PilotId;

use crate::container::{Label, StoredBlock};
use crate::game::RecordedGame;
use crate::stored::{Entry, HeldKeys, StepBudget};
use crate::{BlockStart, Error};

#[derive(Debug)]
pub(crate) struct BlockPlayer {
    pub(crate) place: BlockStart,
    pub(crate) label: Label,
    entries: Vec<u8>,
    /// How many bytes of them have been played.
    played: usize,
    steps_left: u8,
    held_keys: HeldKeys,
}

impl BlockPlayer {
    /// Also gives the game that the block begins, if it does.
    pub(crate) fn load(
        block: &StoredBlock,
        place: BlockStart,
        rules_version: u32,
    ) -> Result<(Self, Option<RecordedGame>), Error> {
        let mut player = Self {
            place,
            label: block.label,
            entries: block.inflate().map_err(|why| place.damaged(why))?,
            played: 0,
            steps_left: block.label.steps,
            held_keys: HeldKeys::default(),
        };
        let first = player.next().map_err(|why| place.damaged(why))?;
        let Some(world) = first.and_then(|entry| entry.world(rules_version)) else {
            player.played = 0;
            return Ok((player, None));
        };
        let world = world.map_err(|why| place.damaged(why))?;
        Ok((player, Some(RecordedGame::new(world))))
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.steps_left == 0
    }

    /// Plays the next step, if there is one. After the last it plays the rest, and checks the digest.
    pub(crate) fn play(&mut self, game: &mut RecordedGame) -> Result<(), Error> {
        let place = self.place;
        self.play_entries(game).map_err(|why| place.damaged(why))?;
        if self.is_spent() && game.world.digest() != self.label.digest {
            return Err(Error::Diverged { place });
        }
        Ok(())
    }

    /// What is said of a step follows it, so this goes on up to the next step's first entry.
    fn play_entries(&mut self, game: &mut RecordedGame) -> Result<(), String> {
        let (mut commands, mut budget) = (Vec::new(), StepBudget::new(&game.world));
        let mut is_step_due = !self.is_spent();
        loop {
            let before = self.played;
            let command = match self.next()? {
                None if is_step_due => return Err("a block lacks some of its steps".into()),
                None => return Ok(()),
                Some(Entry::Begin(_) | Entry::BeginOnPolygons(_)) => {
                    return Err("a world begins within a block".into());
                }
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
                Some(_) if self.is_spent() => return Err("a block has too many steps".into()),
                Some(_) if !is_step_due => {
                    self.played = before;
                    return Ok(());
                }
                Some(Entry::Step) => {
                    game.step(&commands);
                    (is_step_due, self.steps_left) = (false, self.steps_left - 1);
                    continue;
                }
                Some(Entry::Steer { pilot, pointer }) => {
                    self.held_keys.restore(pilot, &[], pointer)?
                }
                Some(Entry::Press {
                    pilot,
                    keys,
                    pointer,
                }) => self.held_keys.restore(pilot, &keys, pointer)?,
                Some(Entry::Order(order)) => order.restore()?,
            };
            budget.spend(&command)?;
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
