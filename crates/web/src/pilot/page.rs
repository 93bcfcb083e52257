//! What one connection has been shown.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::ws::Message;
use glam::Vec2;
use xpilot_client::Game;
use xpilot_cockpit::Cockpit;
use xpilot_formats::{Map, printable};
use xpilot_pilot::Viewport;
use xpilot_scene::Layout;

use crate::messages::ToPage;
use crate::metrics::Counters;
use crate::socket::Socket;
use crate::stream::Encoder;

const DRAWINGS_PER_TICK: u8 = 2;

pub(super) fn layout(size: [u16; 2]) -> Layout {
    let size = Vec2::from(size.map(f32::from));
    // A phone draws the world smaller, or its pilot would be shot by ships out of sight.
    let factor = if size.min_element() < 500.0 {
        1.25
    } else {
        1.0
    };
    Layout::new(size.clamp(Vec2::splat(200.0), Vec2::splat(8192.0))).with_scale_factor(factor)
}

pub(crate) struct Page {
    pub(crate) socket: Socket,
    layout: Layout,
    /// `None` while the page has been told to wait.
    stream: Option<MapStream>,
    /// The place in the queue that the page was last told to wait at.
    waiting: Option<Option<u16>>,
    /// How many of this map's messages the pilot has had.
    pub(super) lines: usize,
    /// Whether the pilot has done something since the last drawing.
    is_stirred: bool,
    /// As the page was last told.
    has_help: bool,
    is_paused: bool,
    sent: u64,
    seen: u64,
}

/// The frames of one map.
struct MapStream {
    map: Arc<Map>,
    encoder: Encoder,
    /// When the latest view arrived.
    latest: Option<Instant>,
    /// How many times that has been drawn.
    drawings: u8,
}

impl Page {
    /// A page that comes back to a game has its earlier messages.
    pub(super) fn new(socket: Socket, size: [u16; 2], lines: usize) -> Self {
        Self {
            socket,
            layout: layout(size),
            stream: None,
            waiting: None,
            lines,
            is_stirred: false,
            has_help: false,
            is_paused: false,
            sent: 0,
            seen: 0,
        }
    }

    /// Gives what to ask the server for.
    pub(super) fn resize(&mut self, size: [u16; 2]) -> Viewport {
        self.layout = layout(size);
        Viewport {
            size: self.layout.view_size(),
            ..Viewport::default()
        }
    }

    /// A turn of one's own shows before the next tick does.
    pub(super) fn stir(&mut self) {
        self.is_stirred = true;
    }

    pub(super) fn set_reading(&mut self, help: bool, paused: bool) {
        if (self.has_help, self.is_paused) != (help, paused) {
            (self.has_help, self.is_paused) = (help, paused);
            self.socket.tell(&ToPage::Reading { help, paused });
            self.stir();
        }
    }

    pub(super) fn has_seen(&mut self, frames: u64) {
        self.seen = frames.min(self.sent);
    }

    pub(super) fn wait(&mut self, queue: Option<u16>) {
        (self.stream, self.lines) = (None, 0);
        if self.waiting.replace(queue) != Some(queue) {
            self.socket.tell(&ToPage::Connecting { queue });
        }
    }

    /// Sends the game's view, unless the page has that or is behind with earlier ones.
    pub(super) fn show(&mut self, game: &Game, cockpit: &mut Cockpit, counters: &Counters) {
        self.waiting = None;
        self.stream
            .take_if(|stream| !Arc::ptr_eq(&stream.map, &game.map));
        let stream = self.stream.get_or_insert_with(|| {
            let name = printable(game.map.name());
            self.socket.tell(&ToPage::Map { name });
            MapStream {
                map: Arc::clone(&game.map),
                encoder: Encoder::default(),
                latest: None,
                drawings: 0,
            }
        });
        let is_first = stream.latest.is_none();
        if stream.latest.replace(game.view_arrived) != Some(game.view_arrived) {
            let was_skipped = !is_first && stream.drawings == 0;
            counters.skipped_frames.add(was_skipped.into());
            stream.drawings = 0;
        }
        let is_new_tick = stream.drawings == 0;
        // A paused game has no next tick to bring the pilot's doings to the screen.
        let may_draw_again = stream.drawings < DRAWINGS_PER_TICK || self.is_paused;
        let is_due = is_new_tick || self.is_stirred && may_draw_again;
        // Half a second's frames may be on their way. More would only lie in a queue and grow old.
        // Those between ticks get half of that room, so that they never cost a tick its own.
        let room = u64::from(game.fps / 2).clamp(4, 60) >> u8::from(!is_new_tick);
        if !is_due || self.sent - self.seen >= room {
            return;
        }
        (stream.drawings, self.is_stirred) = (stream.drawings.saturating_add(1), false);
        if !cockpit.draw(self.layout) && !is_new_tick {
            return;
        }
        let Some(scene) = cockpit.scene() else { return };
        let rate = if cockpit.options.smooth { game.fps } else { 0 };
        let frame = (stream.encoder).encode(scene.frame(), scene.shapes(), rate, is_new_tick);
        self.sent += 1;
        counters.frames.add(1);
        counters.frame_bytes.add(frame.len());
        self.socket.send(Message::binary(frame));
        self.tell_lines(game);
        self.tell_cues(cockpit);
    }

    fn tell_lines(&mut self, game: &Game) {
        let new = game.message_count.saturating_sub(self.lines);
        self.lines = game.message_count;
        let new = &game.messages[game.messages.len().saturating_sub(new)..];
        if !new.is_empty() {
            let lines = new.iter().map(|message| message.text.clone()).collect();
            self.socket.tell(&ToPage::Lines { lines });
        }
    }

    fn tell_cues(&mut self, cockpit: &mut Cockpit) {
        let cues = cockpit.take_cues().into_iter().map(|cue| {
            let [volume, pan] = [cue.volume, cue.pan].map(|it| (it * 100.0).round());
            (cue.sound as usize, volume as u8, pan as i8)
        });
        let cues: Vec<_> = cues.collect();
        if !cues.is_empty() {
            self.socket.tell(&ToPage::Cues { cues });
        }
    }
}
