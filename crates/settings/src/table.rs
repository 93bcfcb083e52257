//! Every setting.

use std::sync::LazyLock;

use xpilot_client::controls::{Action, Keysym, Macro, Preset};
use xpilot_formats::Diagnostic;
use xpilot_pilot::{Control, Modifiers};

use crate::forms::{self, number, or_auto, text, yes_or_no};
use crate::setting::{Kind, Setting, bad_value, field};

pub(crate) const PRESET: &str = "preset";

/// The preset is first, since it replaces the keys.
pub(crate) static TABLE: LazyLock<Vec<Setting>> = LazyLock::new(|| {
    let mut table = vec![preset()];
    table.extend(fields());
    table.extend(handling());
    table.extend(crate::looks::settings());
    table.extend((0..Modifiers::BANKS).map(bank));
    table.extend((0..Macro::COUNT).map(talk_macro));
    table.extend(Action::options().map(|(name, action)| keys(name, action)));
    table.extend((1..=5).filter_map(button));
    table
});

/// A setting that is one field of [`Settings`].
macro_rules! field {
    ($name:expr, $form:expr, $($path:tt)+) => {
        field($name, $form, move |it| &it.$($path)+, move |it| &mut it.$($path)+)
    };
}

fn fields() -> impl Iterator<Item = Setting> {
    let memory = |setting| Setting {
        kind: Kind::Memory,
        ..setting
    };
    [
        field!("name", text(), login.nick),
        field!("user", text(), login.user),
        field!("team", forms::team(), login.team),
        field!("port", number(1..=u16::MAX), port),
        field!("joinPassword", forms::password(), login.join_password),
        field!("serverList", text(), server_list),
        field!("autoShield", yes_or_no(), preferences.auto_shield),
        field!("toggleShield", yes_or_no(), preferences.toggle_shield),
        field!("pointerControl", yes_or_no(), preferences.pointer_control),
        field!("pointerSpeed", number(10..=400), preferences.pointer_speed),
        field!("geometry", forms::geometry(), display.geometry),
        field!("fullScreen", yes_or_no(), display.full_screen),
        field!("smooth", yes_or_no(), display.smooth),
        field!("showHints", yes_or_no(), display.hints),
        field!("showMessages", yes_or_no(), display.messages),
        field!("scaleFactor", number(0.2..=8.0), display.scale_factors[0]),
        field!(
            "altScaleFactor",
            number(0.2..=8.0),
            display.scale_factors[1]
        ),
        field!("sparkProb", forms::sparks(), login.viewport.sparks),
        field!("volume", number(0..=100), volume),
        field!("mute", yes_or_no(), mute),
        memory(field!("soloMap", or_auto(text()), solo.map)),
        memory(field!(
            "soloRobots",
            or_auto(number(0..=u8::MAX)),
            solo.robots
        )),
        memory(field!("soloSkill", or_auto(number(1..=9)), solo.skill)),
        memory(field!("soloSteps", or_auto(number(1..=50)), solo.steps)),
        memory(field!("recentServers", forms::servers(), recent)),
    ]
    .into_iter()
}

fn handling() -> [Setting; 6] {
    let [power, speed, resistance] = Control::ALL.map(|control| move || number(control.range()));
    [
        field!("power", power(), login.handling.power),
        field!("turnSpeed", speed(), login.handling.turn_speed),
        field!(
            "turnResistance",
            resistance(),
            login.handling.turn_resistance
        ),
        field!("altPower", power(), login.spare_handling.power),
        field!("altTurnSpeed", speed(), login.spare_handling.turn_speed),
        field!(
            "altTurnResistance",
            resistance(),
            login.spare_handling.turn_resistance
        ),
    ]
}

fn preset() -> Setting {
    Setting {
        name: PRESET.to_owned(),
        kind: Kind::Plain,
        read: Box::new(|settings, text| {
            let named = (Preset::ALL.into_iter()).find(|it| it.name().eq_ignore_ascii_case(text));
            let preset =
                named.ok_or_else(|| bad_value(PRESET, "default, classic or wasd", text))?;
            settings.choose_preset(Some(preset));
            Ok(())
        }),
        write: Box::new(|settings| settings.preset.map_or("", Preset::name).to_owned()),
    }
}

fn bank(index: usize) -> Setting {
    let name = format!("modifierBank{}", index + 1);
    Setting {
        name: name.clone(),
        kind: Kind::Plain,
        read: Box::new(move |settings, text| {
            let stray;
            (settings.login.modifier_banks[index], stray) = forms::bank(text);
            stray.map_or(Ok(()), |word| {
                let message = format!("{name} has `{word}`, which is no modifier");
                let help =
                    "there are N, FN, C, I, V1 to V3, X2 to X4, Z1 to Z3, B1 to B3, LS and LB";
                Err(Diagnostic::error("bad-value", message).with_help(help))
            })
        }),
        write: Box::new(move |settings| settings.login.modifier_banks[index].to_string()),
    }
}

fn talk_macro(index: usize) -> Setting {
    let name = format!("msg{}", index + 1);
    Setting {
        name: name.clone(),
        kind: Kind::Plain,
        read: Box::new(move |settings, text| {
            // A faulty one is kept, so that the menu can show it for mending.
            text.clone_into(&mut settings.preferences.macros[index]);
            text.parse::<Macro>().map(drop).map_err(|why| {
                Diagnostic::error("bad-macro", format!("{name} cannot be sent: {why}"))
            })
        }),
        write: Box::new(move |settings| settings.preferences.macros[index].clone()),
    }
}

fn keys(name: &'static str, action: Action) -> Setting {
    Setting {
        name: name.to_owned(),
        kind: Kind::Keys(action),
        read: Box::new(move |settings, text| {
            let unknown = settings.preferences.bindings.bind(action, text);
            unknown.first().map_or(Ok(()), |word| {
                let message = format!("{name} names `{word}`, which is no key");
                let help = "keys have X keysym names, such as a, space, Return, Shift_L or KP_Add; @a is the place of a US keyboard's a";
                Err(Diagnostic::error("unknown-key", message).with_help(help))
            })
        }),
        write: Box::new(move |settings| {
            let keys = settings.preferences.bindings.keys(action);
            keys.map(Keysym::spelling).collect::<Vec<_>>().join(" ")
        }),
    }
}

fn button(number: u8) -> Option<Setting> {
    let (name, button) = (
        format!("pointerButton{number}"),
        Keysym::from_button(number)?,
    );
    Some(Setting {
        name: name.clone(),
        kind: Kind::Button,
        read: Box::new(move |settings, text| {
            let words = text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
            let mut words = words.filter(|word| !word.eq_ignore_ascii_case("none"));
            let actions = words.clone().filter_map(action_named);
            settings.preferences.bindings.set_button(button, actions);
            let unknown = words.find(|word| action_named(word).is_none());
            unknown.map_or(Ok(()), |word| {
                Err(bad_value(&name, "actions such as keyThrust", word))
            })
        }),
        write: Box::new(move |settings| {
            let option = |action| Some(Action::options().find(|it| it.1 == action)?.0);
            let actions = settings.preferences.bindings.actions(button);
            actions.filter_map(option).collect::<Vec<_>>().join(" ")
        }),
    })
}

/// In any case, with or without its `key`.
fn action_named(word: &str) -> Option<Action> {
    let is_it = |name: &str| word.eq_ignore_ascii_case(name);
    let mut options = Action::options();
    Some(
        options
            .find(|(name, _)| is_it(name) || is_it(&name["key".len()..]))?
            .1,
    )
}
