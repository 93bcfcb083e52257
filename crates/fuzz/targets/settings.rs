//! A pilot's `.xpilotrc` and `settings`, and a host's defaults file and robots file.
#![no_main]

use xpilot_client::controls::Controls;
use xpilot_formats::options::Layers;
use xpilot_formats::resources::Resources;
use xpilot_formats::ship::Strictness;
use xpilot_formats::{Ship, Source, robots};
use xpilot_fuzz::locate;
use xpilot_settings::{Flags, Settings, Sources, store};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = Source::decode("settings", bytes) else {
        return;
    };
    let (resources, warnings) = Resources::parse(&source);
    locate(&warnings);
    if let Some(value) = resources.get("shipShape") {
        let (Ok((_, findings)) | Err(findings)) = Ship::parse_excerpt(value, Strictness::Lenient);
        locate(&findings);
    }

    // The values have parsers of their own, such as those of keys' names and of talk macros.
    let sources = Sources::new(Flags::new(), Some(&source), Some(&source));
    let (settings, findings) = sources.resolve("Ace").expect("only a flag can be an error");
    locate(&findings);
    Controls::new(settings.preferences());
    store(source.text(), &Settings::new("Ace"), &settings);

    locate(&robots::read(&source, Strictness::Lenient).1);

    let mut layers = Layers::default();
    layers.set_defaults(source);
    layers.rules();
});
