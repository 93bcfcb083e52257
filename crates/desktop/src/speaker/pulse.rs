//! Sound on Linux, by PulseAudio's protocol, which PipeWire speaks too. It needs no C library.

use std::io::BufReader;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command, CommandReply, ProtocolError, PulseError};
use xpilot_cockpit::sound::SAMPLE_RATE;

use super::{Failure, Feed};

/// Two channels of `f32`.
const FRAME_BYTES: u32 = 8;
/// From a cue to the ear: 50 ms, which is under a tick.
const LATENCY_BYTES: u32 = SAMPLE_RATE / 20 * FRAME_BYTES;

const NO_SERVER: &str = "neither PulseAudio nor PipeWire is running";
const NO_DEVICE: &str = "there is no output device";

pub(super) fn play(feed: &Arc<Feed>) -> Result<(), Failure> {
    play_at(&pulseaudio::socket_path_from_env().ok_or(NO_SERVER)?, feed)
}

pub(super) fn play_at(socket: &Path, feed: &Feed) -> Result<(), Failure> {
    stream(socket, feed).map_err(|cause| match cause {
        ProtocolError::ServerError(PulseError::NoEntity | PulseError::Killed) => NO_DEVICE.into(),
        ProtocolError::Io(cause) => {
            format!("PulseAudio or PipeWire does not answer: {cause}").into()
        }
        cause => format!("PulseAudio or PipeWire will not play: {cause}").into(),
    })
}

fn stream(socket: &Path, feed: &Feed) -> Result<(), ProtocolError> {
    let mut server = PulseServer::connect(socket)?;
    let stream: protocol::CreatePlaybackStreamReply =
        server.ask(Command::CreatePlaybackStream(stream_parameters()))?;
    let mut mixer = feed.start(SAMPLE_RATE);
    let (mut wanted, mut bytes) = (stream.requested_bytes, Vec::new());
    while feed.update(&mut mixer) {
        let frames = (0..wanted / FRAME_BYTES).flat_map(|_| mixer.sample());
        bytes.clear();
        bytes.extend(frames.flat_map(f32::to_le_bytes));
        if !bytes.is_empty() {
            protocol::write_memblock(server.socket.get_mut(), stream.channel, &bytes, 0)?;
        }
        wanted = match protocol::read_command_message(&mut server.socket, server.version)?.1 {
            Command::Request(request) => request.length,
            Command::PlaybackStreamKilled(_) => {
                return Err(ProtocolError::ServerError(PulseError::Killed));
            }
            _ => 0,
        };
    }
    Ok(())
}

fn stream_parameters() -> protocol::PlaybackStreamParams {
    protocol::PlaybackStreamParams {
        sample_spec: protocol::SampleSpec {
            format: protocol::SampleFormat::Float32Le,
            channels: 2,
            sample_rate: SAMPLE_RATE,
        },
        channel_map: protocol::ChannelMap::stereo(),
        // With no volume of ours, the server restores the one that the pilot set in its mixer.
        cvolume: None,
        buffer_attr: BufferAttr {
            target_length: LATENCY_BYTES,
            ..BufferAttr::default()
        },
        flags: StreamFlags {
            adjust_latency: true,
            ..StreamFlags::default()
        },
        ..Default::default()
    }
}

struct PulseServer {
    socket: BufReader<UnixStream>,
    version: u16,
}

impl PulseServer {
    fn connect(path: &Path) -> Result<Self, ProtocolError> {
        let mut server = Self {
            socket: BufReader::new(UnixStream::connect(path)?),
            version: protocol::MAX_VERSION,
        };
        // A server that knows its user by the socket takes any cookie of the right length.
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        let reply: protocol::AuthReply = server.ask(Command::Auth(protocol::AuthParams {
            version: server.version,
            supports_shm: false,
            supports_memfd: false,
            cookie: cookie.unwrap_or_else(|| vec![0; 256]),
        }))?;
        server.version = server.version.min(reply.version);
        let mut name = protocol::Props::new();
        name.set(protocol::Prop::ApplicationName, c"XPilot");
        server.ask::<protocol::SetClientNameReply>(Command::SetClientName(name))?;
        Ok(server)
    }

    fn ask<Reply: CommandReply>(&mut self, command: Command) -> Result<Reply, ProtocolError> {
        protocol::write_command_message(self.socket.get_mut(), 0, &command, self.version)?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }
}
