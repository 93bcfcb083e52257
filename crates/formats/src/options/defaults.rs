//! The defaults that lie over those of the table: XPilot NG's, and the stock ones.

use super::{Rules, Seconds};

impl Rules {
    /// The built-in defaults on a polygon map, which are those of XPilot NG.
    pub fn for_polygons() -> Self {
        Self {
            is_polygon_map: true,
            map_width: 3500,
            map_height: 3500,
            frames_per_second: 50,
            game_speed: 12.5,
            gravity: 0.0,
            min_item_mass: 0.0,
            constant_speed: 0.88,
            max_shielded_wall_bounce_speed: 100.0,
            max_unshielded_wall_bounce_speed: 90.0,
            player_wall_bounce_type: 3,
            player_wall_bounce_brake_factor: 0.5,
            sparks_wall_bounce: true,
            missile_life: 2400,
            mine_life: 7200,
            max_pause_time: Seconds(14_400.0),
            max_idle_time: Seconds(60.0),
            ball_connector_spring_constant: 1650.0,
            initial_fuel: 300,
            // In NG a bounce has no limit on its angle, and costs no fuel.
            max_shielded_player_wall_bounce_angle: 180.0,
            max_unshielded_player_wall_bounce_angle: 180.0,
            wall_bounce_fuel_drain_mult: 0.0,
            ..Self::default()
        }
    }

    /// The built-in defaults on one kind of map.
    pub(super) fn built_in(is_polygon_map: bool) -> Self {
        match is_polygon_map {
            true => Self::for_polygons(),
            false => Self::default(),
        }
    }
}

/// What XPilot 4.5.5 or NG plays like as installed, which is what most maps were tuned on. The two
/// have the same file of defaults, but that NG's leaves the walls alone.
pub(super) fn stock(is_polygon_map: bool) -> Rules {
    let beneath = match is_polygon_map {
        true => Rules::for_polygons(),
        false => Rules {
            max_shielded_wall_bounce_speed: 180.0,
            max_unshielded_wall_bounce_speed: 180.0,
            max_shielded_player_wall_bounce_angle: 180.0,
            max_unshielded_player_wall_bounce_angle: 180.0,
            ..Rules::default()
        },
    };
    Rules {
        gravity: -0.25,
        allow_modifiers: true,
        moving_item_prob: 0.3,
        max_item_density: 3.46021e-4,
        item_energy_pack_prob: 4.01323e-9,
        item_tank_prob: 2.40292e-9,
        item_ecm_prob: 1.92426e-9,
        item_missile_prob: 1.92426e-9,
        item_mine_prob: 6.40779e-9,
        item_wideangle_prob: 2.70371e-9,
        item_rearshot_prob: 2.94386e-9,
        item_afterburner_prob: 2.7462e-9,
        item_tractor_beam_prob: 2.7462e-9,
        item_cloak_prob: 1.60596e-9,
        item_sensor_prob: 1.60596e-9,
        item_transporter_prob: 1.60596e-9,
        item_laser_prob: 1.60596e-9,
        item_emergency_thrust_prob: 1.60596e-9,
        item_emergency_shield_prob: 1.60596e-9,
        item_autopilot_prob: 1.60596e-9,
        ..beneath
    }
}
