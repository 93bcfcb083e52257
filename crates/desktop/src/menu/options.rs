//! The page of sound and picture.

use eframe::egui::Ui;
use xpilot_formats::Severity;
use xpilot_pilot::Viewport;

use super::data::{MenuData, sentence};
use crate::recorder;
use crate::widgets::{self, AMBER, SLATE};

pub(super) fn show(ui: &mut Ui, data: &mut MenuData) {
    let settings = &mut data.startup.settings;
    widgets::heading(ui, "Sound");
    widgets::slider(ui, "Volume", &mut settings.volume, (0..=100, 5.0), |it| {
        format!("{it}%")
    });
    widgets::switch(ui, "Mute", &mut settings.mute);
    if let Some(cause) = &data.sound_fault {
        let words = format!("There is no sound, because {cause}. XPilot tries again every second.");
        ui.colored_label(AMBER, words);
    }

    let display = &mut settings.display;
    widgets::heading(ui, "Picture");
    widgets::switch(ui, "Full screen", &mut display.full_screen);
    widgets::switch(ui, "Smooth motion", &mut display.smooth);
    let looks = &mut settings.preferences.looks;
    widgets::switch(ui, "Plain picture", &mut looks.plain);
    widgets::switch(ui, "Reduced motion", &mut looks.reduced_motion);
    widgets::switch(ui, "Hints", &mut display.hints);
    widgets::switch(ui, "Messages", &mut display.messages);
    let scale = &mut display.scale_factors[0];
    widgets::slider(ui, "Field of view", scale, (0.5..=2.0, 0.05), |it| {
        format!("{:.0}%", it * 100.0)
    });
    let (sparks, all) = (&mut settings.login.viewport.sparks, Viewport::ALL_SPARKS);
    widgets::slider(ui, "Sparks", sparks, (0..=all, 8.0), |it| {
        format!("{}%", u32::from(it) * 100 / u32::from(all))
    });

    widgets::heading(ui, "Files");
    widgets::note(
        ui,
        match data.services.folder() {
            Some(folder) => format!(
                "Your choices are kept in {}, and your recordings in its folder \"{}\". \
                 Your .xpilotrc is never written.",
                folder.display(),
                recorder::FOLDER
            ),
            None => "There is no home folder, so your choices last only until you quit.".to_owned(),
        },
    );
    for finding in &data.startup.findings {
        let colour = if finding.severity == Severity::Note {
            SLATE
        } else {
            AMBER
        };
        ui.colored_label(colour, sentence(finding));
    }
}
