//! Keeps each round that the player has a seat in as a replay, and a ranked solo game as a record too.

use std::time::Duration;

use bevy::prelude::*;

use super::{Online, news::Heard};
use crate::{
    client::{
        base::{FrameSystems, Jobs, Notices, UserFolder},
        files::Records,
        play::Fields,
    },
    net::{Mirror, News, RoomKind, Visit, random},
    replay::Replay,
    rules::Ticks,
    store::{ReplayId, Run},
};

/// A crash loses at most this much.
const INTERVAL: Duration = Duration::from_secs(3);

#[derive(Resource, Default)]
pub(super) struct Keeping {
    id: ReplayId,
    date: u64,
    due: Duration,
}

impl Keeping {
    pub fn begin(&mut self, visit: &Visit) {
        let (now, rules) = (jiff::Timestamp::now(), visit.rules.as_ref().map_or("", |rules| rules.name()));
        let id = ReplayId::new(&now.strftime("%Y%m%d-%H%M%S").to_string(), rules, u64::from_le_bytes(random()));
        *self = Self { id, date: now.as_second().max(0) as u64, due: Duration::ZERO };
    }

    pub fn is_due(&self, round: &Mirror, now: Duration) -> bool {
        round.own.is_some() && round.outcome.is_none() && now >= self.due
    }

    /// Returns false for a round that was left before it began, which is not worth a file.
    pub fn keep(&mut self, replay: Replay, jobs: &Jobs, now: Duration) -> bool {
        self.due = now + INTERVAL;
        let has_begun = replay.rounds[0].iter().any(|track| track.summary.ticks > Ticks::ZERO);
        if has_begun {
            let (id, replay) = (self.id.clone(), Replay { date: self.date, ..replay });
            jobs.write(move |home| home.write_replay(&id, &replay));
        }
        has_begun
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Keeping>();
    app.add_systems(Update, enter_record.run_if(resource_exists::<Online>).in_set(FrameSystems::React));
}

/// The daily challenge deals known pieces, so like any seeded game it sets no record.
fn enter_record(
    mut heard: MessageReader<Heard>,
    online: Res<Online>,
    keeping: Res<Keeping>,
    fields: Fields,
    (mut records, home, mut notices): (ResMut<Records>, Res<UserFolder>, ResMut<Notices>),
    jobs: Res<Jobs>,
) {
    let has_ended = heard.read().filter(|heard| matches!(heard.0, News::RoundEnded(Some(_)))).count() > 0;
    let kind = online.visit.room.as_ref().map(|room| &room.kind);
    let counts = has_ended && matches!(kind, Some(RoomKind::Ranked(board)) if board.date().is_none());
    let own = online.visit.round.as_ref().and_then(Mirror::own_seat).filter(|_| counts);
    let Some((field, tape)) = own.and_then(|seat| fields.get(seat.game).zip(fields.tape(seat.game))) else { return };
    let (rules, marks) = (field.active_rules.mode.clone(), tape.marks.clone());
    let run = Run::of(&field, keeping.id.clone(), keeping.date);
    records.load_table(rules.fingerprint(), &home, &mut notices);
    records.tables.entry(rules.fingerprint()).or_default().add(&rules, &run, &marks);
    jobs.write(move |home| home.add_record(&rules, &run, &marks));
}
