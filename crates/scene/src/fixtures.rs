//! Map symbols of several pieces, which look the same in a game and in a picture.

use glam::{Vec2, vec2};

use crate::art::Art;
use crate::art::symbols::{SIDE, checkpoint_name};
use crate::pen::{Pen, STEP, turned_by};
use crate::rect::Rect;
use crate::{Colour, Text};

impl Pen<'_> {
    /// `level` is from 0 to 1. Gives the room that it takes.
    pub(crate) fn fuel_station(&mut self, at: Vec2, level: f32) -> Rect {
        let tank = Rect::around(at, Vec2::splat(SIDE - 8.0));
        let fuel = Rect::new(tank.min, tank.size() * vec2(1.0, level));
        // It is opaque, so that the level shows on any ground.
        self.fill(tank, Colour::hex(0x32_1c2d));
        self.fill(fuel, Colour::RED.faded(0.55));
        self.border(tank, Colour::RED);
        self.write(Text::new("F", at, 16.0, Colour::WHITE.faded(0.85)).centred());
        tank
    }

    /// Two rings roll round inside a third.
    pub(crate) fn wormhole(&mut self, at: Vec2, ticks: f32) {
        const STEPS: i32 = -8;
        self.put(Art::Wormhole, at, Colour::RED)
            .turned(turned_by(ticks, STEPS))
            .spinning(STEPS as f32 * STEP);
    }

    pub(crate) fn checkpoint(&mut self, place: u8, at: Vec2, colour: Colour) {
        self.put(Art::Checkpoint, at, colour);
        self.write(Text::new(&checkpoint_name(place), at, 14.0, colour).centred());
    }

    pub(crate) fn item_concentrator(&mut self, at: Vec2, ticks: f32) {
        self.concentrator(at, ticks, 3, [14.0, 11.0, 7.0]);
    }

    pub(crate) fn asteroid_concentrator(&mut self, at: Vec2, ticks: f32) {
        self.concentrator(at, ticks, 4, [16.0, 12.0, 8.0]);
    }

    /// Three polygons circle the block's centre, each spinning at its own speed.
    fn concentrator(&mut self, at: Vec2, ticks: f32, corners: u8, radii: [f32; 3]) {
        const ORBITS: [(f32, f32); 3] = [(3.0, 0.0), (5.0, 3.0), (8.0, 5.0)];
        for ((speed, radius), (orbit, phase)) in (1..).zip(radii).zip(ORBITS) {
            let [now, next] = [ticks, ticks + 1.0]
                .map(|ticks| at + orbit * Vec2::from_angle(turned_by(ticks, -5) - phase * STEP));
            self.put(Art::Polygon(corners), now, Colour::RED)
                .moving(next - now)
                .turned(turned_by(ticks, -speed))
                .spinning(-speed as f32 * STEP)
                .scaled(radius);
        }
    }
}
