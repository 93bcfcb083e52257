//! How each sound is made, and how loud it is beside the others.

use super::Sound;
use super::synth::Envelope::{Level, Struck, Swelling};
use super::synth::Track;
use super::synth::Wave::{Noise, Reed, Sine};

/// What is heard all the time is soft and dull; what is news is a tune. Good news rises.
pub(super) fn make(sound: Sound) -> Vec<f32> {
    let struck = Track::new(Struck);
    match sound {
        Sound::Thrust => Track::new(Level)
            .note(Noise, [170.0; 2], 1.7, 1.0)
            .note(Noise, [1100.0; 2], 1.7, 0.25)
            .looped(0.2)
            .with_peak(0.3),
        Sound::Refuel => Track::new(Swelling)
            .note(Sine, [260.0, 480.0], 0.12, 1.0)
            .wait(0.12)
            .note(Sine, [310.0, 560.0], 0.12, 0.8)
            .with_peak(0.1),
        Sound::Shot => struck
            .note(Reed, [1100.0, 190.0], 0.13, 1.0)
            .note(Noise, [4000.0, 700.0], 0.05, 0.5)
            .with_peak(0.24),
        Sound::Missile => Track::new(Swelling)
            .note(Noise, [400.0, 3200.0], 0.6, 1.0)
            .note(Reed, [110.0, 330.0], 0.5, 0.3)
            .with_peak(0.4),
        Sound::Laser => struck
            .note(Reed, [1700.0, 1100.0], 0.12, 1.0)
            .note(Sine, [1790.0, 1150.0], 0.12, 0.7)
            .with_peak(0.14),
        Sound::Mine => struck
            .note(Sine, [210.0, 120.0], 0.14, 1.0)
            .wait(0.1)
            .note(Sine, [1320.0; 2], 0.07, 0.3)
            .with_peak(0.35),
        Sound::Ecm => struck
            .note(Reed, [90.0, 1400.0], 0.5, 1.0)
            .note(Reed, [97.0, 1520.0], 0.5, 1.0)
            .with_peak(0.3),
        // Partials that are no harmonics, as in struck metal.
        Sound::Hit => struck
            .note(Sine, [620.0, 600.0], 0.24, 1.0)
            .note(Sine, [1710.0, 1660.0], 0.17, 0.7)
            .note(Sine, [3350.0; 2], 0.09, 0.4)
            .note(Noise, [5000.0, 1500.0], 0.04, 0.8)
            .with_peak(0.4),
        Sound::Bounce => struck
            .note(Sine, [170.0, 60.0], 0.18, 1.0)
            .note(Noise, [900.0, 200.0], 0.1, 0.7)
            .with_peak(0.5),
        Sound::Explosion => struck
            .note(Noise, [1800.0, 60.0], 1.5, 1.0)
            .note(Noise, [6000.0, 900.0], 0.25, 0.5)
            .note(Sine, [110.0, 35.0], 0.7, 0.8)
            .with_peak(0.85),
        Sound::Blast => struck
            .note(Noise, [2600.0, 140.0], 0.6, 1.0)
            .note(Sine, [150.0, 55.0], 0.25, 0.6)
            .with_peak(0.6),
        Sound::Pickup => struck
            .tune(Sine, &[784.0, 1175.0, 1568.0], 0.05, 0.16)
            .with_peak(0.3),
        Sound::Score => struck
            .tune(Reed, &[523.0, 659.0, 784.0, 1047.0], 0.08, 0.36)
            .with_peak(0.32),
        Sound::Loss => struck
            .tune(Reed, &[311.0, 262.0, 196.0], 0.14, 0.4)
            .with_peak(0.24),
        Sound::Warp => Track::new(Swelling)
            .note(Sine, [180.0, 1300.0], 0.45, 1.0)
            .note(Sine, [273.0, 1930.0], 0.45, 0.5)
            .with_peak(0.22),
        Sound::Checkpoint => struck
            .tune(Sine, &[988.0, 1319.0], 0.07, 0.35)
            .with_peak(0.3),
        Sound::Count => struck.note(Reed, [660.0; 2], 0.16, 1.0).with_peak(0.22),
        Sound::LowFuel => struck
            .tune(Reed, &[880.0, 622.0, 880.0, 622.0], 0.15, 0.2)
            .with_peak(0.22),
        Sound::Talk => struck.tune(Sine, &[1047.0; 2], 0.08, 0.07).with_peak(0.15),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sound_is_audible_and_has_no_click_at_its_ends() {
        for &sound in Sound::ALL {
            let samples = sound.samples();
            let peak = samples.iter().fold(0.0, |most, it| it.abs().max(most));
            assert!((0.05..0.9).contains(&peak), "{sound:?}");
            let (first, last) = (samples[0], samples[samples.len() - 1]);
            if sound.is_loop() {
                let steps = samples.array_windows().map(|[a, b]| (a - b).abs());
                assert!(
                    (first - last).abs() <= steps.fold(0.0, f32::max),
                    "{sound:?}"
                );
            } else {
                assert!(first.abs().max(last.abs()) < 0.001, "{sound:?}");
            }
        }
    }
}
