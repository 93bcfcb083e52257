//! How true the picture is between ticks, and what a busy frame costs.
//!
//! `cargo bench -p xpilot-cockpit` runs both; `-- motion` or `-- frame` runs one. The figures of
//! motion are the same in every run.

mod dogfight;
mod frame;
mod motion;

fn main() {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    for (name, trial) in [("motion", motion::run as fn()), ("frame", frame::run)] {
        if name.contains(filter.as_deref().unwrap_or_default()) {
            trial();
        }
    }
}

/// The median, the 99th percentile and the greatest.
fn spread(mut values: Vec<f32>) -> [f32; 3] {
    values.sort_by(f32::total_cmp);
    [50, 99, 100].map(|percent| values[(values.len() - 1) * percent / 100])
}
