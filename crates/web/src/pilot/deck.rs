//! What the page shows beside the canvas: buttons, their help, the pilots to follow, and the message
//! of the day.

use std::sync::Arc;

use serde::Serialize;
use xpilot_client::Game;
use xpilot_cockpit::{Button, Cockpit, Offer, Place};
use xpilot_formats::map::Mode;
use xpilot_formats::printable;
use xpilot_pilot::{PilotId, Player, Status};
use xpilot_records::MapId;

use crate::keys;
use crate::messages::ToPage;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ButtonRow {
    label: &'static str,
    /// What the page is to press.
    key: &'static str,
    place: &'static str,
    /// How many are aboard.
    count: Option<u8>,
    is_advised: bool,
}

/// As the page was last told. A page that comes back still shows what it had, so it is told all.
#[derive(Default)]
pub(super) struct Deck {
    offers: Option<Vec<Offer>>,
    goal: Option<&'static str>,
    pilots: Option<Vec<(PilotId, String)>>,
    followed: Option<PilotId>,
    motd: Option<Arc<str>>,
    course: Option<Option<MapId>>,
    /// Where the rules were from which that was worked out. They move when one is changed.
    rules: Option<Option<usize>>,
}

impl Deck {
    pub(super) fn leave_map(&mut self) {
        self.rules = None;
    }

    pub(super) fn news(&mut self, game: &Game, cockpit: &Cockpit, is_lesson: bool) -> Vec<ToPage> {
        let mut news = Vec::new();
        let mut offers = cockpit.buttons();
        offers.retain(|it| cockpit.options.touch || it.button.place() == Place::Watching);
        // A lesson has Again and the menu, and no place for a slip of the thumb.
        let is_needless = |button| {
            matches!(
                button,
                Button::Pause | Button::SelfDestruct | Button::Repair
            )
        };
        offers.retain(|it| it.is_advised || !(is_lesson && is_needless(it.button)));
        if Some(&offers) != self.offers.as_ref() {
            let buttons = offers.iter().map(row).collect();
            news.push(ToPage::Buttons { buttons });
            self.offers = Some(offers);
        }
        let goal = cockpit.goal().unwrap_or_default();
        if Some(goal) != self.goal {
            let buttons = Button::ALL.iter().map(|it| (it.label(), it.does()));
            let buttons = buttons.collect();
            news.push(ToPage::Help { goal, buttons });
            self.goal = Some(goal);
        }
        let pilots = pilots_to_follow(game);
        let watching = game.watching.as_ref().filter(|it| !it.follows_action);
        let followed = watching.and_then(|it| it.followed);
        if (Some(&pilots), followed) != (self.pilots.as_ref(), self.followed) {
            (self.pilots, self.followed) = (Some(pilots.clone()), followed);
            news.push(ToPage::Pilots { pilots, followed });
        }
        let rules = Some(game.rules().map(|it| std::ptr::from_ref(it).addr()));
        if std::mem::replace(&mut self.rules, rules) != rules {
            let id = (game.map.mode() == Mode::Race).then(|| MapId::of(&game.map, game.rules()));
            if self.course.replace(id.clone()).as_ref() != Some(&id) {
                news.push(ToPage::Course { id });
            }
        }
        let motd = game.motd.clone().unwrap_or_default();
        if Some(&motd) != self.motd.as_ref() {
            let text = self.motd.insert(motd).to_string();
            news.push(ToPage::Motd { text });
        }
        news
    }
}

fn pilots_to_follow(game: &Game) -> Vec<(PilotId, String)> {
    let is_listed = |it: &&Player| {
        game.watching.is_some() && !matches!(it.standing.status, Status::Tank | Status::Paused)
    };
    let listed = game.players.iter().filter(is_listed);
    let mut pilots: Vec<_> = listed.map(|it| (it.id, printable(&it.nick))).collect();
    pilots.sort_by(|a, b| a.1.cmp(&b.1));
    pilots
}

fn row(offer: &Offer) -> ButtonRow {
    ButtonRow {
        label: offer.button.label(),
        key: keys::option(offer.button.action()),
        place: match offer.button.place() {
            Place::Pad => "pad",
            Place::Gear => "gear",
            Place::Watching => "watching",
        },
        count: offer.count,
        is_advised: offer.is_advised,
    }
}
