//! From cues to the stereo samples that a device plays.

use std::f32::consts::FRAC_PI_4;

use glam::Vec2;

use super::{Cue, LOOP_HOLD, SAMPLE_RATE, Sound};

/// More at once would be only noise. Cutting one short would click, so it is the newest that gives way.
const MOST_VOICES: usize = 48;
/// In seconds: how quickly a gain follows a change, without a click.
const GLIDE: f32 = 0.02;
/// Up to this level the sum passes unchanged. Above it, it bends towards [`CEILING`].
const KNEE: f32 = 0.6;
const CEILING: f32 = 0.95;

pub struct Mixer {
    /// By [`Sound`].
    samples: Vec<Vec<f32>>,
    /// Of one of the device's samples.
    seconds: f32,
    voices: Vec<Voice>,
    gain: f32,
    wanted_gain: f32,
}

struct Voice {
    sound: Sound,
    /// In the sound's samples.
    place: f64,
    /// Left and right.
    gain: Vec2,
    wanted_gain: Vec2,
    /// Seconds until a loop fades out.
    hold: f32,
}

impl Mixer {
    /// For a device that plays `rate` samples a second. It synthesises every sound.
    pub fn new(rate: u32) -> Self {
        Self {
            samples: Sound::ALL.iter().map(|sound| sound.samples()).collect(),
            seconds: (rate.max(1) as f32).recip(),
            voices: Vec::with_capacity(MOST_VOICES),
            gain: 0.0,
            wanted_gain: 1.0,
        }
    }

    /// From 0, which mutes, to 1. Half sounds about half as loud.
    pub fn set_volume(&mut self, volume: f32) {
        self.wanted_gain = if volume > 0.0 {
            volume.min(1.0).powi(2)
        } else {
            0.0
        };
    }

    pub fn play(&mut self, cue: Cue) {
        let gain = Vec2::from_angle((cue.pan + 1.0) * FRAC_PI_4) * cue.volume;
        let is_loop = cue.sound.is_loop();
        let playing = self.voices.iter().position(|it| it.sound == cue.sound);
        if let Some(playing) = playing.filter(|_| is_loop) {
            let voice = &mut self.voices[playing];
            (voice.wanted_gain, voice.hold) = (gain, LOOP_HOLD);
        } else if self.voices.len() < MOST_VOICES {
            self.voices.push(Voice {
                sound: cue.sound,
                place: 0.0,
                gain: if is_loop { Vec2::ZERO } else { gain },
                wanted_gain: gain,
                hold: LOOP_HOLD,
            });
        }
    }

    /// The next sample for the left and the right, each between -1 and 1.
    pub fn sample(&mut self) -> [f32; 2] {
        let pull = (self.seconds / GLIDE).min(1.0);
        let mut sum = Vec2::ZERO;
        self.voices.retain_mut(|voice| {
            let samples = &self.samples[voice.sound as usize];
            let (index, length) = (voice.place as usize, samples.len());
            let (this, next) = (samples[index], samples[(index + 1) % length]);
            sum += voice.gain * (this + (next - this) * voice.place.fract() as f32);
            voice.place += f64::from(self.seconds * SAMPLE_RATE as f32);
            if !voice.sound.is_loop() {
                return voice.place < length as f64;
            }
            voice.place %= length as f64;
            voice.hold -= self.seconds;
            if voice.hold < 0.0 {
                voice.wanted_gain = Vec2::ZERO;
            }
            voice.gain = voice.gain.lerp(voice.wanted_gain, pull);
            voice.hold > 0.0 || voice.gain.max_element() > 1e-4
        });
        self.gain += (self.wanted_gain - self.gain) * pull;
        sum.to_array().map(|level| limit(level) * self.gain)
    }
}

fn limit(level: f32) -> f32 {
    let (excess, room) = (level.abs() - KNEE, CEILING - KNEE);
    if excess <= 0.0 {
        return level;
    }
    (KNEE + room * excess / (excess + room)).copysign(level)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: u32 = 48_000;

    /// Of the left and the right, over the next seconds.
    fn peaks(mixer: &mut Mixer, seconds: f32) -> Vec2 {
        let samples = (0..(seconds * RATE as f32) as u32).map(|_| Vec2::from(mixer.sample()).abs());
        samples.fold(Vec2::ZERO, Vec2::max)
    }

    #[test]
    fn a_massacre_does_not_clip_and_mute_is_silent() {
        let mut mixer = Mixer::new(RATE);
        (0..500).for_each(|_| mixer.play(Sound::Explosion.into()));
        assert!((KNEE..CEILING).contains(&peaks(&mut mixer, 0.2).x));
        mixer.set_volume(0.0);
        peaks(&mut mixer, 0.3);
        assert!(peaks(&mut mixer, 0.1).x < 1e-5);
    }

    #[test]
    fn a_cue_is_heard_from_its_side() {
        let mut mixer = Mixer::new(RATE);
        let pan = 1.0;
        mixer.play(Cue {
            pan,
            ..Sound::Score.into()
        });
        let peaks = peaks(&mut mixer, 0.3);
        assert!(peaks.x < 1e-5 && peaks.y > 0.2);
    }

    #[test]
    fn a_loop_lasts_while_it_is_cued_and_no_longer() {
        let mut mixer = Mixer::new(RATE);
        for _ in 0..20 {
            mixer.play(Sound::Thrust.into());
            assert!((0.05..0.3).contains(&peaks(&mut mixer, 0.1).x));
        }
        peaks(&mut mixer, 2.0 * LOOP_HOLD);
        assert_eq!(peaks(&mut mixer, 0.1), Vec2::ZERO);
    }
}
