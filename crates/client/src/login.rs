//! What a pilot brings to a server.

use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_pilot::{Handling, Modifiers, Viewport};
use xpilot_wire::secret::OwnerKey;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Login {
    /// Repaired to what servers take: up to 15 ASCII characters, the first a capital.
    pub nick: String,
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
    /// Makes the pilot an operator of the server that made it. It is proved, and never sent.
    pub owner_key: Option<OwnerKey>,
}

impl Login {
    pub fn new(nick: impl Into<String>) -> Self {
        Self {
            nick: nick.into(),
            user: "pilot".to_owned(),
            team: None,
            ship: Ship::default(),
            handling: Handling::default(),
            spare_handling: Handling::SPARE,
            modifier_banks: Default::default(),
            viewport: Viewport::default(),
            owner_key: None,
        }
    }
}
