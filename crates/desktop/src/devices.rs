//! Hands the keyboard's and the mouse's events to the screens, before egui sees them.

use glam::DVec2;
use winit::event::{DeviceEvent, WindowEvent};

use crate::keyboard::Keyboard;
use crate::pointer::{self, Steering, Wheel};
use crate::screens::Screens;
use crate::x11::Device;

pub(crate) struct InputDevices {
    keyboard: Keyboard,
    wheel: Wheel,
    steering: Steering,
    /// Only if the window is an X11 one.
    x11_pointer: Option<Device>,
}

impl InputDevices {
    pub(crate) fn open<T>(event_loop: &winit::event_loop::EventLoop<T>) -> Self {
        #[cfg(target_os = "linux")]
        let is_x11 = winit::platform::x11::EventLoopExtX11::is_x11(event_loop);
        #[cfg(not(target_os = "linux"))]
        let (is_x11, _) = (false, event_loop);
        Self {
            keyboard: Keyboard::open(),
            wheel: Wheel::default(),
            steering: Steering::default(),
            x11_pointer: is_x11.then(Device::open).flatten(),
        }
    }

    /// Whether the widgets are to know nothing of it.
    pub(crate) fn window_event(&mut self, event: &WindowEvent, screens: &mut Screens) -> bool {
        match event {
            WindowEvent::KeyboardInput {
                event,
                is_synthetic,
                ..
            } => {
                let key = self.keyboard.key(event);
                screens.set_keymap(*self.keyboard.keymap());
                match key {
                    Some(key) if !event.state.is_pressed() => screens.release(key),
                    // A synthetic press is of a key that was down before the window had the focus.
                    Some(key) if !event.repeat && !is_synthetic => return screens.press(key),
                    key => return event.state.is_pressed() && screens.swallows_repeat(key),
                }
            }
            // winit sends this for a change of layout too.
            WindowEvent::ModifiersChanged(modifiers) => {
                self.keyboard.is_alt_held = modifiers.state().alt_key();
                screens.set_keymap(*self.keyboard.keymap());
            }
            WindowEvent::RedrawRequested => screens.set_keymap(*self.keyboard.keymap()),
            WindowEvent::MouseInput { state, button, .. } => match pointer::button(*button) {
                Some(button) if !state.is_pressed() => screens.release(button),
                Some(button) if screens.is_steering() => return screens.press(button),
                _ => {}
            },
            WindowEvent::MouseWheel { delta, .. } if screens.is_steering() => {
                for button in self.wheel.turn(*delta) {
                    screens.press(button);
                    screens.release(button);
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                screens.move_pointer(self.steering.cursor_moved(Some(position.x)));
            }
            WindowEvent::CursorLeft { .. } => _ = self.steering.cursor_moved(None),
            WindowEvent::Focused(focused) => {
                self.keyboard.forget_held_keys();
                screens.set_focused(*focused);
            }
            _ => {}
        }
        false
    }

    pub(crate) fn device_event(&mut self, event: &DeviceEvent, screens: &mut Screens) {
        match (event, &self.x11_pointer) {
            (&DeviceEvent::MouseMotion { delta }, device) if screens.is_steering() => {
                let motion = DVec2::from(delta);
                let is_position =
                    || device.as_ref().and_then(|it| it.is_position(motion)) == Some(true);
                screens.move_pointer(self.steering.device_moved(motion, is_position));
            }
            (
                DeviceEvent::Button {
                    button: 4..=7,
                    state,
                },
                Some(_),
            ) => {
                self.wheel.is_release_next = !state.is_pressed() && screens.is_steering();
            }
            _ => {}
        }
    }
}
