//! What one connection's page has been told, and what it is to be told next.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::ws::Message;
use glam::{Vec2, vec2};
use xpilot_client::Game;
use xpilot_cockpit::Cockpit;
use xpilot_formats::{Map, printable};
use xpilot_motion::Movement;
use xpilot_pilot::{Handling, Pace, Viewport};
use xpilot_scene::Layout;

use super::deck::Deck;
use super::{FRAMES_PER_TICK, Stage};
use crate::messages::{Screen, ToPage};
use crate::metrics::Counters;
use crate::steering::{Inputs, ShipStatus, Turning};
use crate::stream::{Encoder, Header};

/// Where the cockpit predicts, a view is drawn again to show what the pilot has done since.
const DRAWINGS_PER_VIEW: u8 = 2;

pub(super) fn layout(screen: Screen) -> Layout {
    let size = Vec2::from(screen.size.map(f32::from));
    // A phone draws the world smaller, or its pilot would be shot by ships out of sight.
    let factor = if size.min_element() < 500.0 {
        1.25
    } else {
        1.0
    };
    let size = size.clamp(Vec2::splat(200.0), Vec2::splat(8192.0));
    let layout = Layout::new(size).with_scale_factor(factor);
    let foot = vec2(layout.view_left(), screen.foot.into());
    match foot.min_element() > 0.0 {
        true => layout.keeping_free(vec2(0.0, size.y - foot.y), foot),
        false => layout,
    }
}

pub(crate) struct Page {
    /// To be sent, in order.
    pub(crate) outbox: Vec<Message>,
    /// To the browser and back.
    pub(crate) round_trip: Duration,
    pub(super) inputs: Inputs,
    layout: Layout,
    deck: Deck,
    /// `None` while the page has been told to wait.
    stream: Option<MapStream>,
    /// The place in the queue that the page was last told to wait at.
    waiting: Option<Option<u16>>,
    /// How many of this map's messages the pilot has had.
    pub(super) lines: usize,
    /// Whether the pilot has done something since the last drawing.
    pub(super) has_acted: bool,
    /// As the page was last told.
    has_help: bool,
    is_paused: bool,
    stage: Option<Stage>,
    turning: Option<(Handling, Pace, f32)>,
    sent: u64,
    seen: u64,
    /// How many frames may be on their way.
    room: u64,
}

/// The frames of one map.
struct MapStream {
    map: Arc<Map>,
    encoder: Encoder,
    /// When the latest view arrived.
    latest: Option<Instant>,
    header: Header,
    /// How many times that view has been drawn.
    drawings: u8,
}

impl Page {
    /// A page that comes back to a game has its earlier messages.
    pub(super) fn new(screen: Screen, lines: usize) -> Self {
        Self {
            outbox: Vec::new(),
            round_trip: Duration::ZERO,
            inputs: Inputs::default(),
            layout: layout(screen),
            deck: Deck::default(),
            stream: None,
            waiting: None,
            lines,
            has_acted: false,
            has_help: false,
            is_paused: false,
            stage: None,
            turning: None,
            sent: 0,
            seen: 0,
            room: 1,
        }
    }

    pub(super) fn tell(&mut self, message: &ToPage) {
        self.outbox.push(message.into());
    }

    /// Gives what to ask the server for.
    pub(super) fn resize(&mut self, screen: Screen) -> Viewport {
        self.layout = layout(screen);
        let width = self.layout.view_left();
        self.tell(&ToPage::Panel { width });
        Viewport {
            size: self.layout.view_size(),
            ..Viewport::default()
        }
    }

    pub(super) fn set_reading(&mut self, help: bool, paused: bool) {
        if (self.has_help, self.is_paused) != (help, paused) {
            (self.has_help, self.is_paused, self.has_acted) = (help, paused, true);
            self.tell(&ToPage::Reading { help, paused });
        }
    }

    pub(super) fn set_stage(&mut self, stage: Option<Stage>) {
        if std::mem::replace(&mut self.stage, stage) != stage {
            self.tell(&ToPage::Lesson { stage });
        }
    }

    pub(super) fn is_behind(&self) -> bool {
        self.sent - self.seen >= self.room
    }

    pub(super) fn has_seen(&mut self, frames: u64) {
        self.seen = frames.min(self.sent);
    }

    fn leave_map(&mut self) {
        (self.stream, self.lines) = (None, 0);
        self.inputs.start_again();
        self.deck.leave_map();
    }

    pub(super) fn wait(&mut self, queue: Option<u16>) {
        self.leave_map();
        if self.waiting.replace(queue) != Some(queue) {
            self.tell(&ToPage::Connecting { queue });
        }
    }

    /// Sends the game's view, unless the page has that or is behind with earlier ones.
    pub(super) fn show(
        &mut self,
        now: Instant,
        game: &Game,
        cockpit: &mut Cockpit,
        counters: &Counters,
    ) {
        self.waiting = None;
        let (page_predicts, step) = (!cockpit.options.predicts, game.view.step);
        if page_predicts {
            self.tell_turning(game);
        }
        // A lesson goes from one map to the next with no wait between.
        if (self.stream.as_ref()).is_some_and(|it| !Arc::ptr_eq(&it.map, &game.map)) {
            self.leave_map();
        }
        let stream = self.stream.get_or_insert_with(|| {
            let name = printable(game.map.name());
            self.outbox.push((&ToPage::Map { name }).into());
            MapStream {
                map: Arc::clone(&game.map),
                encoder: Encoder::default(),
                latest: None,
                header: Header::default(),
                drawings: 0,
            }
        });
        let last = stream.latest.replace(game.view_arrived);
        if last != Some(game.view_arrived) {
            let was_skipped = last.is_some() && stream.drawings == 0;
            counters.skipped_frames.add(was_skipped.into());
            stream.drawings = 0;
            stream.header.tick_rate = game.tick_rate;
            // A forecast is drawn to be right from when its view arrived, and has a steady clock already.
            stream.header.time = match last.filter(|_| !page_predicts && game.rules().is_some()) {
                Some(last) => {
                    let seconds = game.view_arrived.duration_since(last).as_secs_f64();
                    stream.header.time + seconds * f64::from(game.tick_rate)
                }
                None => f64::from(game.view.tick) + f64::from(step.span()[1]),
            };
            stream.header.applied = self.inputs.follow(game);
        }
        let is_new_view = stream.drawings == 0;
        // A paused game has no next view to bring the pilot's doings to the screen.
        let may_draw_again =
            self.is_paused || !page_predicts && stream.drawings < DRAWINGS_PER_VIEW;
        let is_due = is_new_view || self.has_acted && may_draw_again;
        // Half a second's frames may be on their way. More would only lie in a queue and grow old.
        // Further drawings get half of that room, so that they never cost a view its own.
        let rate = game.tick_rate * f32::from(step.pace().steps().min(FRAMES_PER_TICK));
        self.room = ((rate / 2.0) as u64).clamp(4, 60);
        if !is_due || self.sent - self.seen >= self.room >> u8::from(!is_new_view) {
            return;
        }
        (stream.drawings, self.has_acted) = (stream.drawings.saturating_add(1), false);
        if !cockpit.draw(now, self.layout) && !is_new_view {
            return;
        }
        let Some(scene) = cockpit.scene() else { return };
        stream.header.ship = page_predicts.then(|| ShipStatus::of(game)).flatten();
        let frame = (stream.encoder).encode(scene.frame(), scene.shapes(), stream.header);
        self.sent += 1;
        counters.frames.add(1);
        counters.frame_bytes.add(frame.len());
        self.outbox.push(Message::binary(frame));
        self.tell_lines(game);
        self.tell_cues(cockpit);
        for news in self.deck.news(game, cockpit, self.stage.is_some()) {
            self.tell(&news);
        }
    }

    /// Of the last frame.
    #[cfg(test)]
    pub(super) fn header(&self) -> Header {
        self.stream.as_ref().map(|it| it.header).unwrap_or_default()
    }

    fn tell_turning(&mut self, game: &Game) {
        // The instruments show the handling rounded, so they serve only until there is a ship.
        let exact = game.own_craft().map(|(_, controls)| controls.handling);
        let known = exact.or(self.turning.map(|(handling, ..)| handling));
        let (handling, pace) = (
            known.unwrap_or(game.view.hud.handling),
            game.view.step.pace(),
        );
        let turning = Some((handling, pace, game.tick_rate));
        if std::mem::replace(&mut self.turning, turning) != turning {
            self.tell(&ToPage::Turning(Turning::new(
                handling,
                pace,
                Movement::on(&game.map),
                game.tick_rate,
            )));
        }
    }

    fn tell_lines(&mut self, game: &Game) {
        let new = game.message_count.saturating_sub(self.lines);
        self.lines = game.message_count;
        let new = &game.messages[game.messages.len().saturating_sub(new)..];
        if !new.is_empty() {
            let lines = new.iter().map(|message| message.text.clone()).collect();
            self.tell(&ToPage::Lines { lines });
        }
    }

    fn tell_cues(&mut self, cockpit: &mut Cockpit) {
        let cues = cockpit.take_cues().into_iter().map(|cue| {
            let [volume, pan] = [cue.volume, cue.pan].map(|it| (it * 100.0).round());
            (cue.sound as usize, volume as u8, pan as i8)
        });
        let cues: Vec<_> = cues.collect();
        if !cues.is_empty() {
            self.tell(&ToPage::Cues { cues });
        }
    }
}
