//! Closing a window from outside, as a signal does.

use std::sync::OnceLock;
use std::thread;

use eframe::egui::{Context, ViewportCommand};

/// A cell that is filled when the window must close, with no question asked.
pub type Stop = &'static OnceLock<()>;

/// Also wakes the event loop, which sleeps while nothing on the screen moves.
pub(crate) fn close_on(stop: Stop, context: &Context) -> std::io::Result<()> {
    let context = context.clone();
    let waiter = thread::Builder::new()
        .name("stop".to_owned())
        .spawn(move || {
            stop.wait();
            context.send_viewport_cmd(ViewportCommand::Close);
        });
    waiter.map(drop)
}
