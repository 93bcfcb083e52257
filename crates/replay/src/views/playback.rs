//! Playing a pilot's recording.

use std::sync::Arc;
use std::time::Duration;

use xpilot_formats::Map;
use xpilot_pilot::{GameView, PilotId};

use crate::container::{RecordingKind, StoredBlock};
use crate::stored::views::{SeenMap, StoredFrame};
use crate::{BlockStart, Ending, Error, Recording};

/// What one pilot saw, shown again. A fault shortens the [recording](Self::recording) to the part
/// before it.
#[derive(Debug)]
pub struct ViewPlayback {
    recording: Recording,
    second: Second,
    /// How many of its ticks come before the one that is shown.
    tick: u32,
}

/// A block of ticks, unpacked.
#[derive(Debug)]
struct Second {
    place: BlockStart,
    /// Of the block that holds its map.
    map_place: BlockStart,
    period: Duration,
    /// There is at least one.
    game_views: Vec<GameView>,
}

impl ViewPlayback {
    /// Shows the first tick.
    ///
    /// # Errors
    /// It is no pilot's recording, or not even its first second is sound.
    pub fn new(recording: Recording) -> Result<Self, Error> {
        if recording.header().kind != RecordingKind::Views {
            return Err(Error::NotARecording);
        }
        let second = Second::find(&recording, None, Duration::ZERO).map_err(|(_, fault)| fault)?;
        Ok(Self {
            recording,
            second,
            tick: 0,
        })
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    pub fn game_view(&self) -> &GameView {
        &self.second.game_views[self.tick as usize]
    }

    /// From the start to the end of the tick that is shown.
    pub fn time(&self) -> Duration {
        self.second.place.time + self.second.period * (self.tick + 1)
    }

    pub(crate) fn period(&self) -> Duration {
        self.second.period
    }

    /// Goes on by one tick, or tells that there is none left.
    ///
    /// # Errors
    /// The recording ends in a fault here.
    pub fn step(&mut self) -> Result<bool, Error> {
        let before = self.time();
        self.seek(before + Duration::from_nanos(1));
        match self.recording.ending() {
            _ if self.time() > before => Ok(true),
            Ending::Fault(fault) => Err(fault.clone()),
            _ => Ok(false),
        }
    }

    /// Goes to the first tick that ends at or after `time`, or else to the last that is sound.
    pub fn seek(&mut self, time: Duration) {
        // The first second is known to be sound, so each fault leaves something to go back to.
        loop {
            let time = time.clamp(Duration::from_nanos(1), self.recording.duration());
            let Second {
                place,
                period,
                ref game_views,
                ..
            } = self.second;
            let tick = time
                .saturating_sub(place.time)
                .as_nanos()
                .div_ceil(period.as_nanos());
            if (1..=game_views.len() as u128).contains(&tick) {
                self.tick = tick as u32 - 1;
                return;
            }
            match Second::find(&self.recording, Some(&self.second), time) {
                Ok(second) => self.second = second,
                Err((place, fault)) => self.recording.end_at(place, fault),
            }
        }
    }
}

impl Second {
    /// The first that ends at or after `time`. `last` saves a search from the start, and its map.
    fn find(
        recording: &Recording,
        last: Option<&Self>,
        time: Duration,
    ) -> Result<Self, (BlockStart, Error)> {
        let (mut place, mut map_place) = match last.filter(|last| last.place.time < time) {
            Some(last) => (last.place, last.map_place),
            None => (Recording::START, Recording::START),
        };
        let block_at = |place: BlockStart| {
            recording
                .block_at(place.byte)
                .ok_or_else(|| match recording.ending() {
                    Ending::Fault(fault) => (place, fault.clone()),
                    _ => (place, Error::Empty),
                })
        };
        let block = loop {
            let block = block_at(place)?;
            let end = place.time + block.label.duration();
            match block.label.steps {
                0 => map_place = place,
                _ if end >= time => break block,
                _ => {}
            }
            (place.byte, place.time) = (place.byte + block.size, end);
        };
        let damaged = |place: BlockStart| move |why: String| (place, place.damaged(why));
        let map = match last.filter(|last| last.map_place == map_place) {
            Some(last) => Arc::clone(&last.game_views[0].map),
            None => Arc::new(read_map(&block_at(map_place)?).map_err(damaged(map_place))?),
        };
        Ok(Self {
            place,
            map_place,
            period: block.label.period(),
            game_views: read_frames(&block, map).map_err(damaged(place))?,
        })
    }
}

fn read_map(block: &StoredBlock) -> Result<Map, String> {
    match postcard::take_from_bytes::<SeenMap>(&block.inflate()?) {
        Ok((seen, [])) if block.label.steps == 0 => seen.restore(),
        _ => Err("a map cannot be read".into()),
    }
}

fn read_frames(block: &StoredBlock, map: Arc<Map>) -> Result<Vec<GameView>, String> {
    let mut game_view = GameView {
        map,
        tick_rate: block.label.rate,
        limited_lives: false,
        me: PilotId(0),
        players: Arc::default(),
        team_scores: Vec::new(),
        view: Default::default(),
        messages: Vec::new(),
        awards: Vec::new(),
    };
    let (entries, mut game_views) = (block.inflate()?, Vec::new());
    let mut rest = &entries[..];
    for _ in 0..block.label.steps {
        let frame: StoredFrame;
        (frame, rest) = postcard::take_from_bytes(rest).map_err(|_| "a tick cannot be read")?;
        frame.restore(&mut game_view)?;
        game_views.push(game_view.clone());
    }
    match rest {
        [] => Ok(game_views),
        _ => Err("a block has too many ticks".into()),
    }
}
