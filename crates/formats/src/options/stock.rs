//! The stock defaults, which lie between a defaults file and the built-in values.

use super::Rules;

/// What XPilot 4.5.5 plays like as installed, which is what most maps were tuned on.
pub(super) fn rules() -> Rules {
    Rules {
        gravity: -0.25,
        allow_modifiers: true,
        moving_item_prob: 0.3,
        max_item_density: 3.46021e-4,
        max_shielded_wall_bounce_speed: 180.0,
        max_unshielded_wall_bounce_speed: 180.0,
        max_shielded_player_wall_bounce_angle: 180.0,
        max_unshielded_player_wall_bounce_angle: 180.0,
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
        ..Rules::default()
    }
}
