//! A typed line, among pilots whose nicks are the lines before it.
#![no_main]

use std::sync::Arc;

use xpilot_pilot::{PilotId, Player};
use xpilot_wire::names;
use xpilot_wire::talk::{self, Line};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (nicks, typed) = text.rsplit_once('\n').unwrap_or(("Bob", text));
    let seat = |(id, asked): (u8, &str)| {
        let nick = names::nick(asked);
        assert!((1..=15).contains(&nick.chars().count()));
        assert!(names::classic(&nick).is_ascii());
        let team = xpilot_formats::map::Team::new(id);
        Player::new(PilotId(id.into()), nick, team, Arc::default())
    };
    let pilots: Vec<_> = (0..4).zip(nicks.lines()).map(seat).collect();
    if let Ok(Line::Chat(_, said)) = talk::read(typed, &Vec::from_iter(&pilots)) {
        assert!(!talk::holds_password(typed));
        let pieces = talk::pieces(said, 20);
        assert!(pieces.iter().all(|piece| piece.chars().count() <= 20));
        let letters = |text: &str| text.replace(char::is_whitespace, "");
        assert_eq!(letters(&pieces.concat()), letters(said));
    }
});
