//! How a pilot likes the picture.

/// The settings of the picture that `.xpilotrc` can hold. A colour is a number in the original
/// client's palette, from 0 to 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Looks {
    /// Bare lines, with no glow, stars, fire or shake.
    pub plain: bool,
    /// No shake, no flicker, no shock waves, and stars that keep their place on the map.
    pub reduced_motion: bool,

    /// The time of day.
    pub clock: bool,
    pub clock_am_pm: bool,

    /// The instruments round the ship.
    pub hud: bool,
    pub hud_colour: u8,
    pub lock_colour: u8,
    pub horizontal_lines: bool,
    pub vertical_lines: bool,
    pub items: bool,
    /// How long the items show after a change, while they are switched off.
    pub item_seconds: u16,
    /// A line from the ship to where it was this many ticks ago, at its present speed.
    pub speed_pointer: i16,

    pub fuel_gauge: bool,
    /// With this much fuel or more, the gauge shows only while it rises. With `None` it always shows.
    pub fuel_notify: Option<u16>,
    /// Below these the gauge turns amber, and red.
    pub fuel_warning: u16,
    pub fuel_critical: u16,
    /// These meters stay on the screen.
    pub fuel_meter: bool,
    pub power_meter: bool,
    pub turn_speed_meter: bool,
    pub ping_meter: bool,
    pub loss_meter: bool,

    /// In pixels, as is the size of a spark.
    pub shot_size: u8,
    pub spark_size: u8,
    pub ship_names: bool,
    pub mine_names: bool,
    pub marking_lights: bool,

    pub filled_walls: bool,
    pub wall_colour: u8,
    pub decor: bool,
    pub filled_decor: bool,
    pub decor_colour: u8,
    /// Blocks between the dots in open space, and their size in pixels. Either may be 0 for none.
    pub dot_spacing: u8,
    pub dot_size: u8,
    /// On a map that wraps, the radar keeps the pilot in its middle.
    pub sliding_radar: bool,
}

impl Default for Looks {
    fn default() -> Self {
        Self {
            plain: false,
            reduced_motion: false,
            clock: false,
            clock_am_pm: false,
            hud: true,
            hud_colour: 4,
            lock_colour: 4,
            horizontal_lines: true,
            vertical_lines: false,
            items: true,
            item_seconds: 2,
            speed_pointer: 0,
            fuel_gauge: true,
            fuel_notify: None,
            fuel_warning: 200,
            fuel_critical: 100,
            fuel_meter: false,
            power_meter: false,
            turn_speed_meter: false,
            ping_meter: false,
            loss_meter: false,
            shot_size: 3,
            spark_size: 2,
            ship_names: true,
            mine_names: true,
            marking_lights: true,
            filled_walls: false,
            wall_colour: 2,
            decor: true,
            filled_decor: false,
            decor_colour: 6,
            dot_spacing: 4,
            dot_size: 2,
            sliding_radar: false,
        }
    }
}
