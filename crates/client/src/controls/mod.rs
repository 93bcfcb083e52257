//! From a pilot's fingers to the game's [`Input`], for any kind of window.

mod action;
mod bindings;
mod keymap;
mod keysym;
mod macros;
mod preset;
mod table;
#[cfg(test)]
mod tests;
mod w3c;

use xpilot_pilot::{Input, Key, Keys, Looks};

pub use action::{Action, Cursor};
pub use bindings::Bindings;
pub use keymap::Keymap;
pub use keysym::Keysym;
pub use macros::{Macro, MacroError};
pub use preset::Preset;

/// A ship cannot use these behind its shield.
pub const WEAPONS: [Key; 7] = [
    Key::FireShot,
    Key::FireLaser,
    Key::FireMissile,
    Key::FireTorpedo,
    Key::FireHeat,
    Key::DropMine,
    Key::DetachMine,
];

/// How a pilot likes the controls and the picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preferences {
    pub bindings: Bindings,
    /// The shield drops while a weapon's key is held.
    pub auto_shield: bool,
    /// The shield key switches, and need not be held.
    pub toggle_shield: bool,
    /// A game begins with the mouse steering.
    pub pointer_control: bool,
    /// How much of the mouse's motion counts, in percent.
    pub pointer_speed: u16,
    /// The texts that [`Action::Macro`] sends.
    pub macros: [String; Macro::COUNT],
    pub looks: Looks,
}

impl Preferences {
    /// Our own use of a function key gives way to a macro that has a text, and moves to a spare one.
    pub fn make_room_for_macros(&mut self) {
        self.bindings.make_room_for_macros(&self.macros);
    }

    /// What each key of one keyboard does in a game.
    pub fn bindings_on(&self, keymap: &Keymap) -> Bindings {
        let mut bindings = self.bindings.on(keymap);
        bindings.make_room_for_macros(&self.macros);
        bindings
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            bindings: Bindings::default(),
            auto_shield: true,
            toggle_shield: false,
            pointer_control: false,
            pointer_speed: 100,
            macros: Default::default(),
            looks: Looks::default(),
        }
    }
}

/// What a finger is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Held {
    Key(Keysym),
    /// A button that stands for an action, whatever its keys are.
    Action(Action),
}

/// Follows the keys, and gives an [`Input`] to send whenever the game should hear of a change.
#[derive(Clone, Debug)]
pub struct Controls {
    preferences: Preferences,
    keymap: Keymap,
    /// Those of the preferences, on that keyboard.
    bindings: Bindings,
    /// Each key that is down, with what it meant as it went down. The layout may have changed since.
    held: Vec<(Held, Keys)>,
    /// Fire is held for the pilot.
    holds_fire: bool,
    shield_wanted: bool,
    knows_shield: bool,
    flying: bool,
    sent: Keys,
}

impl Controls {
    pub fn new(preferences: Preferences) -> Self {
        let keymap = Keymap::default();
        Self {
            bindings: preferences.bindings_on(&keymap),
            keymap,
            preferences,
            held: Vec::new(),
            holds_fire: false,
            shield_wanted: true,
            knows_shield: false,
            flying: false,
            sent: Keys::NONE,
        }
    }

    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    pub fn keymap(&self) -> &Keymap {
        &self.keymap
    }

    /// Held keys go on with what they were doing.
    pub fn set_keymap(&mut self, keymap: Keymap) {
        self.keymap = keymap;
        self.bindings = self.preferences.bindings_on(&keymap);
    }

    /// An action's keys as this keyboard labels them, the best first. Those that laptops lack are last.
    pub fn labels(&self, action: Action) -> impl Iterator<Item = String> {
        let mut keys: Vec<_> = self.bindings.keys(action).collect();
        keys.sort_by_key(|key| !key.is_on_laptops());
        keys.into_iter().map(|key| self.keymap.label(key))
    }

    /// What a press of the key would do. Alt makes no difference if the key has no use with it, or
    /// if the pilot holds Alt for an action of its own.
    pub fn actions(&self, key: Keysym) -> impl Iterator<Item = Action> {
        let is_bound = |key| self.bindings.actions(key).next().is_some();
        let is_bound_alt = |held| matches!(held, Held::Key(key) if key.is_alt() && is_bound(key));
        let alt_is_busy = self.held.iter().any(|it| is_bound_alt(it.0));
        let key = self.keymap.place(key);
        let has_alt = key.has_alt() && is_bound(key) && !alt_is_busy;
        self.bindings.actions(key.with_alt(has_alt))
    }

    pub fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    /// Held keys are let go, since they may now mean something else.
    pub fn set_preferences(&mut self, preferences: Preferences) -> Option<Input> {
        let input = self.release_all();
        self.preferences = preferences;
        self.set_keymap(self.keymap);
        input
    }

    /// Whether the pilot has yet to use the shield key, and so may not know why the shield is up.
    pub fn shield_is_untouched(&self) -> bool {
        !self.knows_shield
    }

    /// A key that is already down changes nothing.
    pub fn press(&mut self, key: Keysym) -> Option<Input> {
        let meaning = self.actions(key).filter_map(Action::game_key).collect();
        self.hold(Held::Key(key.with_alt(false)), meaning)
    }

    pub fn release(&mut self, key: Keysym) -> Option<Input> {
        self.let_go(|held| held == Held::Key(key.with_alt(false)))
    }

    /// For a button on a screen or a gamepad, which needs no key to be bound.
    pub fn press_action(&mut self, action: Action) -> Option<Input> {
        self.hold(Held::Action(action), Keys::from_iter(action.game_key()))
    }

    pub fn release_action(&mut self, action: Action) -> Option<Input> {
        self.let_go(|held| held == Held::Action(action))
    }

    /// Keeps Fire down whatever the fingers do, until this is undone or the shield key is pressed.
    pub fn hold_fire(&mut self, holds: bool) -> Option<Input> {
        self.holds_fire = holds;
        self.change()
    }

    /// For when the keys go elsewhere: to another window, a menu or the chat line.
    /// A shield that no finger holds stays up.
    pub fn release_all(&mut self) -> Option<Input> {
        self.holds_fire = false;
        self.let_go(|_| true)
    }

    /// To be told with each view; send what it gives in order.
    ///
    /// The server begins every life with the shield up and all keys counted as released. So the
    /// shield key is pressed anew, which brings the other held keys with it, and only then may a
    /// held weapon lower it.
    #[must_use = "the game must hear of these"]
    pub fn set_flying(&mut self, flying: bool) -> Vec<Input> {
        let was_flying = std::mem::replace(&mut self.flying, flying);
        let mut inputs = Vec::new();
        if flying && !was_flying {
            self.shield_wanted = true;
            let unarmed = self.keys().iter().filter(|key| !WEAPONS.contains(key));
            inputs.extend(self.send(unarmed.chain([Key::Shield]).collect()));
        }
        inputs.extend(self.change());
        inputs
    }

    /// The keys that the game has been told are down.
    pub fn held(&self) -> Keys {
        self.sent
    }

    /// The mouse has moved so many pixels to the right.
    pub fn steer(&self, pointer: i16) -> Input {
        let keys = self.sent;
        Input { keys, pointer }
    }

    fn hold(&mut self, held: Held, meaning: Keys) -> Option<Input> {
        if self.held.iter().any(|it| it.0 == held) {
            return None;
        }
        self.held.push((held, meaning));
        if meaning.contains(Key::Shield) {
            self.shield_wanted = !(self.preferences.toggle_shield && self.shield_wanted);
            (self.knows_shield, self.holds_fire) = (true, false);
        }
        self.change()
    }

    fn let_go(&mut self, released: impl Fn(Held) -> bool) -> Option<Input> {
        let holds_shield = |this: &Self| this.held.iter().any(|it| it.1.contains(Key::Shield));
        let held_shield = holds_shield(self);
        self.held.retain(|held| !released(held.0));
        if held_shield && !holds_shield(self) && !self.preferences.toggle_shield {
            self.shield_wanted = false;
        }
        self.change()
    }

    fn change(&mut self) -> Option<Input> {
        self.send(self.keys())
    }

    fn keys(&self) -> Keys {
        let mut keys: Keys = self.held.iter().flat_map(|held| held.1.iter()).collect();
        if self.holds_fire {
            keys.set(Key::FireShot, true);
        }
        let firing = WEAPONS.into_iter().any(|weapon| keys.contains(weapon));
        let lowered = self.preferences.auto_shield && firing;
        keys.set(Key::Shield, self.flying && self.shield_wanted && !lowered);
        keys
    }

    fn send(&mut self, keys: Keys) -> Option<Input> {
        (std::mem::replace(&mut self.sent, keys) != keys).then(|| keys.into())
    }
}
