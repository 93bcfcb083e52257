//! The options with which a polygon map plays as its block map did.

use glam::IVec2;
use xpilot_formats::map::Loaded;
use xpilot_formats::options::{self, Layers, MapKind, Rules, Setter, Spec, Value};
use xpilot_formats::{Diagnostic, listing};
use xpilot_pilot::Pace;

use super::is_of_the_polygons;

/// Options of block maps that live on in another option, or in the polygons.
const TRANSLATED: [&str; 6] = [
    "extraBorder",
    "classicSymbols",
    "blockFriction",
    "mineFuseTime",
    "cannonDeadTime",
    "targetDeadTime",
];

/// For a map whose blocks have moved by `shift`, and now cover this `share` of it.
pub(super) fn resize(rules: &mut Rules, shift: IVec2, share: f32) {
    rules.gravity_point += shift;
    // These are counted for each block, and there should be as many items as before.
    rules.item_prob_mult *= share;
    rules.max_item_density *= share;
    rules.asteroid_prob *= share;
    rules.max_asteroid_density *= share;
}

/// Each option that the map sets, or that a polygon map would otherwise have another value for.
pub(super) fn carry_over(
    rules: &Rules,
    loaded: &Loaded,
    notes: &mut Vec<Diagnostic>,
) -> Vec<(String, String)> {
    let (wanted, built_in, stock) = (
        in_the_terms_of_ng(rules),
        Rules::for_polygons(),
        Layers::stock().polygon_rules(),
    );
    let value = |spec: &Spec, rules: &Rules| spec.get(rules, &loaded.host);
    let (mut kept, mut lost) = (Vec::new(), Vec::new());
    for spec in options::all()
        .iter()
        .filter(|spec| spec.may_be_set_by(Setter::Map))
    {
        let (name, wanted) = (spec.name(), value(spec, &wanted));
        let is_set = loaded.map_options.iter().any(|(set, _)| *set == name);
        let differs = wanted != value(spec, &built_in) || wanted != value(spec, &stock);
        if spec.only_on() == Some(MapKind::Blocks) {
            let is_no_limit = name.ends_with("Angle") && matches!(wanted, Value::Real(180.0..));
            if differs && !is_no_limit && !TRANSLATED.contains(&name) {
                lost.push(format!("{name} ({wanted})"));
            }
        } else if (differs || is_set) && !is_of_the_polygons(name) {
            match (name, &wanted) {
                // NG has no `stepsPerTick`, and warns of a life of 0, which stands for the usual one.
                ("stepsPerTick", _) | ("mineLife" | "missileLife", Value::Int(0)) => {}
                // It knows only this name.
                ("cannonsUseItems", _) => {
                    kept.push(("cannonsPickupItems".into(), wanted.to_string()))
                }
                _ => kept.push((name.to_owned(), wanted.to_string())),
            }
        }
    }
    if !lost.is_empty() {
        let message = format!("a polygon map has nothing like {}", listing(&lost));
        notes.push(Diagnostic::note("not-kept", message));
    }
    kept
}

/// The options of polygon maps alone have values in a block map's rules that change nothing, such as
/// a `constantSpeed` of 0. These are the others.
fn in_the_terms_of_ng(rules: &Rules) -> Rules {
    let mut wanted = rules.clone();
    wanted.legacy_mode = true;
    wanted.game_speed = rules.ticks_per_second();
    wanted.frames_per_second = Pace::steps_a_second(rules).ceil() as i32;
    wanted.mine_fuse_ticks = rules.mine_fuse() as f32;
    wanted.cannon_dead_ticks = rules.cannon_downtime() as f32;
    wanted.target_dead_ticks = rules.target_downtime() as f32;
    wanted.cannon_shot_speed = rules.shot_speed;
    wanted.max_spark_wall_bounce_speed = rules.max_object_wall_bounce_speed;
    wanted
}
