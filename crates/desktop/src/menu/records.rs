//! The page of the pilot's best laps and results.

use eframe::egui::Ui;
use xpilot_formats::printable;
use xpilot_records::MapRecord;

use super::data::{MenuData, sentence};
use crate::widgets::{self, AMBER, SILVER};

pub(super) fn show(ui: &mut Ui, data: &MenuData) {
    widgets::heading(ui, "Your records, the latest map first");
    if let Some(fault) = data.records_fault {
        ui.colored_label(AMBER, sentence(fault));
    }
    let maps = data.records.maps();
    if maps.is_empty() {
        ui.label("There are none yet. They come as you finish a lap, a round or a game, or leave a game of your own.");
    } else {
        let head = ["Map", "Best lap", "Won", "Kills", "Deaths", "Accuracy"];
        widgets::table(ui, head, maps.iter().map(|it| (cells(it), SILVER)));
    }
    ui.add_space(2.0 * widgets::GAP);
    widgets::note(
        ui,
        "In a race, your best lap flies along as a ghost. A map with other walls or other rules of flight has records of its own.",
    );
}

fn cells(map: &MapRecord) -> [String; 6] {
    let totals = map.totals;
    [
        printable(&map.name),
        (map.lap.as_ref()).map_or("-".to_owned(), |it| format!("{:.2} s", it.seconds)),
        match totals.played {
            0 => "-".to_owned(),
            played => format!("{} of {played}", totals.won),
        },
        totals.kills.to_string(),
        totals.deaths.to_string(),
        widgets::percent(totals.accuracy()),
    ]
}
