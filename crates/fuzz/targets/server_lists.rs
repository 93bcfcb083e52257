//! A public metaserver's list. Its texts come out printable, and it leads to no address nearby.
#![no_main]

use xpilot_client::metaserver::{GameList, MAX_GAMES};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let list = GameList::read(bytes, [192, 0, 2, 1].into());
    assert!(list.games.len() <= MAX_GAMES);
    for game in list.games.iter().map(|it| &it.listed) {
        let ip = game.address.ip();
        assert!(!ip.is_loopback() && !ip.is_private() && !ip.is_link_local());
        assert!(
            ![&*game.host, &game.map, &game.state]
                .concat()
                .contains(char::is_control)
        );
    }
});
