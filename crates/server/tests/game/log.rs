//! What the host reads.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::Once;

use crate::link::room;
use crate::maps::with_rooms;
use crate::operators::ruled;

thread_local! {
    static WRITTEN: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Keeps each test's entries apart.
struct ThisThread;

impl Write for ThisThread {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        WRITTEN.with_borrow_mut(|written| written.write(entry))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn listen() {
    static ONCE: Once = Once::new();
    let log = tracing_subscriber::fmt().with_ansi(false);
    ONCE.call_once(|| log.with_writer(|| ThisThread).init());
}

pub(crate) fn written() -> String {
    String::from_utf8(WRITTEN.take()).unwrap()
}

#[test]
fn the_log_has_what_operators_do_as_plain_text_and_no_password() {
    let (mut net, ace) = ruled(with_rooms(room("_", &[])));
    net.join("Bob");
    for line in [
        "/advance bob",
        "/map \u{1b}[2J\nmoon",
        "/set password eel",
        "/password sword fish",
    ] {
        net.ask(ace, line);
    }
    let log = written();
    for entry in [
        "Bob was put first in the queue by Ace.",
        "moon was asked for by Ace.",
        "password set by Ace.",
        "gave a wrong password nick=\"Ace\" address=192.0.2.2",
    ] {
        assert!(log.contains(entry), "no {entry} in {log}");
    }
    for unwanted in ["eel", "fish", "\u{1b}", "\nmoon"] {
        assert!(!log.contains(unwanted), "{log}");
    }
}
