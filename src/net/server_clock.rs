//! The server's time, as a client can tell it.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

/// Few enough that the two clocks cannot drift apart over them.
const READINGS_KEPT: usize = 16;

#[derive(Default)]
pub(super) struct ServerClock {
    /// What the server's clock said, and when that was heard.
    readings: VecDeque<(Duration, Instant)>,
}

impl ServerClock {
    pub fn note(&mut self, said: Duration, heard: Instant) {
        if self.readings.len() == READINGS_KEPT {
            self.readings.pop_front();
        }
        self.readings.push_back((said, heard));
    }

    /// Goes by the reading that was delayed least. So it is a little behind, and never ahead.
    pub fn at(&self, instant: Instant) -> Duration {
        let by_each = self.readings.iter().map(|&(said, heard)| said.saturating_add(instant.duration_since(heard)));
        by_each.max().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ping_that_was_held_up_does_not_set_the_clock_back() {
        let (start, mut clock) = (Instant::now(), ServerClock::default());
        for (said, heard) in [(1000, 200), (3000, 2150), (5000, 9000)] {
            clock.note(Duration::from_millis(said), start + Duration::from_millis(heard));
        }
        assert_eq!(clock.at(start + Duration::from_millis(9150)), Duration::from_secs(10));
    }
}
