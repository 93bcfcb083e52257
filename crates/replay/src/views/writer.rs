//! From sights to bytes.

use std::io::{self, Write};
use std::sync::Arc;

use xpilot_formats::Map;
use xpilot_pilot::Message;

use super::{Sight, privacy};
use crate::container::{Kind, Label, Sink};
use crate::stored::views::{Frame, News, Roster, SeenMap};

/// A crowded block ends early, well before it outgrows its limit.
const CROWDED_BYTES: usize = 1 << 20;
/// Each block repeats the latest chat, news and awards. This many of each is more than a screen shows.
const REPEATED: usize = 8;

/// Writes a pilot's recording. After an error it must not be used again; what it wrote stays good.
#[derive(Debug)]
pub struct ViewWriter<W> {
    sink: Sink<W>,
    /// Of the last sight.
    last: Option<(Arc<Map>, u32)>,
    /// The block in the making, and the latest roster and news in it.
    label: Label,
    entries: Vec<u8>,
    roster: Option<Roster>,
    news: Option<News>,
}

impl<W: Write> ViewWriter<W> {
    /// Writes the header. `out` needs no buffer.
    pub fn new(out: W) -> io::Result<Self> {
        Ok(Self {
            sink: Sink::new(out, Kind::Views)?,
            last: None,
            label: Label::default(),
            entries: Vec::new(),
            roster: None,
            news: None,
        })
    }

    /// Adds a tick, unless it is the same as the last one. It leaves out what is private.
    ///
    /// # Errors
    /// `out` fails, or the recording would pass [`MAX_BYTES`](crate::MAX_BYTES).
    pub fn write(&mut self, sight: &Sight) -> io::Result<()> {
        let fps = sight.fps.clamp(1, u8::MAX.into()) as u8;
        match self.last.replace((Arc::clone(&sight.map), sight.view.tick)) {
            Some((map, tick)) if Arc::ptr_eq(&map, &sight.map) => {
                if tick == sight.view.tick {
                    return Ok(());
                }
            }
            _ => self.change_map(&sight.map, fps)?,
        }
        if self.label.fps != fps || self.label.ticks >= fps || self.entries.len() > CROWDED_BYTES {
            self.cut()?;
        }
        let mut frame = Frame::store(&sight.view, &sight.map);
        frame.roster = if_new(&mut self.roster, Roster::store(sight));
        frame.news = if_new(&mut self.news, news(sight));
        self.entries
            .extend(postcard::to_allocvec(&frame).map_err(io::Error::other)?);
        (self.label.ticks, self.label.fps) = (self.label.ticks + 1, fps);
        Ok(())
    }

    /// Writes the ticks that are waiting. Otherwise they go out a second's worth at a time.
    pub fn cut(&mut self) -> io::Result<()> {
        (self.roster, self.news) = (None, None);
        match std::mem::take(&mut self.label) {
            Label { ticks: 0, .. } => Ok(()),
            label => self.sink.block(label, &std::mem::take(&mut self.entries)),
        }
    }

    /// Marks the recording as complete.
    pub fn finish(mut self) -> io::Result<W> {
        self.cut()?;
        self.sink.finish()
    }

    fn change_map(&mut self, map: &Map, fps: u8) -> io::Result<()> {
        self.cut()?;
        let seen = SeenMap::store(map).map_err(io::Error::other)?;
        let entries = postcard::to_allocvec(&seen).map_err(io::Error::other)?;
        self.sink.block(Label { fps, ..self.label }, &entries)
    }
}

fn if_new<T: Clone + PartialEq>(last: &mut Option<T>, now: T) -> Option<T> {
    (last.as_ref() != Some(&now)).then(|| last.insert(now).clone())
}

fn news(sight: &Sight) -> News {
    let public = sight.messages.iter().rev();
    let public = public.filter_map(|message| privacy::public(message, &sight.players));
    let mut counts = [0; 2];
    let is_recent = |message: &Message| {
        let count = &mut counts[usize::from(message.is_talk())];
        *count += 1;
        *count <= REPEATED
    };
    let mut messages: Vec<_> = public.filter(is_recent).collect();
    messages.reverse();
    News::store(
        &messages,
        &sight.awards[sight.awards.len().saturating_sub(REPEATED)..],
    )
}
