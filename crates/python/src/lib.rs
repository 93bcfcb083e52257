//! The module `xpilot._native`, on which the Python package in `python/` stands. Its types and
//! their documentation are in `python/xpilot/_native.pyi`.

mod arguments;
mod frame;
mod games;
mod link;
mod live;
mod lockstep;
mod map;
mod programs;
mod record;
mod render;
mod view;
mod walls;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::frame::{Frame, Player, empty_view, item_names};
    #[pymodule_export]
    use crate::games::{Games, describe_task, idle_action, task_names};
    #[pymodule_export]
    use crate::link::{Link, key_bits};
    #[pymodule_export]
    use crate::live::LivePilot;
    #[pymodule_export]
    use crate::lockstep::Lockstep;
    #[pymodule_export]
    use crate::map::{Map, Place};
    #[pymodule_export]
    use crate::programs::{xp_replay, xpilots};
    #[pymodule_export]
    use crate::view::{
        Appearing, Ball, Beam, Blip, Cannon, Countdown, Hud, Lock, Object, Paused, Ship, Shot,
        Spark, Station, Target, View,
    };
    #[pymodule_export]
    use crate::walls::Walls;

    #[pymodule_export]
    const ACTION_CHOICES: [i64; 3] = xpilot_training::Action::CHOICES;
    #[pymodule_export]
    const OBSERVATION_PARTS: [(&str, usize, usize); 8] = xpilot_training::OBSERVATION_PARTS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
