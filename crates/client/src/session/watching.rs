//! A connection that only watches.

use xpilot_pilot::{Follow, Keys, PilotId, View};
use xpilot_wire::{ClientPacket, Extensions, Frame};

use super::{Session, Uplink};

/// In pixels, since an original server rounds.
const AT_THE_CENTRE: f32 = 2.0;

impl Session {
    /// Whether the server has taken us for a spectator, and not for a pilot.
    pub(crate) fn is_spectator(&self) -> bool {
        self.record.is_spectator
    }

    pub(crate) fn follow(&mut self, whom: Follow, uplink: &mut Uplink) {
        uplink.watcher.follow(whom, self.record.players());
        if self.is_spectator() {
            let packet = ClientPacket::Follow(uplink.watcher.choice);
            uplink.outbox.send(&[packet], self.dialect);
        }
        self.publish(uplink);
    }

    /// Notes whom a frame follows, or that the watching is over.
    pub(super) fn watch(&mut self, frame: &Frame, uplink: &mut Uplink) {
        let (view, watcher) = (&frame.view, &mut uplink.watcher);
        watcher
            .choice
            .take_if(|&mut id| self.record.player(id).is_none());
        if self.is_spectator() {
            watcher.followed = frame.eyes;
            return;
        }
        let is_flying_again = watcher.wants_to_play && view.blinded == 0 && !view.hud.paused;
        if self.dialect.uses(Extensions::PRESENCE) || is_flying_again {
            // NG would pause again if the key stayed down.
            uplink.unconfirmed.inputs.push(0, Keys::NONE.into());
            return uplink.stop_watching();
        }
        let eyes = frame.eyes.or_else(|| ship_at_the_centre(view));
        watcher.followed = eyes.filter(|&id| Some(id) != self.record.me);
        let Some(game) = &self.game else { return };
        // An original server takes one state of the keys at a time, so each waits for the last.
        let inputs = &mut uplink.unconfirmed.inputs;
        if !inputs.is_all_received() {
            return;
        }
        if inputs.keys() != Keys::NONE {
            inputs.push(0, Keys::NONE.into());
        } else if let Some(key) = watcher.key(view, game.tick_rate, game.pause_wait().is_none()) {
            inputs.push(0, Keys::from_iter([key]).into());
        }
    }
}

fn ship_at_the_centre(view: &View) -> Option<PilotId> {
    let mut ships = view.ships.iter();
    Some(
        ships
            .find(|it| it.position.distance(view.centre) < AT_THE_CENTRE)?
            .pilot,
    )
}
