//! Which ship a pilot flies.

use std::sync::Arc;

use xpilot_formats::options::{Host, Rules};
use xpilot_formats::{Diagnostic, Ship};

#[derive(Clone, Debug)]
pub(crate) struct ShipPolicy {
    default: Arc<Ship>,
    allows_shapes: bool,
    strict: bool,
}

impl ShipPolicy {
    pub(crate) fn new(rules: &Rules, host: &Host) -> Self {
        let parsed = Ship::parse(&rules.default_ship_shape).inspect_err(|errors| {
            let why = reason(errors);
            tracing::warn!("defaultShipShape is refused, so the triangle flies: {why}");
        });
        Self {
            default: Arc::new(parsed.map(|(ship, _)| ship).unwrap_or_default()),
            allows_shapes: rules.allow_ship_shapes,
            strict: host.strict_ship_shapes,
        }
    }

    /// The ship for a pilot who sent `shape`; and if it is not that one, a sentence on why.
    pub(crate) fn issue(&self, shape: Option<&str>) -> (Arc<Ship>, Option<String>) {
        let default = Arc::clone(&self.default);
        // NG sends an outline without points for a pilot who has chosen nothing.
        let is_choice = |shape: &&str| !shape.trim().is_empty() && !shape.starts_with("(SH:)");
        let Some(shape) = shape.filter(is_choice) else {
            return (default, None);
        };
        if !self.allows_shapes {
            // The original clients send the triangle for a pilot who has chosen nothing.
            let chosen = Ship::parse_unchecked(shape)
                .is_some_and(|ship| ship.outline() != Ship::default().outline());
            let why = "This server has ship shapes turned off, so you fly its default ship.";
            return (default, chosen.then(|| why.to_owned()));
        }
        let parse = match self.strict {
            true => Ship::parse_strict,
            false => Ship::parse,
        };
        match parse(shape) {
            Ok((ship, _)) => (Arc::new(ship), None),
            Err(errors) => {
                let why = "You fly the default ship, since the server refused yours";
                (default, Some(format!("{why}: {}.", reason(&errors))))
            }
        }
    }

    pub(crate) fn issue_to_robot(&self, own: Option<&Arc<Ship>>) -> Arc<Ship> {
        Arc::clone(own.filter(|_| self.allows_shapes).unwrap_or(&self.default))
    }
}

fn reason(errors: &[Diagnostic]) -> &str {
    errors.first().map_or("it is no ship", |it| &it.message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pilot_who_has_chosen_a_ship_is_told_of_a_refusal() {
        let ships = ShipPolicy::new(&Rules::default(), &Host::default());
        let is_told = |shape| ships.issue(shape).1.is_some();
        assert!(!is_told(None) && !is_told(Some(" ")));
        assert!(!is_told(Some("(SH:)(EN: -8,0)(MG: 14,0)")));
        assert!(is_told(Some("(SH: 14,0)(EN: -8,0)(MG: 14,0)")));
    }
}
