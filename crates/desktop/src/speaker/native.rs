//! Sound on macOS and Windows, whose own mixers take `f32`.

use std::sync::{Arc, mpsc};

use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::{Failure, Feed};

pub(super) fn play(feed: &Arc<Feed>) -> Result<(), Failure> {
    let device = cpal::default_host().default_output_device();
    let device = device.ok_or("there is no output device")?;
    let config: cpal::StreamConfig = device.default_output_config()?.into();
    let channels = usize::from(config.channels);
    let mut mixer = feed.start(config.sample_rate);
    let (done, ended) = mpsc::sync_channel(1);
    let (feed, failed) = (Arc::clone(feed), done.clone());
    let fill = move |samples: &mut [f32], _: &cpal::OutputCallbackInfo| {
        if !feed.update(&mut mixer) {
            let _ = done.try_send(Ok(()));
        }
        samples.fill(0.0);
        for frame in samples.chunks_mut(channels) {
            match (frame, mixer.sample()) {
                ([mono], [left, right]) => *mono = left.midpoint(right),
                ([left, right, ..], sample) => [*left, *right] = sample,
                ([], _) => {}
            }
        }
    };
    let complain = move |cause: cpal::Error| match cause.kind() {
        // The stream plays on after these.
        ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied | ErrorKind::Xrun => {}
        _ => drop(failed.try_send(Err(cause))),
    };
    let stream = device.build_output_stream(config, fill, complain, None)?;
    stream.play()?;
    Ok(ended.recv()??)
}
