//! The time of day.

use time::OffsetDateTime;

/// In this machine's time zone, or in UTC if that cannot be found.
pub fn local_time() -> OffsetDateTime {
    OffsetDateTime::now_local().unwrap_or_else(|_| OffsetDateTime::now_utc())
}
