//! What follows from several rules together.

use super::{Rules, Seconds};

/// XPilot NG divides a tick into no more frames.
const MOST_FRAMES_IN_A_TICK: f32 = 50.0;

impl Rules {
    /// The ticks in a second of play, which are at least 1.
    pub fn ticks_per_second(&self) -> f32 {
        let frames = self.frames_per_second.max(1) as f32;
        let ticks = match (self.game_speed > 0.0, self.is_polygon_map) {
            (true, true) => (self.game_speed).clamp(frames / MOST_FRAMES_IN_A_TICK, frames),
            (true, false) => self.game_speed,
            (false, _) => frames,
        };
        ticks.max(1.0)
    }

    /// The ticks in this many seconds, rounded down.
    pub fn ticks(&self, seconds: i32) -> i32 {
        (f64::from(seconds) * f64::from(self.ticks_per_second())) as i32
    }

    /// For how many ticks a cannon is gone once it is shot.
    pub fn cannon_downtime(&self) -> i32 {
        self.by_kind_of_map(self.cannon_dead_time, self.cannon_dead_ticks)
    }

    /// For how many ticks a target is gone once it is destroyed.
    pub fn target_downtime(&self) -> i32 {
        self.by_kind_of_map(self.target_dead_time, self.target_dead_ticks)
    }

    /// For how many ticks a mine spares the pilot who laid it; 0 for ever.
    pub fn mine_fuse(&self) -> i32 {
        self.by_kind_of_map(self.mine_fuse_time, self.mine_fuse_ticks)
    }

    fn by_kind_of_map(&self, on_blocks: Seconds, ticks_on_polygons: f32) -> i32 {
        match self.is_polygon_map {
            true => ticks_on_polygons.ceil() as i32,
            false => on_blocks.ticks(self.ticks_per_second()),
        }
    }
}
