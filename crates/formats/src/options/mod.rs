//! The server's options: one table, and the files and flags that set them.
//!
//! ```
//! use xpilot_formats::options::{self, Host, Rules};
//!
//! let mut rules = Rules::default();
//! let lives = options::find("lives").expect("an alias of worldLives");
//! rules.apply(&lives.parse("3")?);
//! assert_eq!(rules.world_lives, 3);
//! assert_eq!(lives.get(&rules, &Host::default()).to_string(), "3");
//! # Ok::<(), xpilot_formats::Diagnostic>(())
//! ```

mod defaults;
mod flag;
mod layers;
mod names;
mod ng;
mod resolver;
mod rules;
mod spec;
mod syntax;
mod table;
mod value;

pub use flag::Flag;
pub use layers::Layers;
pub use names::{all, find, nearest};
pub(crate) use resolver::{MAP_DATA, Resolved, Resolver};
pub use spec::{Effect, MapKind, Setter, Setting, Spec};
pub(crate) use syntax::Text;
pub use table::{Host, Rules};
pub(crate) use value::read_number;
pub use value::{Kind, Seconds, Value};

/// The name and value of each option that anyone may see, as the contact port gives them.
pub fn listed(rules: &Rules, host: &Host) -> Vec<(&'static str, String)> {
    let six_digits = |x: f32| format!("{x:.5e}").parse().unwrap_or(x);
    all()
        .iter()
        .filter(|spec| spec.is_listed() && spec.acts_under(rules))
        .map(|spec| {
            let value = match spec.get(rules, host) {
                Value::Real(x) => Value::Real(six_digits(x)),
                value => value,
            };
            (spec.name(), value.to_string())
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_reads_back_as_itself() {
        for spec in all() {
            let default = spec.default_value();
            assert_eq!(spec.parse(&default.to_string()).unwrap().value(), &default);
        }
    }

    #[test]
    fn the_default_shapes_fly_on_any_server() {
        let rules = Rules::default();
        for shape in [rules.default_ship_shape, rules.tank_ship_shape] {
            assert_eq!(crate::Ship::parse_strict(&shape).unwrap().1, []);
        }
    }

    #[test]
    fn every_number_has_a_range() {
        for spec in all() {
            let is_number = matches!(spec.kind(), Kind::Int | Kind::Real | Kind::Seconds);
            assert_eq!(spec.range().is_some(), is_number, "{spec:?}");
        }
    }

    #[test]
    fn numbers_are_held_to_their_ranges() {
        let mut rules = Rules::default();
        assert_eq!(rules.hold_to_ranges(), []);
        (rules.frames_per_second, rules.gravity) = (0, f32::NAN);
        (rules.gravity_point.x, rules.ship_mass) = (i32::MIN, f32::INFINITY);
        let changed = rules.hold_to_ranges();
        assert_eq!(changed[0], (find("FPS").unwrap(), Value::Int(0)));
        assert_eq!((changed.len(), rules.frames_per_second), (4, 1));
        assert_eq!((rules.gravity, rules.ship_mass), (-0.14, 1e6));
        assert_eq!(rules.gravity_point.x, -100_000);
    }

    #[test]
    fn a_map_has_no_say_in_hosting() {
        for spec in all().iter().filter(|spec| !spec.is_rule()) {
            assert!(!spec.may_be_set_by(Setter::Map), "{spec:?}");
        }
    }

    #[test]
    fn the_list_rounds_reals_and_keeps_secrets() {
        let rules = Rules {
            gravity: -1.0 / 3.0,
            ..Rules::default()
        };
        let list = listed(&rules, &Host::default());
        assert!(list.contains(&("gravity", "-0.333333".into())));
        assert!(list.contains(&("noQuit", "yes".into())));
        let secret = |name: &str| {
            ["password", "joinPassword", "seed"].contains(&name) || name.ends_with("FileName")
        };
        assert!(!list.iter().any(|(name, _)| secret(name)));
    }

    #[test]
    fn parsing_for_a_running_game_forgives_nothing() {
        let code = |text| find("FPS").unwrap().parse(text).unwrap_err().code;
        assert_eq!(code("0"), "out-of-range");
        assert_eq!(code("14x"), "bad-value");
        assert_eq!(code("fast"), "bad-value");
    }
}
