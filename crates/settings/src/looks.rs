//! The settings of the picture, by the original client's names and by XPilot NG's.

use xpilot_pilot::Looks;

use crate::forms::{Form, number, or_auto, rounded, yes_or_no};
use crate::setting::{Kind, Setting, bad_value, field};

/// A setting that is one field of [`Looks`].
macro_rules! look {
    ($name:expr, $form:expr, $field:ident) => {
        field(
            $name,
            $form,
            |it| &it.preferences.looks.$field,
            |it| &mut it.preferences.looks.$field,
        )
    };
}

/// NG's come first, so that the usual name wins in a file that has both.
pub(crate) fn settings() -> impl Iterator<Item = Setting> {
    let (fuel, colour) = (|| rounded(0..=u16::MAX), || number(0..=15));
    let usual = [
        look!("plainPicture", yes_or_no(), plain),
        look!("reducedMotion", yes_or_no(), reduced_motion),
        look!("clock", yes_or_no(), clock),
        look!("clockAMPM", yes_or_no(), clock_am_pm),
        look!("showHUD", yes_or_no(), hud),
        look!("hudColor", colour(), hud_colour),
        look!("hudLockColor", colour(), lock_colour),
        look!("horizontalHUDLine", yes_or_no(), horizontal_lines),
        look!("verticalHUDLine", yes_or_no(), vertical_lines),
        look!("showItems", yes_or_no(), items),
        look!("showItemsTime", rounded(0..=300), item_seconds),
        look!("speedFactPTR", rounded(-10..=10), speed_pointer),
        look!("fuelGauge", yes_or_no(), fuel_gauge),
        look!("fuelNotify", or_auto(fuel()), fuel_notify),
        look!("fuelWarning", fuel(), fuel_warning),
        look!("fuelCritical", fuel(), fuel_critical),
        look!("fuelMeter", yes_or_no(), fuel_meter),
        look!("powerMeter", yes_or_no(), power_meter),
        look!("turnSpeedMeter", yes_or_no(), turn_speed_meter),
        look!("packetLagMeter", yes_or_no(), ping_meter),
        look!("packetLossMeter", yes_or_no(), loss_meter),
        look!("shotSize", number(1..=20), shot_size),
        look!("sparkSize", number(1..=8), spark_size),
        look!("showShipName", yes_or_no(), ship_names),
        look!("showMineName", yes_or_no(), mine_names),
        look!("markingLights", yes_or_no(), marking_lights),
        look!("filledWorld", yes_or_no(), filled_walls),
        look!("wallColor", colour(), wall_colour),
        look!("showDecor", yes_or_no(), decor),
        look!("filledDecor", yes_or_no(), filled_decor),
        look!("decorColor", colour(), decor_colour),
        look!("backgroundPointDist", number(0..=u8::MAX), dot_spacing),
        look!("backgroundPointSize", number(0..=8), dot_size),
        look!("slidingRadar", yes_or_no(), sliding_radar),
    ];
    let by_colour = [
        ng_switch("clockColor", |it| &mut it.clock),
        ng_switch("hudHLineColor", |it| &mut it.horizontal_lines),
        ng_switch("hudVLineColor", |it| &mut it.vertical_lines),
        ng_switch("fuelGaugeColor", |it| &mut it.fuel_gauge),
        ng_switch("fuelMeterColor", |it| &mut it.fuel_meter),
        ng_switch("powerMeterColor", |it| &mut it.power_meter),
        ng_switch("turnSpeedMeterColor", |it| &mut it.turn_speed_meter),
        ng_switch("packetLagMeterColor", |it| &mut it.ping_meter),
        ng_switch("packetLossMeterColor", |it| &mut it.loss_meter),
        ng_switch("shipNameColor", |it| &mut it.ship_names),
        ng_switch("mineNameColor", |it| &mut it.mine_names),
    ];
    by_colour.into_iter().chain(usual)
}

/// In place of a switch NG has a colour, and 0 means off. It is only ever read.
fn ng_switch(name: &'static str, switch: fn(&mut Looks) -> &mut bool) -> Setting {
    let Form { wanted, read, .. } = number(0..=15_u8);
    Setting {
        name: name.to_owned(),
        kind: Kind::Plain,
        read: Box::new(move |settings, text| {
            if !text.is_empty() {
                let colour = read(text).ok_or_else(|| bad_value(name, &wanted, text))?;
                *switch(&mut settings.preferences.looks) = colour != 0;
            }
            Ok(())
        }),
        write: Box::new(|_| String::new()),
    }
}

#[cfg(test)]
mod tests {
    use xpilot_formats::Source;

    use super::*;
    use crate::{Flags, Sources};

    fn looks(xpilotrc: &Source) -> (Looks, usize) {
        let sources = Sources::new(Flags::new(), None, Some(xpilotrc));
        let (settings, findings) = sources.resolve("").unwrap();
        (settings.preferences().looks, findings.len())
    }

    #[test]
    fn values_are_read_as_the_original_saves_them() {
        let text = "xpilot.clock:\t\tTrue\nxpilot.fuelNotify: 9900.000\nxpilot.fuelWarning: -0.000\n\
            xpilot.fuelCritical: 149.6\nxpilot.shotSize: 5\nxpilot.showShipName: False\n\
            xpilot.showMineName: no\nxpilot.markingLights: Off\nxpilot.filledWorld: True\n\
            xpilot.speedFactPTR: -5.000\nxpilot.sparkSize: 99";
        let mut wanted = Looks::default();
        (
            wanted.clock,
            wanted.filled_walls,
            wanted.shot_size,
            wanted.speed_pointer,
        ) = (true, true, 5, -5);
        (
            wanted.fuel_notify,
            wanted.fuel_warning,
            wanted.fuel_critical,
        ) = (Some(9900), 0, 150);
        (wanted.ship_names, wanted.mine_names, wanted.marking_lights) = (false, false, false);
        // The one finding is about the sparks.
        assert_eq!(looks(&Source::new("rc", text)), (wanted, 1));
    }

    #[test]
    fn ng_s_names_are_known_and_its_colours_switch_things() {
        let text = "xpilot.clockColor: 1\nxpilot.shipNameColor: 0\nxpilot.fuelMeterColor: 3\n\
            xpilot.fuelMeter: no\nxpilot.hudRadarScale: 1.5\nxpilot.wallColorRGBA: #0000ffff\n\
            xpilot.showShipShapes: yes\nxpilot.keyExit: Escape\nxpilot.newbie: no";
        let mut wanted = Looks::default();
        (wanted.clock, wanted.ship_names) = (true, false);
        assert_eq!(looks(&Source::new("rc", text)), (wanted, 0));
    }
}
