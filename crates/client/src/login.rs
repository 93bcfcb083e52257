//! What a pilot brings to a server.

use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_pilot::{Handling, Modifiers, Viewport};
use xpilot_wire::PilotKey;
use xpilot_wire::secret::{OwnerKey, Password};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Login {
    /// Up to 15 characters are kept. An old server is given them in ASCII, starting with a capital.
    pub nick: String,
    /// Whether a nick that is in use is tried again with a number, instead of ending the login.
    pub takes_a_number: bool,
    /// Our server shows it to nobody but its host. An original server shows it to everyone.
    pub user: String,
    /// `None` leaves the choice to the server.
    pub team: Option<Team>,
    /// The default ship is not sent, so that the server's own default applies.
    pub ship: Ship,
    pub handling: Handling,
    pub spare_handling: Handling,
    /// What the four load keys select.
    pub modifier_banks: [Modifiers; Modifiers::BANKS],
    pub viewport: Viewport,
    /// Our server sends so many frames in a tick, or one after each step if it has fewer steps.
    pub frames_per_tick: u8,
    /// Whether each input waits at our server for a step that is known here, so that
    /// [`Game::forecast`](crate::Game::forecast) can show its effect. Otherwise it acts as it arrives.
    pub predicts: bool,
    /// Makes the pilot an operator of the server that made it. It is proved, and never sent.
    pub owner_key: Option<OwnerKey>,
    /// Lets the pilot take up their seat and score again from any address. Two connections with the
    /// same key and nick count as one pilot, and the later ends the earlier.
    pub key: Option<PilotKey>,
    /// Whether a server that keeps rankings is shown the key's badge. Turn it off for a key that is not kept.
    pub is_ranked: bool,
    /// For a private game. It is proved, and never sent. The owner's key does as well.
    pub join_password: Option<Password>,
    /// Joins as a spectator, who needs no nick. On a server that has no spectators, the client takes
    /// a base, pauses, and locks on to somebody.
    pub watches: bool,
    /// Whether a pilot who must wait for a base watches meanwhile, where our server allows that.
    pub watches_in_queue: bool,
    /// Whether a game that falls silent, or whose server is stopped, is tried again for five minutes.
    pub comes_back: bool,
}

impl Login {
    pub fn new(nick: impl Into<String>) -> Self {
        Self {
            nick: nick.into(),
            takes_a_number: false,
            user: "pilot".to_owned(),
            team: None,
            ship: Ship::default(),
            handling: Handling::default(),
            spare_handling: Handling::SPARE,
            modifier_banks: Default::default(),
            viewport: Viewport::default(),
            frames_per_tick: 1,
            predicts: false,
            owner_key: None,
            key: None,
            is_ranked: true,
            join_password: None,
            watches: false,
            watches_in_queue: false,
            comes_back: false,
        }
    }
}
