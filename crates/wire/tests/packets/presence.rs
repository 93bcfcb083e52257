//! The packets of the extensions PRESENCE and RESULTS, byte by byte.

use xpilot_formats::map::Team;
use xpilot_pilot::{Contest, PilotId, Results, Tally, Winner};
use xpilot_wire::{ClientPacket, Dialect, Extensions, StreamPacket, Version};

use crate::{read_stream, written};

fn with(extensions: Extensions) -> Dialect {
    Dialect::new(Version::NEWEST, Some(extensions))
}

#[test]
fn a_spectator_s_choice_and_a_gateway_s_word_have_the_documented_bytes() {
    let (ours, earlier) = (
        with(Extensions::all()),
        with(Extensions::all() - Extensions::PRESENCE),
    );
    for (packet, bytes) in [
        (ClientPacket::Follow(Some(PilotId(3))), &[108, 0, 3][..]),
        (ClientPacket::Follow(None), &[108, 255, 255]),
        (ClientPacket::Away(true), &[109, 1]),
    ] {
        assert_eq!(written(|out| packet.write(out, ours)), bytes);
        assert_eq!(written(|out| packet.write(out, earlier)), []);
        assert!(ClientPacket::read(&mut &*bytes, earlier).is_err());
        assert_eq!(ClientPacket::read(&mut &*bytes, ours), Ok(packet));
    }
}

#[test]
fn results_and_deaths_have_the_documented_bytes() {
    let tally = Tally {
        pilot: PilotId(2),
        nick: "A".into(),
        team: None,
        score: 0.5,
        kills: 1,
        deaths: 2,
        shots: 4,
        hits: 3,
    };
    let results = |contest, winner, tallies| {
        StreamPacket::Results(Results {
            contest,
            winner,
            tallies,
            tick: 0,
        })
    };
    for (packet, bytes) in [
        (StreamPacket::Spectator, &[110][..]),
        (
            StreamPacket::Death(Some(PilotId(2)), "a".into()),
            &[126, 0, 2, b'a', 0],
        ),
        (
            results(Contest::Round, Winner::Robots, vec![]),
            &[125, 0, 3, 0],
        ),
        (
            results(Contest::Game, Winner::Team(Team::ZERO), vec![]),
            &[125, 2, 2, 0, 0],
        ),
        (
            results(
                Contest::Race,
                Winner::Pilot(PilotId(2), "A".into()),
                vec![tally],
            ),
            &[
                125, 1, 1, 0, 2, b'A', 0, 1, 0, 2, b'A', 0, 255, 0, 0, 0, 50, 0, 0, 0, 1, 0, 0, 0,
                2, 0, 0, 0, 4, 0, 0, 0, 3,
            ],
        ),
    ] {
        let (ours, released) = (
            with(Extensions::all()),
            with(Extensions::from_bits_retain(0x3f)),
        );
        assert_eq!(written(|out| packet.write(out, ours)), bytes);
        assert_eq!(written(|out| packet.write(out, released)), []);
        assert_eq!(read_stream(bytes, ours), Ok(vec![packet]));
    }
}
