//! A small synthesiser: gliding tones and filtered noise, added up on a track.

use std::f32::consts::TAU;

use super::SAMPLE_RATE;

const RATE: f32 = SAMPLE_RATE as f32;

/// What a note is made of.
#[derive(Clone, Copy)]
pub(super) enum Wave {
    Sine,
    /// The first odd harmonics: a square wave that does not alias.
    Reed,
    /// The pitch is where its low-pass filter cuts off.
    Noise,
}

/// How a note's loudness goes.
#[derive(Clone, Copy)]
pub(super) enum Envelope {
    /// Up at once, and dying away.
    Struck,
    Swelling,
    Level,
}

impl Envelope {
    fn at(self, seconds: f32, share: f32) -> f32 {
        /// Any quicker would click.
        const ATTACK: f32 = 0.003;
        match self {
            Self::Struck => (seconds / ATTACK).min(1.0) * (1.0 - share).powi(3),
            Self::Swelling => (share.sqrt() * TAU / 2.0).sin().powi(2),
            Self::Level => 1.0,
        }
    }
}

pub(super) struct Track {
    samples: Vec<f32>,
    envelope: Envelope,
    /// Where the next note begins.
    start: usize,
    noise: u32,
}

impl Track {
    pub(super) fn new(envelope: Envelope) -> Self {
        Self {
            samples: Vec::new(),
            envelope,
            start: 0,
            noise: 1,
        }
    }

    /// Later notes begin so many seconds later.
    pub(super) fn wait(mut self, seconds: f32) -> Self {
        self.start += (seconds * RATE) as usize;
        self
    }

    /// Its pitch glides between two frequencies, in hertz.
    pub(super) fn note(
        mut self,
        wave: Wave,
        [from, to]: [f32; 2],
        seconds: f32,
        gain: f32,
    ) -> Self {
        let length = (seconds * RATE) as usize;
        let end = self.start + length;
        self.samples.resize(end.max(self.samples.len()), 0.0);
        let glide = (to / from).powf(1.0 / length as f32);
        let (mut pitch, mut phase, mut filter) = (from * TAU / RATE, 0.0f32, [0.0; 3]);
        for (n, sample) in self.samples[self.start..end].iter_mut().enumerate() {
            let value = match wave {
                Wave::Sine => phase.sin(),
                Wave::Reed => phase.sin() + (3.0 * phase).sin() / 3.0 + (5.0 * phase).sin() / 7.0,
                Wave::Noise => {
                    self.noise = (self.noise.wrapping_mul(1_664_525)).wrapping_add(1_013_904_223);
                    let white = self.noise as i32 as f32 / i32::MAX as f32;
                    let pull = pitch / (1.0 + pitch);
                    filter[0] += (white - filter[0]) * pull;
                    filter[1] += (filter[0] - filter[1]) * pull;
                    // No speaker plays what is below 30 Hz, and it would use up the headroom.
                    filter[2] += (filter[1] - filter[2]) * (30.0 * TAU / RATE);
                    (filter[1] - filter[2]) * 1.5 / pull.sqrt()
                }
            };
            *sample += gain * value * self.envelope.at(n as f32 / RATE, n as f32 / length as f32);
            (phase, pitch) = ((phase + pitch) % TAU, pitch * glide);
        }
        self
    }

    /// Steady notes, one after another.
    pub(super) fn tune(self, wave: Wave, pitches: &[f32], step: f32, ring: f32) -> Self {
        pitches.iter().fold(self, |track, &pitch| {
            track.note(wave, [pitch; 2], ring, 1.0).wait(step)
        })
    }

    /// Blends its last seconds into its first, so that it repeats without a seam.
    pub(super) fn looped(mut self, seconds: f32) -> Self {
        let overlap = (seconds * RATE) as usize;
        let tail = self.samples.split_off(self.samples.len() - overlap);
        for (n, (head, tail)) in self.samples.iter_mut().zip(tail).enumerate() {
            let (rising, falling) = (n as f32 / overlap as f32 * TAU / 4.0).sin_cos();
            *head = *head * rising + tail * falling;
        }
        self
    }

    pub(super) fn with_peak(mut self, peak: f32) -> Vec<f32> {
        let loudest = self.samples.iter().fold(0.0, |most, it| it.abs().max(most));
        self.samples.iter_mut().for_each(|it| *it *= peak / loudest);
        self.samples
    }
}
