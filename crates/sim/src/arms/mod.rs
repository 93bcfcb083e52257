//! Every weapon but the plain gun.

mod blast;
mod ecm;
mod guidance;
mod laser;
mod mine;
mod missile;
mod modifiers;
mod tractor;
mod transporter;
mod warhead;

pub(crate) use ecm::{ECM_RANGE, Ring};
pub(crate) use guidance::Guidance;
pub(crate) use laser::{Pulse, laser_range};
pub(crate) use mine::MINE_MASS;
pub(crate) use missile::MISSILE_MASS;
pub(crate) use modifiers::allowed;
pub(crate) use tractor::{Pull, tractor_range};
pub(crate) use transporter::{TRANSPORTER_RANGE, Theft, Thief};
pub(crate) use warhead::{Launch, Warhead};
