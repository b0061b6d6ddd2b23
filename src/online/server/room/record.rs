//! A round that is over, on its way into the database and back out as an outcome.

use jiff::Timestamp;

use super::{RoomConfig, round::LiveRound};
use crate::{
    game::replay::Replay,
    online::{
        protocol::{GameId, MemberId, RoomKind, RoundOutcome, SeatOutcome},
        server::database::{AccountId, Receipt, Record, SeatRecord},
    },
    store::{ReplayId, Run},
};

impl LiveRound {
    /// `None` for a solo game that was not played to its end.
    pub fn record(&self, config: &RoomConfig) -> Option<Record> {
        if let [only] = &self.seats[..]
            && only.standing.forfeit.is_some()
        {
            return None;
        }
        let round = self.referee.round();
        let ended = Timestamp::now();
        let date = ended.as_second().max(0) as u64;
        let seat = |seat: usize| {
            let field = self.referee.field(seat);
            let live = &self.seats[seat];
            let run = Run::of(&field, ReplayId::default(), date);
            let rules = field.rules().ruleset();
            let counts = matches!(config.kind, RoomKind::Ranked(_)) && !live.standing.has_lagged;
            SeatRecord {
                account: live.account,
                is_bot: live.card.identity.is_bot(),
                placing: round.placings[seat],
                pieces: field.score.pieces,
                grade: run
                    .grade
                    .map(|grade| rules.grades[usize::from(grade)].name.clone()),
                merit: run.merit(rules.ranking).filter(|_| counts),
                run,
            }
        };
        let seats = (0..self.seats.len()).map(seat).collect();
        let finished = round.tracks.len() > 1 || round.tracks[0].summary.ending.is_some();
        let replay = Replay {
            date,
            finished,
            practice: false,
            rounds: vec![round.tracks],
        };
        Some(Record {
            id: GameId::fresh(),
            ended,
            kind: config.kind.clone(),
            is_private: config.is_private(),
            bout: config
                .bout
                .as_ref()
                .map(|bout| (bout.room.clone(), self.winning_account())),
            seats,
            replay,
        })
    }

    pub fn winners(&self) -> Vec<MemberId> {
        self.referee
            .round()
            .winners
            .iter()
            .map(|&seat| self.seats[seat].card.member)
            .collect()
    }

    pub fn winning_account(&self) -> Option<AccountId> {
        self.seats[self.seat_of(*self.winners().first()?)?].account
    }

    pub fn conclude(
        &mut self,
        receipt: &Receipt,
        is_match_over: bool,
        last_member: MemberId,
    ) -> RoundOutcome {
        let round = self.referee.round();
        let seat = |seat: usize| SeatOutcome {
            placing: round.placings[seat],
            has_won: round.winners.contains(&seat),
            summary: round.tracks[seat].summary,
            stats: round.stats[seat],
            knocked_out_by: self.referee.knocked_out_by(seat).map(|seat| seat as u8),
            rating: receipt.ratings.get(&seat).copied(),
        };
        let seats = (0..self.seats.len()).map(seat).collect();
        let outcome = RoundOutcome {
            round: self.number,
            game: receipt.id.clone(),
            seats,
            is_match_over,
            place: receipt.place,
        };
        self.outcome = Some((outcome.clone(), last_member));
        outcome
    }
}
