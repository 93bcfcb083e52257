//! Playing a recording, forwards or to any moment.

use std::time::Duration;

use xpilot_pilot::{Award, Message, PilotId, Player};
use xpilot_sim::World;

use crate::block_player::BlockPlayer;
use crate::game::RecordedGame;
use crate::{BlockStart, Ending, Error, Recording, RecordingKind};

/// The least time between two bookmarks. It doubles whenever there are too many.
const FIRST_SPACING: Duration = Duration::from_secs(10);
/// Roughly the most memory that they may take together, and that one takes: for a sky full of
/// sparks, and for each block of a map that no other shares.
const BOOKMARK_BUDGET: usize = 256 << 20;
const BYTES_FOR_OBJECTS: usize = 4 << 20;
const BYTES_PER_BLOCK: usize = 40;

#[derive(Clone, Debug)]
struct Moment {
    game: RecordedGame,
    time: Duration,
    /// How long the last step took.
    period: Duration,
    /// Where the next block begins.
    next_byte: usize,
}

impl Moment {
    /// Whether the step before this one had reached `time` already.
    fn is_beyond(&self, time: Duration) -> bool {
        !self.time.is_zero() && self.time - self.period >= time
    }

    fn bytes(&self) -> usize {
        let blocks = self.game.world.map().extent().blocks().element_product() as usize;
        BYTES_FOR_OBJECTS + BYTES_PER_BLOCK * blocks
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Advanced {
    Step,
    /// One that has no step, as when the map changes.
    Block,
    Fault,
    End,
}

/// A recorded game, played again by a [`World`].
///
/// A fault shortens the [recording](Self::recording) to the part before it, and the playback goes
/// back to within that part.
#[derive(Debug)]
pub struct Playback {
    recording: Recording,
    now: Moment,
    /// `None` between two blocks.
    player: Option<BlockPlayer>,
    /// Moments between blocks to seek from, in order. The first is the start.
    bookmarks: Vec<Moment>,
    spacing: Duration,
}

impl Playback {
    /// Stands before the first step.
    ///
    /// # Errors
    /// It is a pilot's recording, or not even the world that it begins with is sound.
    pub fn new(recording: Recording) -> Result<Self, Error> {
        if recording.header().kind != RecordingKind::Game {
            return Err(Error::NotARecording);
        }
        let place = Recording::START;
        let block = (recording.block_at(place.byte)).ok_or_else(|| match recording.ending() {
            Ending::Fault(fault) => fault.clone(),
            _ => Error::Empty,
        })?;
        let (mut player, game) =
            BlockPlayer::load(&block, place, recording.header().rules_version)?;
        let mut game = game.ok_or_else(|| place.damaged("it does not begin with a world"))?;
        let mut next_byte = place.byte;
        if player.is_spent() {
            player.play(&mut game)?;
            next_byte += block.size;
        }
        let now = Moment {
            game,
            time: place.time,
            period: block.label.period(),
            next_byte,
        };
        Ok(Self {
            recording,
            bookmarks: vec![now.clone()],
            now,
            player: None,
            spacing: FIRST_SPACING,
        })
    }

    /// Plays one step, or tells that there is none left. Digests come about once a second, so a
    /// fault can disown that many steps.
    ///
    /// # Errors
    /// The recording ends in a fault here, found now or before.
    pub fn step(&mut self) -> Result<bool, Error> {
        loop {
            match (self.advance(), self.recording.ending()) {
                (Advanced::Step, _) => return Ok(true),
                (Advanced::Block, _) => {}
                (_, Ending::Fault(fault)) => return Err(fault.clone()),
                _ => return Ok(false),
            }
        }
    }

    /// Goes to the first step that ends at or after `time`, or else to the last that is sound.
    pub fn seek(&mut self, time: Duration) {
        while !self.approach(time) {}
    }

    /// Does a step's worth of a [`seek`](Self::seek), for a caller that must not be held up. Tells
    /// whether it is there.
    pub fn approach(&mut self, time: Duration) -> bool {
        let time = time.min(self.recording.duration());
        let nearest = self.bookmarks.partition_point(|it| !it.is_beyond(time)) - 1;
        if self.now.is_beyond(time) || self.bookmarks[nearest].time > self.now.time {
            self.return_to(nearest);
        } else if self.now.time < time {
            // After a fault the recording is shorter, and the next call aims at its new end.
            return self.advance() == Advanced::End;
        }
        self.now.time >= time
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// Since the start, through every change of map.
    pub fn time(&self) -> Duration {
        self.now.time
    }

    /// How long the last step took.
    pub(crate) fn period(&self) -> Duration {
        self.now.period
    }

    pub fn world(&self) -> &World {
        &self.now.game.world
    }

    /// The score list, in the order of arrival. Nobody is marked as an ally.
    pub fn players(&self) -> Vec<Player> {
        let RecordedGame { world, nicks, .. } = &self.now.game;
        let player = |id| {
            let nick = (nicks.get(&id).cloned()).unwrap_or_else(|| format!("Pilot {id}"));
            let mut player = Player::new(id, nick, world.team(id), world.shape(id)?.clone());
            player.standing = world.standing(id)?;
            Some(player)
        };
        world.pilots().filter_map(player).collect()
    }

    /// The latest chat and news on this map, oldest first.
    pub fn messages(&self) -> &[Message] {
        &self.now.game.messages
    }

    /// The points that a pilot has lately won and lost, oldest first.
    pub fn awards(&self, pilot: PilotId) -> impl Iterator<Item = &Award> {
        let awards = self.now.game.awards.iter();
        awards.filter_map(move |(to, award)| (*to == pilot).then_some(award))
    }

    fn advance(&mut self) -> Advanced {
        let next = BlockStart {
            byte: self.now.next_byte,
            time: self.now.time,
        };
        let place = self.player.as_ref().map_or(next, |player| player.place);
        self.play(place).unwrap_or_else(|fault| {
            self.recording.end_at(place, fault);
            self.return_to(self.bookmarks.len() - 1);
            Advanced::Fault
        })
    }

    fn play(&mut self, place: BlockStart) -> Result<Advanced, Error> {
        let mut player = match (self.player.take(), self.recording.block_at(place.byte)) {
            (Some(player), _) => player,
            (None, Some(block)) => {
                let version = self.recording.header().rules_version;
                let (player, game) = BlockPlayer::load(&block, place, version)?;
                if let Some(game) = game {
                    self.now.game = game;
                }
                self.now.next_byte += block.size;
                player
            }
            (None, None) => return Ok(Advanced::End),
        };
        let is_step = !player.is_spent();
        player.play(&mut self.now.game)?;
        if is_step {
            self.now.period = player.label.period();
            self.now.time += self.now.period;
        }
        if !player.is_spent() {
            self.player = Some(player);
        } else if is_step {
            self.leave_bookmark();
        }
        Ok(if is_step {
            Advanced::Step
        } else {
            Advanced::Block
        })
    }

    fn return_to(&mut self, bookmark: usize) {
        (self.now, self.player) = (self.bookmarks[bookmark].clone(), None);
    }

    fn leave_bookmark(&mut self) {
        let last = self.bookmarks.last().map_or(Duration::ZERO, |it| it.time);
        if self.now.time < last + self.spacing {
            return;
        }
        self.bookmarks.push(self.now.clone());
        if self.bookmarks.iter().map(Moment::bytes).sum::<usize>() > BOOKMARK_BUDGET {
            let mut kept = false;
            self.bookmarks.retain(|_| {
                kept = !kept;
                kept
            });
            self.spacing *= 2;
        }
    }
}
