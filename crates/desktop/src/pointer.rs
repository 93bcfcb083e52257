//! From winit's pointer to buttons, notches of the wheel and steps to the right.

use glam::DVec2;
use winit::event::{MouseButton, MouseScrollDelta};
use xpilot_client::controls::Keysym;

/// A mouse seldom moves further in one report, and a position is seldom nearer to the corner.
const LONG_STEP: f64 = 48.0;
/// Of a touchpad's scrolling. The page counts alike.
const PIXELS_PER_NOTCH: f64 = 100.0;
/// In one report. A flung touchpad must not press a key by the hundred.
const MOST_NOTCHES: usize = 4;

pub(crate) fn button(button: MouseButton) -> Option<Keysym> {
    Keysym::from_button(match button {
        MouseButton::Left => 1,
        MouseButton::Middle => 2,
        MouseButton::Right => 3,
        _ => return None,
    })
}

/// A fine wheel or a touchpad reports fractions of a notch, which are added up.
#[derive(Default)]
pub(crate) struct Wheel {
    /// Upwards, and less than a notch.
    turned: f64,
    /// Where X11 has the wheel as buttons, winit reports a notch for the release as for the press.
    pub(crate) is_release_next: bool,
}

impl Wheel {
    /// Gives the wheel's button once for each whole notch.
    pub(crate) fn turn(&mut self, delta: MouseScrollDelta) -> Vec<Keysym> {
        let up = match delta {
            _ if std::mem::take(&mut self.is_release_next) => 0.0,
            MouseScrollDelta::LineDelta(_, lines) => lines.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
        };
        if up * self.turned < 0.0 {
            self.turned = 0.0;
        }
        self.turned += up;
        // The fractions of one notch may add up to a hair less than 1.
        let notches = (self.turned * 1.001).trunc();
        self.turned -= notches;
        let button = Keysym::from_button(if notches > 0.0 { 4 } else { 5 });
        let count = MOST_NOTCHES.min(notches.abs() as usize);
        std::iter::repeat_n(button, count).flatten().collect()
    }
}

/// On X11, winit passes on a device's motion as a step even if it is a position, as that of a tablet,
/// a virtual machine or a remote desktop is. Such a device steers by how far it moves the cursor.
#[derive(Default)]
pub(crate) struct Steering {
    gives_positions: bool,
    /// In the window's pixels.
    cursor: Option<f64>,
}

impl Steering {
    /// Gives the step to steer by. `is_position` costs a question to the X server, so it is called
    /// only for a motion that is unlike those before.
    pub(crate) fn device_moved(
        &mut self,
        motion: DVec2,
        is_position: impl FnOnce() -> bool,
    ) -> f64 {
        if (motion.length() > LONG_STEP) != self.gives_positions {
            self.gives_positions = is_position();
        }
        if self.gives_positions { 0.0 } else { motion.x }
    }

    /// Likewise. `x` is `None` as the cursor leaves the window.
    pub(crate) fn cursor_moved(&mut self, x: Option<f64>) -> f64 {
        match (std::mem::replace(&mut self.cursor, x), x) {
            (Some(before), Some(now)) if self.gives_positions => now - before,
            _ => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn the_wheel_presses_once_for_each_whole_notch() {
        let mut wheel = Wheel::default();
        let mut turn = |lines: &[f32]| -> Vec<_> {
            let turns = lines.iter().map(|&up| MouseScrollDelta::LineDelta(0.0, up));
            turns.flat_map(|delta| wheel.turn(delta)).collect()
        };
        let [up, down] = [4, 5].map(|number| Keysym::from_button(number).unwrap());
        assert_eq!(turn(&[1.0 / 12.0; 12]), [up]);
        assert_eq!(turn(&[0.125; 7]), []);
        assert_eq!(turn(&[-1.0]), [down]);
        assert_eq!(turn(&[2.0, 0.0]), [up, up]);
    }

    #[test]
    fn a_tablet_steers_by_its_cursor_and_a_mouse_by_its_steps() {
        let mut steering = Steering::default();
        steering.cursor_moved(Some(400.0));
        let mut report = |motion, is_position, cursor| {
            steering.device_moved(motion, || is_position) + steering.cursor_moved(Some(cursor))
        };
        assert_eq!(report(dvec2(16_500.0, 9000.0), true, 403.0), 3.0);
        assert_eq!(report(dvec2(16_300.0, 9000.0), true, 398.0), -5.0);
        assert_eq!(report(dvec2(7.0, 1.0), false, 412.0), 7.0);
        assert_eq!(report(dvec2(-200.0, 0.0), false, 0.0), -200.0);
    }
}
