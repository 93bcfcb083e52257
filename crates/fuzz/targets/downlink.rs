//! Datagrams to the client, in every state of a connection and every version.
#![no_main]

use xpilot_fuzz::link::{End, dialect, extent, play};
use xpilot_wire::contact::Reply;
use xpilot_wire::{Downlink, Segment, StreamReceiver};

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    play(End::Client, script);

    // The same bytes straight into each decoder, which spares the fuzzer guessing stream offsets.
    let [choice, bytes @ ..] = script else {
        return;
    };
    let _ = Reply::read(bytes);
    let _ = Downlink::read(bytes, dialect(*choice), Some(extent(*choice)));
    let mut stream = StreamReceiver::new(dialect(*choice));
    stream.accept(Segment {
        offset: 0,
        stamp: 0,
        data: bytes,
    });
    while let Ok(Some(_)) = stream.next_packet() {}
});
