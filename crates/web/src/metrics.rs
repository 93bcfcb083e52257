//! Figures in Prometheus's text format, for whoever has the host's token.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::http::{HeaderMap, header};
use subtle::ConstantTimeEq;

use crate::Upstream;
use crate::gateway::Shared;

/// A shorter token could be guessed.
const SHORTEST_TOKEN: usize = 16;

/// The secret that a reader of `/metrics` must send. An address would prove nothing behind a proxy
/// or on a shared machine. It is read from a text, without the white space round it.
#[derive(Clone)]
pub struct MetricsToken(String);

#[derive(Debug, thiserror::Error)]
#[error("a token must be one word of at least {SHORTEST_TOKEN} ASCII characters")]
pub struct BadToken;

impl FromStr for MetricsToken {
    type Err = BadToken;

    fn from_str(text: &str) -> Result<Self, BadToken> {
        let token = text.trim();
        let is_fit = token.len() >= SHORTEST_TOKEN && token.bytes().all(|it| it.is_ascii_graphic());
        is_fit.then(|| Self(token.to_owned())).ok_or(BadToken)
    }
}

impl fmt::Debug for MetricsToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("MetricsToken(..)")
    }
}

impl MetricsToken {
    pub(crate) fn is_borne_by(&self, headers: &HeaderMap) -> bool {
        let value = headers.get(header::AUTHORIZATION);
        let words = value.and_then(|value| value.to_str().ok()?.split_once(' '));
        words.is_some_and(|(scheme, token)| {
            let is_right = token.trim().as_bytes().ct_eq(self.0.as_bytes());
            scheme.eq_ignore_ascii_case("bearer") && is_right.into()
        })
    }
}

#[derive(Default)]
pub(crate) struct Counter(AtomicU64);

impl Counter {
    pub(crate) fn add(&self, count: usize) {
        self.0.fetch_add(count as u64, Ordering::Relaxed);
    }

    fn get(&self) -> f64 {
        self.0.load(Ordering::Relaxed) as f64
    }
}

#[derive(Default)]
pub(crate) struct Counters {
    pub(crate) frames: Counter,
    pub(crate) skipped_frames: Counter,
    pub(crate) frame_bytes: Counter,
    pub(crate) refusals: Counter,
}

/// The name, the value and what it means. A name that ends in `_total` is a counter's.
type Metric = (&'static str, f64, &'static str);

#[rustfmt::skip]
fn metrics(shared: &Shared) -> Vec<Metric> {
    let web = &shared.counters;
    let mut metrics = vec![
        ("web_browsers", shared.browsers.total() as f64, "Browsers that are connected."),
        ("web_frames_total", web.frames.get(), "Frames sent to browsers."),
        ("web_skipped_frames_total", web.skipped_frames.get(), "Frames that a slow or hidden page did without."),
        ("web_frame_bytes_total", web.frame_bytes.get(), "Bytes of the frames sent to browsers."),
        ("web_refusals_total", web.refusals.get(), "Connections closed and requests refused for a limit or their origin."),
    ];
    if let Upstream::Own(server) = &shared.config.upstream {
        let game = server.summary();
        let (counts, times) = (game.counts, game.tick_times);
        metrics.extend([
            ("people", game.people as f64, "People in the game."),
            ("robots", game.players.len().saturating_sub(game.people) as f64, "Robots in the game."),
            ("seats", game.seats as f64, "Ships that the game has room for."),
            ("waiting", game.waiting as f64, "People in the queue."),
            ("fps", game.ticks_per_second.into(), "Ticks that a second should have."),
            ("steps_per_tick", game.pace.steps().into(), "Steps that each tick is divided into."),
            ("ticks_total", counts.ticks as f64, "Ticks."),
            ("tick_seconds_total", times.total.as_secs_f64(), "Time spent on ticks."),
            ("longest_tick_seconds", times.longest.as_secs_f64(), "The longest tick since the start."),
            ("median_tick_seconds", times.median.as_secs_f64(), "The median of the last thousand ticks."),
            ("p99_tick_seconds", times.percentile_99.as_secs_f64(), "Their 99th percentile."),
            ("joins_total", counts.joins as f64, "Logins that got a seat."),
            ("refusals_total", counts.refusals as f64, "Logins that were refused."),
            ("received_datagrams_total", counts.datagrams_in as f64, "Datagrams received."),
            ("ignored_datagrams_total", counts.ignored as f64, "Datagrams ignored for a ban, denyHosts or a limit."),
            ("sent_datagrams_total", counts.datagrams_out as f64, "Datagrams sent."),
            ("sent_bytes_total", counts.bytes_out as f64, "Bytes of the datagrams sent."),
        ]);
    }
    metrics
}

pub(crate) fn page(shared: &Shared) -> String {
    let lines = metrics(shared).into_iter().map(|(name, value, help)| {
        let kind = if name.ends_with("_total") {
            "counter"
        } else {
            "gauge"
        };
        let name = format!("xpilot_{name}");
        format!("# HELP {name} {help}\n# TYPE {name} {kind}\n{name} {value}\n")
    });
    lines.collect()
}
