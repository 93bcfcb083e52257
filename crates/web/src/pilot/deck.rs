//! What the page shows beside the canvas: buttons, their help, and the pilots to follow.

use serde::Serialize;
use xpilot_cockpit::{Button, Cockpit, Offer, Place};

use crate::keys;
use crate::messages::ToPage;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ButtonRow {
    label: &'static str,
    /// What the page is to press.
    key: String,
    place: &'static str,
    /// How many are aboard.
    count: Option<u8>,
    is_advised: bool,
}

/// As the page was last told.
#[derive(Default)]
pub(super) struct Deck {
    offers: Vec<Offer>,
    goal: Option<&'static str>,
}

impl Deck {
    pub(super) fn news(&mut self, cockpit: &Cockpit) -> Vec<ToPage> {
        let mut news = Vec::new();
        let mut offers = cockpit.buttons();
        offers.retain(|it| cockpit.options.touch || it.button.place() == Place::Watching);
        if offers != self.offers {
            let buttons = offers.iter().map(row).collect();
            news.push(ToPage::Buttons { buttons });
            self.offers = offers;
        }
        if let Some(goal) = cockpit.goal().filter(|&goal| Some(goal) != self.goal) {
            let buttons = Button::ALL.iter().map(|it| (it.label(), it.does()));
            let buttons = buttons.collect();
            news.push(ToPage::Help { goal, buttons });
            self.goal = Some(goal);
        }
        news
    }
}

fn row(offer: &Offer) -> ButtonRow {
    ButtonRow {
        label: offer.button.label(),
        key: keys::name(offer.button.action()),
        place: match offer.button.place() {
            Place::Pad => "pad",
            Place::Gear => "gear",
            Place::Watching => "watching",
        },
        count: offer.count,
        is_advised: offer.is_advised,
    }
}
