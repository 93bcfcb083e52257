//! From game views to bytes.

use std::io::{self, Write};
use std::sync::Arc;

use xpilot_formats::Map;
use xpilot_pilot::{GameView, Message};

use super::privacy;
use crate::container::{FileWriter, Label, RecordingKind};
use crate::stored::views::{ScoreList, SeenMap, StoredFrame, StoredNews};

/// A crowded block ends early, well before it outgrows its limit.
const CROWDED_BYTES: usize = 1 << 20;
/// Each block repeats the latest chat, news and awards. This many of each is more than a screen shows.
const REPEATED: usize = 8;

/// Writes a pilot's recording. After an error it must not be used again; what it wrote stays good.
#[derive(Debug)]
pub struct ViewWriter<W> {
    file: FileWriter<W>,
    /// Of the last game view.
    last: Option<(Arc<Map>, u32)>,
    /// The block in the making, and the latest score list and news in it.
    label: Label,
    entries: Vec<u8>,
    score_list: Option<ScoreList>,
    news: Option<StoredNews>,
}

impl<W: Write> ViewWriter<W> {
    /// Writes the header. `out` needs no buffer.
    pub fn new(out: W) -> io::Result<Self> {
        Ok(Self {
            file: FileWriter::new(out, RecordingKind::Views)?,
            last: None,
            label: Label::default(),
            entries: Vec::new(),
            score_list: None,
            news: None,
        })
    }

    /// Adds a tick, less what is private. Of the steps of one tick it keeps the first that it is
    /// given, so a fine pace does not make the file larger.
    ///
    /// # Errors
    /// `out` fails, or the recording would pass [`MAX_BYTES`](crate::MAX_BYTES).
    pub fn write(&mut self, game_view: &GameView) -> io::Result<()> {
        let rate = Label::nearest_rate(game_view.tick_rate);
        match self
            .last
            .replace((Arc::clone(&game_view.map), game_view.view.tick))
        {
            Some((map, tick)) if Arc::ptr_eq(&map, &game_view.map) => {
                if tick == game_view.view.tick {
                    return Ok(());
                }
            }
            _ => self.change_map(&game_view.map, rate)?,
        }
        if self.label.rate != rate || self.label.is_full() || self.entries.len() > CROWDED_BYTES {
            self.cut()?;
        }
        let mut frame = StoredFrame::store(&game_view.view, &game_view.map);
        frame.score_list = if_new(&mut self.score_list, ScoreList::store(game_view));
        frame.news = if_new(&mut self.news, news(game_view));
        self.entries
            .extend(postcard::to_allocvec(&frame).map_err(io::Error::other)?);
        (self.label.steps, self.label.rate) = (self.label.steps + 1, rate);
        Ok(())
    }

    /// Writes the ticks that are waiting. Otherwise they go out a second's worth at a time.
    pub fn cut(&mut self) -> io::Result<()> {
        (self.score_list, self.news) = (None, None);
        match std::mem::take(&mut self.label) {
            Label { steps: 0, .. } => Ok(()),
            label => self.file.block(label, &std::mem::take(&mut self.entries)),
        }
    }

    /// Marks the recording as complete.
    pub fn finish(mut self) -> io::Result<W> {
        self.cut()?;
        self.file.finish()
    }

    fn change_map(&mut self, map: &Map, rate: f32) -> io::Result<()> {
        self.cut()?;
        let seen = SeenMap::store(map).map_err(io::Error::other)?;
        let entries = postcard::to_allocvec(&seen).map_err(io::Error::other)?;
        self.file.block(Label { rate, ..self.label }, &entries)
    }
}

fn if_new<T: Clone + PartialEq>(last: &mut Option<T>, now: T) -> Option<T> {
    (last.as_ref() != Some(&now)).then(|| last.insert(now).clone())
}

fn news(game_view: &GameView) -> StoredNews {
    let public = game_view.messages.iter().rev();
    let public = public.filter_map(|message| privacy::public(message, &game_view.players));
    let mut counts = [0; 2];
    let is_recent = |message: &Message| {
        let count = &mut counts[usize::from(message.is_talk())];
        *count += 1;
        *count <= REPEATED
    };
    let mut messages: Vec<_> = public.filter(is_recent).collect();
    messages.reverse();
    StoredNews::store(
        &messages,
        &game_view.awards[game_view.awards.len().saturating_sub(REPEATED)..],
    )
}
