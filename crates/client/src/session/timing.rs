//! When inputs and pings are sent, and what each frame tells of the time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_pilot::Input;
use xpilot_wire::{ClientPacket, Extensions, Frame};

use super::{Session, Uplink};
use crate::{Game, Login};

/// About how often a ping is sent: to keep time for a forecast, and only to show how long it takes.
const PING_FOR_FORECAST: Duration = Duration::from_millis(40);
const PING_FOR_METER: Duration = Duration::from_millis(500);
/// An input that is meant for a step is sent again after this time, so that one loss does not make
/// it late. On a link that loses datagrams, inputs leave that much earlier.
const SECOND_COPY: Duration = Duration::from_millis(5);

impl Session {
    /// `now` is when it was made, if it may wait for a step.
    pub(crate) fn input(&mut self, now: Option<Instant>, input: Input, uplink: &mut Uplink) {
        let inputs = &mut uplink.unconfirmed.inputs;
        if input == inputs.keys().into() {
            return;
        }
        let steps = now.and_then(|now| self.game.as_ref()?.steps_at(now));
        inputs.push(steps.map_or(0, |steps| steps as u64 + 1), input);
        let shows_at_once = steps.is_some() || uplink.login.predicts && input.pointer != 0;
        if let Some(game) = self.game.as_mut().filter(|_| shows_at_once) {
            Arc::make_mut(game).prediction.inputs = inputs.entries();
        }
        if let Some(now) = now.filter(|_| steps.is_some()) {
            self.second_copy = Some(now + SECOND_COPY);
        }
        let packets = uplink.unconfirmed.controls(self.dialect);
        uplink.outbox.send(&packets, self.dialect);
    }

    pub(crate) fn poll_timeout(&self) -> Option<Instant> {
        self.second_copy
            .into_iter()
            .chain(self.meter.next_ping)
            .min()
    }

    pub(crate) fn handle_timeout(&mut self, now: Instant, uplink: &mut Uplink) {
        let mut packets = Vec::new();
        let is_due = self.second_copy.take_if(|due| *due <= now).is_some();
        if is_due && !uplink.unconfirmed.inputs.is_all_received() {
            packets = uplink.unconfirmed.controls(self.dialect);
        }
        if self.meter.next_ping.is_some_and(|due| due <= now) {
            packets.extend(self.ping(now, uplink));
        }
        uplink.outbox.send(&packets, self.dialect);
    }

    /// From one of the server's steps to the next.
    fn step_time(&self) -> Duration {
        if let Some(clock) = &self.clock {
            return clock.frame_time();
        }
        let steps = |game: &Arc<Game>| game.tick_rate * f32::from(game.view.step.pace().steps());
        Duration::from_secs(1).div_f32(self.game.as_ref().map_or(1.0, steps))
    }

    /// A server that has no pings confirms the keys, so those are sent under a new number.
    fn ping(&mut self, now: Instant, uplink: &mut Uplink) -> Vec<ClientPacket> {
        let has_pings = self.dialect.uses(Extensions::PREDICTION);
        let interval = match has_pings && uplink.login.predicts && !self.stands_still {
            true => PING_FOR_FORECAST,
            false => PING_FOR_METER,
        };
        self.meter.plan_ping(now, interval, self.step_time());
        let inputs = &mut uplink.unconfirmed.inputs;
        if self.stands_still || !has_pings && !inputs.is_all_received() {
            return Vec::new();
        }
        if has_pings {
            self.pings = self.pings.wrapping_add(1);
            self.meter.note_ping(now, self.pings.into());
            return vec![self.ping_packet(&uplink.login)];
        }
        inputs.renumber();
        self.meter.note_ping(now, inputs.sequence());
        uplink.unconfirmed.controls(self.dialect)
    }

    pub(super) fn ping_packet(&self, login: &Login) -> ClientPacket {
        ClientPacket::Ping {
            number: self.pings,
            frames_per_tick: login.frames_per_tick,
        }
    }

    /// Takes the answer to a ping, if the frame has one, and sets the clock by the frame.
    pub(super) fn keep_time(&mut self, now: Instant, frame: &Frame, login: &Login) {
        let step = self.step_time();
        match frame.receipt.map(|receipt| receipt.pong) {
            None => drop(self.meter.note_answer(now, frame.key_sequence, step / 2)),
            Some(None) => {}
            Some(Some(pong)) => {
                let held = step / 2 + step * pong.steps_ago.into();
                if let Some(sent) = self.meter.note_answer(now, pong.ping.into(), held) {
                    let step = frame.view.steps().saturating_sub(pong.steps_ago.into());
                    self.predictor.note_pong(now, sent, step);
                }
            }
        }
        if std::mem::take(&mut self.stands_still) || self.meter.next_ping.is_none() {
            self.meter.next_ping = Some(now + step.min(PING_FOR_FORECAST));
        }
        if login.predicts && !login.watches {
            let spare = SECOND_COPY * (self.meter.quality().loss > 0.0).into();
            self.predictor.keep_time(now, &frame.view, spare);
        }
    }

    /// Whether the frame shows a later step than any before it.
    pub(super) fn is_news(&mut self, frame: &Frame) -> bool {
        let number = frame.receipt.map_or(frame.view.tick as u16, |it| it.frame);
        let latest = self.newest;
        // An original server leaves out frames for a pilot who is out of play, and those are no loss.
        let is_out = frame.view.hud.paused || frame.view.hud.game_over;
        if is_out && self.dialect.extensions().is_none() && frame.view.steps() > latest + 1 {
            self.meter.pass_over_gap();
        }
        if self.meter.note_frame(number) && frame.view.steps() == latest {
            self.stands_still = true;
            self.predictor.stop_time();
            self.meter.forget_pings();
        }
        let is_news = frame.view.tick > 0 && frame.view.steps() > latest;
        if is_news {
            self.newest = frame.view.steps();
        }
        is_news
    }
}
