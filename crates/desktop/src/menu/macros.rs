//! The page of what one key can recall: weapon modifiers, and lines of chat.

use eframe::egui::Ui;
use xpilot_client::controls::{Action, Macro};
use xpilot_pilot::Modifiers;

use super::data::MenuData;
use crate::widgets::{self, AMBER};

#[derive(Default)]
pub(super) struct MacrosPage {
    /// As typed.
    banks: Option<[String; Modifiers::BANKS]>,
}

impl MacrosPage {
    pub(super) fn show(&mut self, ui: &mut Ui, data: &mut MenuData) {
        let banks = &mut data.startup.settings.login.modifier_banks;
        widgets::heading(ui, "Modifier banks");
        widgets::note(
            ui,
            "N, FN nuclear; C cluster; I implosion; V1-3 velocity; X2-4 mini; Z1-3 spread; B1-3 power; LS stun; LB blind.",
        );
        let typed = self
            .banks
            .get_or_insert_with(|| banks.map(|bank| bank.to_string()));
        for (index, text) in typed.iter_mut().enumerate() {
            widgets::field(ui, &format!("Bank {}", index + 1), text, "", 40);
            let stray;
            (banks[index], stray) = xpilot_settings::bank(text);
            object(ui, stray.map(|word| format!("`{word}` is no modifier.")));
        }

        let preferences = &mut data.startup.settings.preferences;
        let keymap = data.flight.cockpit.controls.keymap();
        widgets::heading(ui, "Talk macros");
        widgets::note(
            ui,
            "#t: in front speaks to your team. #ln is the locked ship's name, and #r[a|b] a random choice.",
        );
        for (number, text) in (0..).zip(&mut preferences.macros) {
            let key = preferences.bindings.keys(Action::Macro(number)).next();
            let key = key.map_or("no key".to_owned(), |key| keymap.label(key));
            widgets::field(
                ui,
                &format!("Macro {} ({key})", number + 1),
                text,
                "",
                Macro::LONGEST,
            );
            object(
                ui,
                text.parse::<Macro>()
                    .err()
                    .map(|why| format!("It cannot be sent: {why}.")),
            );
        }
    }
}

/// The fields after it keep their ids, and so the focus, whether or not there is an objection.
fn object(ui: &mut Ui, objection: Option<String>) {
    match objection {
        Some(text) => _ = ui.colored_label(AMBER, text),
        None => ui.skip_ahead_auto_ids(1),
    }
}
