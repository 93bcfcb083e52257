//! What winit does not tell, and an X server does: what the keys type before they are pressed, and
//! whether a pointer gives positions. Each has a connection of its own.

use glam::DVec2;
use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xinput::{ConnectionExt as _, ValuatorMode};
use x11rb::protocol::xkb::{self, ConnectionExt as _, EventType, MapPart, StatePart};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};
use x11rb::rust_connection::RustConnection;
use xpilot_client::controls::{Keymap, Keysym};

use crate::key_place::place;

const KEYBOARD: xkb::DeviceSpec = 0x100;
/// X's key codes are Linux's plus this.
const FIRST_KEY_CODE: u8 = 8;

/// The keyboard's layouts. Under Wayland they come from Xwayland, if that is there.
pub(crate) struct Layouts(RustConnection);

impl Layouts {
    pub(crate) fn open() -> Option<Self> {
        Self::of(None)
    }

    fn of(display: Option<&str>) -> Option<Self> {
        let (server, _) = RustConnection::connect(display).ok()?;
        server.xkb_use_extension(1, 0).ok()?.reply().ok()?;
        // Of the keyboard's state only the group, which is the active layout, is of interest.
        let group = xkb::SelectEventsAux::new().state_notify(xkb::SelectEventsAuxStateNotify {
            affect_state: StatePart::GROUP_STATE,
            state_details: StatePart::GROUP_STATE,
        });
        let (none, symbols) = (EventType::from(0_u16), MapPart::KEY_SYMS);
        let maps = EventType::NEW_KEYBOARD_NOTIFY | EventType::MAP_NOTIFY;
        let request = server.xkb_select_events(KEYBOARD, none, maps, symbols, symbols, &group);
        request.ok()?.check().ok()?;
        Some(Self(server))
    }

    /// Since the last call. It does not wait for the server.
    pub(crate) fn has_changed(&self) -> bool {
        std::iter::from_fn(|| self.0.poll_for_event().ok()?).count() > 0
    }

    pub(crate) fn current(&self) -> Option<Keymap> {
        let request = xkb::GetMapRequest {
            device_spec: KEYBOARD,
            full: MapPart::KEY_SYMS,
            ..Default::default()
        };
        let map = self.0.send_trait_request_with_reply(request).ok()?;
        let group = self.0.xkb_get_state(KEYBOARD).ok()?.reply().ok()?.group;
        let map = map.reply().ok()?;
        let mut keymap = Keymap::default();
        for (code, key) in (map.first_key_sym..=u8::MAX).zip(map.map.syms_rtrn?) {
            // A key has a row of symbols for each layout, and one with fewer rows wraps round.
            let row = u8::from(group) % (key.group_info & 0xf).max(1);
            let symbol = key.syms.get(usize::from(row) * usize::from(key.width));
            let code = PhysicalKey::from_scancode(code.saturating_sub(FIRST_KEY_CODE).into());
            if let (Some(place), Some(&symbol)) = (place(code), symbol) {
                keymap.learn(place, Keysym::from_x(symbol));
            }
        }
        Some(keymap)
    }
}

/// The device that last moved the pointer.
pub(crate) struct Device {
    server: RustConnection,
    root: Window,
    id: u16,
}

impl Device {
    pub(crate) fn open() -> Option<Self> {
        let (server, screen) = RustConnection::connect(None).ok()?;
        server.xinput_xi_query_version(2, 0).ok()?.reply().ok()?;
        let root = server.setup().roots.get(screen)?.root;
        // This gives the connection a pointer, which the next request names.
        server.query_pointer(root).ok()?.reply().ok()?;
        let id = server
            .xinput_xi_get_client_pointer(0)
            .ok()?
            .reply()
            .ok()?
            .deviceid;
        Some(Self { server, root, id })
    }

    /// Whether a motion that it has just reported is a position, and not a step.
    pub(crate) fn is_position(&self, motion: DVec2) -> Option<bool> {
        let devices = self.server.xinput_xi_query_device(self.id).ok()?;
        let pointer = self.server.query_pointer(self.root).ok()?.reply().ok()?;
        let is_absolute = (devices.reply().ok()?.infos.iter())
            .flat_map(|device| &device.classes)
            .filter_map(|class| class.data.as_valuator())
            .any(|axis| axis.number == 0 && axis.mode == ValuatorMode::ABSOLUTE);
        // A remote desktop sends the screen's positions through a device that claims to give steps.
        let on_screen = DVec2::new(pointer.root_x.into(), pointer.root_y.into());
        Some(is_absolute || motion.distance(on_screen) < motion.length() / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::process::{Child, Command, Stdio};

    use super::*;

    struct Xvfb(Child);

    impl Drop for Xvfb {
        fn drop(&mut self) {
            self.0.kill().unwrap();
            self.0.wait().unwrap();
        }
    }

    #[test]
    #[ignore = "needs Xvfb and setxkbmap"]
    fn the_keys_have_their_local_names_before_any_is_pressed() {
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -nolisten tcp -noreset".split(' '));
        let mut xvfb = Xvfb(command.stdout(Stdio::piped()).spawn().unwrap());
        let number = BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.unwrap().unwrap());
        let layouts = Layouts::of(Some(&display)).unwrap();
        let labels = || {
            let keymap = layouts.current().unwrap();
            let places = ["@a", "@y", "@2", "@equal", "@bracketleft", "@semicolon"];
            places
                .map(|name| keymap.label(Keysym::from_name(name).unwrap()))
                .join(" ")
        };
        for (layout, expected) in [
            ("de", "A Z 2 ´ Ü Ö"),
            ("fr", "Q Y É = ^ M"),
            ("us,ru", "A Y 2 = [ ;"),
        ] {
            let mut setxkbmap = Command::new("setxkbmap");
            assert!(
                setxkbmap
                    .args(["-display", &display, layout])
                    .status()
                    .unwrap()
                    .success()
            );
            assert_eq!(labels(), expected);
            assert!(layouts.has_changed() && !layouts.has_changed());
        }
        // This is what the key that switches between two layouts does.
        let second = xkb::LatchLockStateRequest {
            device_spec: KEYBOARD,
            lock_group: true,
            group_lock: xkb::Group::M2,
            ..Default::default()
        };
        layouts
            .0
            .send_trait_request_without_reply(second)
            .unwrap()
            .check()
            .unwrap();
        assert_eq!(labels(), "Ф Н 2 = Х Ж");
        assert!(layouts.has_changed());
    }
}
