//! What the pilot has asked for, and the server has yet to confirm.
//!
//! Nothing upward is reliable, so each kind of request is repeated in its own way.

use glam::IVec2;
use xpilot_pilot::{Control, HandlingSet, Key, Keys, Modifiers, Viewport};
use xpilot_wire::{ClientPacket, Dialect, Extensions, Frame};

use crate::input_log::InputLog;

/// With these the server changes the handling, which a repeated setting would undo.
const HANDLING_KEYS: [Key; 5] = [
    Key::SwapSettings,
    Key::IncreasePower,
    Key::DecreasePower,
    Key::IncreaseTurnSpeed,
    Key::DecreaseTurnSpeed,
];
/// A frame shows the view's size but not its share of sparks, so a change is sent this often.
const DISPLAY_REPEATS: u8 = 3;
/// The finest scale of heat that sparks come in.
const SPARK_COLOURS: u8 = 8;
/// A forecast moves the view and all in it, so a frame must reach so many pixels beyond each edge.
const FORECAST_MARGIN: i32 = 64;

#[derive(Debug)]
pub(crate) struct Unconfirmed {
    pub(crate) inputs: InputLog,
    /// Settings have no answer of their own, so they travel with the keys until those are confirmed.
    settings: Vec<(HandlingSet, Control, f32)>,
    /// The modifier banks do the same.
    banks: Option<[Modifiers; Modifiers::BANKS]>,
    pub(crate) viewport: Viewport,
    display_repeats: u8,
    predicts: bool,
    /// A spectator's frames are shared, and so may be larger than it has asked for.
    pub(crate) shares_frames: bool,
    /// The latest frame shows no turn resistance.
    turns_exactly: bool,
}

impl Unconfirmed {
    pub(crate) fn new(viewport: Viewport, predicts: bool) -> Self {
        Self {
            inputs: InputLog::default(),
            settings: Vec::new(),
            banks: None,
            viewport,
            display_repeats: 0,
            predicts,
            shares_frames: false,
            turns_exactly: false,
        }
    }

    /// For a new connection, whose counters start afresh. Held keys stay held.
    pub(crate) fn start_again(&mut self) {
        let keys = self.inputs.keys();
        *self = Self::new(self.viewport, self.predicts);
        if keys != Keys::NONE {
            self.inputs.push(0, keys.into());
        }
    }

    pub(crate) fn tune(&mut self, set: HandlingSet, control: Control, value: f32) {
        self.settings.retain(|&(s, c, _)| (s, c) != (set, control));
        self.settings.push((set, control, value));
        self.inputs.renumber();
    }

    pub(crate) fn fill_banks(&mut self, banks: [Modifiers; Modifiers::BANKS]) {
        self.banks = Some(banks);
        self.inputs.renumber();
    }

    pub(crate) fn look(&mut self, viewport: Viewport) {
        if viewport != self.viewport {
            (self.viewport, self.display_repeats) = (viewport, DISPLAY_REPEATS);
        }
    }

    /// For one datagram.
    pub(crate) fn controls(&mut self, dialect: Dialect) -> Vec<ClientPacket> {
        let tune = |&(set, control, value)| ClientPacket::Tune(set, control, value);
        let mut packets: Vec<_> = self.settings.iter().map(tune).collect();
        packets.extend(self.banks.iter().flat_map(bank_packets));
        if (HANDLING_KEYS.iter()).any(|&key| self.inputs.keys().contains(key)) {
            self.settings.clear();
        }
        let is_exact = self.turns_exactly && self.settings.is_empty();
        packets.extend(self.inputs.take_pointer(dialect, is_exact));
        packets.extend(self.inputs.packets(dialect));
        packets
    }

    pub(crate) fn wanted_viewport(&self, dialect: Dialect) -> Viewport {
        let is_ahead = self.predicts && !self.shares_frames && dialect.uses(Extensions::PREDICTION);
        let margins = IVec2::splat(2 * FORECAST_MARGIN * i32::from(is_ahead));
        dialect.fit(Viewport {
            size: self.viewport.size.saturating_add(margins),
            ..self.viewport
        })
    }

    pub(crate) fn display(&self, dialect: Dialect) -> ClientPacket {
        ClientPacket::Display {
            viewport: self.wanted_viewport(dialect),
            spark_colours: SPARK_COLOURS,
        }
    }

    /// Adds to `answer` whatever `frame` shows to be outstanding.
    pub(crate) fn repeat(
        &mut self,
        frame: &Frame,
        dialect: Dialect,
        answer: &mut Vec<ClientPacket>,
    ) {
        self.inputs.confirm(frame.key_sequence, frame.applied());
        self.turns_exactly = frame.view.hud.handling.turn_resistance == 0.0;
        if self.inputs.is_all_received() || self.shares_frames {
            self.settings.clear();
            self.banks = None;
        } else {
            answer.extend(self.controls(dialect));
        }
        let wrong_size =
            frame.view.blinded == 0 && frame.view.size != self.wanted_viewport(dialect).size;
        if wrong_size || self.display_repeats > 0 {
            self.display_repeats = self.display_repeats.saturating_sub(1);
            answer.push(self.display(dialect));
        }
    }
}

pub(crate) fn bank_packets(
    banks: &[Modifiers; Modifiers::BANKS],
) -> impl Iterator<Item = ClientPacket> {
    (0..).zip(banks).map(|(bank, modifiers)| {
        let modifiers = modifiers.to_string();
        ClientPacket::ModifierBank { bank, modifiers }
    })
}
