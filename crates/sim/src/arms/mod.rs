//! The systems of every weapon.

pub(crate) mod blast;
pub(crate) mod ecm;
pub(crate) mod guidance;
pub(crate) mod gun;
pub(crate) mod laser;
pub(crate) mod launch;
pub(crate) mod mine;
pub(crate) mod missile;
pub(crate) mod modifiers;
pub(crate) mod strays;
pub(crate) mod tractor;
pub(crate) mod transporter;
pub(crate) mod warheads;
