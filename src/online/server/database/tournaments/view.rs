//! What the game and the site are shown of a tournament.

use std::time::Duration;

use super::rows::{PLAYED, Tournament};
use crate::{
    game::versus::{Bracket, BracketMatch, Seed, standings},
    online::{
        protocol::{EntrantView, MatchState, MatchView, TournamentPhase, TournamentView},
        server::database::{AccountId, now_ms},
    },
};

impl Tournament {
    /// `clock` is the server's time.
    pub fn view(
        &self,
        asker: Option<AccountId>,
        is_admin: bool,
        clock: Duration,
    ) -> TournamentView {
        let bracket = (self.phase != TournamentPhase::Entering).then(|| self.bracket());
        let seeds = (0..).map(Seed).zip(&self.entries);
        let disqualified: Vec<Seed> = seeds
            .filter(|(_, entry)| entry.is_disqualified)
            .map(|(seed, _)| seed)
            .collect();
        let standings = bracket
            .as_ref()
            .map(|bracket| standings(bracket, &disqualified))
            .unwrap_or_default();
        let entrants = self.entries.iter().enumerate().map(|(seed, entry)| {
            let standing = standings.get(seed).copied().unwrap_or_default();
            EntrantView {
                name: entry.name.clone(),
                is_bot: entry.is_bot,
                is_disqualified: entry.is_disqualified,
                placing: standing.placing.max(1),
                wins: standing.wins,
                losses: standing.losses,
            }
        });
        let matches = bracket.iter().flat_map(|bracket| {
            bracket
                .matches()
                .filter(|game| !game.is_in_doubt())
                .map(move |game| self.match_view(bracket, game, clock))
        });
        TournamentView {
            code: self.code.clone(),
            revision: self.revision,
            organiser: self.organiser_name.clone(),
            rules: self.rules_name.clone(),
            settings: self.settings,
            phase: self.phase,
            entrants: entrants.collect(),
            matches: matches.collect(),
            you: asker.and_then(|account| self.seed_of(account)),
            may_organise: is_admin || asker == Some(self.organiser),
        }
    }

    fn match_view(&self, bracket: &Bracket, game: &BracketMatch, clock: Duration) -> MatchView {
        let players = game.players();
        let bout = self.bouts.get(&game.number);
        let state = match (bout, players) {
            (Some(bout), _) if let Some(ending) = &bout.ending => MatchState::Over {
                winner: bout.winner.and_then(|side| players[side]),
                is_forfeit: ending != PLAYED,
            },
            (Some(bout), [Some(first), Some(second)]) => {
                let left_ms =
                    |player: Seed| (self.due_ms(bracket, bout, player) - now_ms()).max(0) as u64;
                let due =
                    [first, second].map(|player| clock + Duration::from_millis(left_ms(player)));
                MatchState::Open {
                    room: bout.room.clone(),
                    due,
                }
            }
            _ => MatchState::Waiting,
        };
        MatchView {
            number: game.number,
            section: game.pairing.section,
            round: game.pairing.round,
            players,
            wins: bout
                .map(|bout| self.wins_in(bout, players))
                .unwrap_or_default(),
            state,
            replays: bout
                .iter()
                .flat_map(|bout| &bout.rounds)
                .filter_map(|round| round.replay.clone())
                .collect(),
            next: bracket.next_of(game.number),
        }
    }
}
