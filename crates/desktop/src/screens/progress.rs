//! Lessons, records, and the summary of a game that is being left.

use std::sync::Arc;

use xpilot_cockpit::next_lesson;
use xpilot_pilot::Tally;

use super::{Screen, Screens};
use crate::choice::Choice;
use crate::flight::FlightScreen;
use crate::{OwnServer, Venue};

/// A pilot with no kills and fewer shots has only looked round, and needs no summary.
const FEW_SHOTS: u32 = 10;

impl Screens {
    /// The pilot's own game, unless friends may be in it.
    fn solo_server(&self) -> Option<&dyn OwnServer> {
        match (&self.screen, &self.venue) {
            (Screen::Game(_), Some(Venue::Own(server))) if server.invitation().is_none() => {
                Some(&**server)
            }
            _ => None,
        }
    }

    /// Gives a new flight the records.
    pub(super) fn brief(&self, flight: &mut FlightScreen) {
        let is_solo =
            matches!(&self.venue, Some(Venue::Own(server)) if server.invitation().is_none());
        let (cockpit, keeper) = (&mut flight.cockpit, &self.keeper);
        cockpit.counted_mut().clone_from(&self.counted);
        cockpit.set_records(keeper.records.clone());
        cockpit.options.offers_school = is_solo && keeper.records.is_newcomer();
        cockpit
            .warnings
            .extend(keeper.fault.iter().map(|it| it.message.clone()));
    }

    /// A test flight leaves no records.
    pub(super) fn keep_records(&mut self) {
        let fault = self.keeper.follow().map(|it| it.message.clone());
        if let Screen::Game(flight) = &mut self.screen {
            fault.iter().for_each(|words| flight.cockpit.tell(words));
            match (&self.venue, flight.game()) {
                (Some(Venue::Own(server)), Some(_)) => self.tallies = server.tallies(),
                // The map is changing, and the cockpit still has the old game.
                _ => flight
                    .cockpit
                    .leave_game(&std::mem::take(&mut self.tallies)),
            }
            if let Some(earned) = flight.cockpit.take_earned() {
                self.keeper.add(earned);
            }
        }
    }

    /// For a flight that is about to end.
    pub(super) fn settle_records(&mut self) {
        self.keep_records();
        if let Screen::Game(flight) = &mut self.screen {
            let cockpit = &mut flight.cockpit;
            cockpit.leave_game(&std::mem::take(&mut self.tallies));
            self.counted = cockpit.counted_mut().clone();
            if let Some(earned) = cockpit.take_earned() {
                self.keeper.add(earned);
            }
        }
    }

    /// If the choice leaves a solo game in which the pilot has fought.
    pub(super) fn summary_before(&self, choice: &Choice) -> Option<Vec<Tally>> {
        let leaves = matches!(
            choice,
            Choice::Play(_) | Choice::Learn(_) | Choice::Join(..) | Choice::Quit
        );
        let (tallies, me) = (
            self.solo_server().filter(|_| leaves)?.tallies(),
            self.game()?.me,
        );
        let has_fought = |it: &Tally| it.pilot == me && (it.kills > 0 || it.shots >= FEW_SHOTS);
        tallies.iter().any(has_fought).then_some(tallies)
    }

    /// Where the school's key leads. It takes nobody out of a game with other people.
    pub(super) fn way_to_school(&mut self) -> Choice {
        if self.solo_server().is_some() {
            return Choice::Learn(Arc::clone(next_lesson(&self.keeper.records)));
        }
        let Some(class) = self.screen.flight_mut().and_then(FlightScreen::class) else {
            self.menu.turn_to_school();
            return Choice::Menu;
        };
        let usual_map = || self.services.map_names().into_iter().next();
        match class.next() {
            Some(lesson) => Choice::Learn(Arc::clone(lesson)),
            None => (self.startup.settings.solo.map.clone().or_else(usual_map))
                .map_or(Choice::Menu, Choice::Play),
        }
    }
}
