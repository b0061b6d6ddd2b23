//! Reads a tournament.

use std::collections::BTreeMap;

use sqlx::AnyConnection;

use crate::{
    game::versus::{Bracket, Format, MatchNumber, Seed, Verdict},
    online::{
        protocol::{
            Code, GameId, Name, Revision, RuleText, TournamentListing, TournamentPhase,
            TournamentSettings,
        },
        server::database::{AccountId, Database, from_json, parsed},
    },
};

/// How a match can end, as the table of bouts spells it.
pub(super) const PLAYED: &str = "played";
pub(super) const NO_SHOW: &str = "no-show";
/// After a disqualification, a ban, or too many draws.
pub(super) const AWARDED: &str = "awarded";

pub(in crate::online::server) struct Tournament {
    pub(super) code: Code,
    pub(super) organiser: AccountId,
    pub(super) organiser_name: Name,
    pub(super) settings: TournamentSettings,
    pub(super) rules_name: String,
    pub(super) phase: TournamentPhase,
    pub(super) revision: Revision,
    /// By seed.
    pub(super) entries: Vec<Entry>,
    pub(super) bouts: BTreeMap<MatchNumber, BoutRow>,
}

pub(super) struct Entry {
    pub account: AccountId,
    /// A question mark, once the account is banned or deleted.
    pub name: Name,
    pub is_gone: bool,
    pub is_bot: bool,
    pub is_disqualified: bool,
    pub seen_ms: i64,
}

pub(super) struct BoutRow {
    pub room: Code,
    pub called_ms: i64,
    pub ending: Option<String>,
    pub winner: Option<usize>,
    /// In the order of play.
    pub rounds: Vec<BoutRound>,
}

pub(super) struct BoutRound {
    pub winner: Option<AccountId>,
    /// `None` if it has been removed, or has a banned name in it.
    pub replay: Option<GameId>,
}

/// What a room needs to know of its match.
#[derive(Clone)]
pub(in crate::online::server) struct Bout {
    pub tournament: Code,
    pub room: Code,
    pub players: [AccountId; 2],
    pub wins: [u8; 2],
    pub wins_needed: u8,
}

fn name_or_unknown(name: Option<String>) -> sqlx::Result<Name> {
    name.map_or(Ok(Name::unknown()), |name| parsed(&name))
}

fn format_named(name: &str) -> sqlx::Result<Format> {
    Format::named(name).ok_or_else(|| sqlx::Error::Decode("an unknown format".into()))
}

fn phase_named(name: &str) -> sqlx::Result<TournamentPhase> {
    from_json(&format!("{name:?}"))
}

type TournamentRow = (
    i64,
    Option<String>,
    String,
    i64,
    i64,
    i64,
    String,
    String,
    i64,
);

impl Tournament {
    pub(super) async fn read(
        connection: &mut AnyConnection,
        code: &Code,
    ) -> sqlx::Result<Option<Self>> {
        let query = "
            SELECT organiser, name, format, players, wins_needed, wait_seconds, rules_name, phase, revision
            FROM tournaments LEFT JOIN shown_accounts ON id = organiser WHERE code = $1";
        let row: Option<TournamentRow> = sqlx::query_as(query)
            .bind(code.to_string())
            .fetch_optional(&mut *connection)
            .await?;
        let Some((
            organiser,
            name,
            format,
            players,
            wins_needed,
            wait,
            rules_name,
            phase,
            revision,
        )) = row
        else {
            return Ok(None);
        };
        Ok(Some(Self {
            code: code.clone(),
            organiser: AccountId(organiser),
            organiser_name: name_or_unknown(name)?,
            settings: TournamentSettings {
                format: format_named(&format)?,
                players: players as u8,
                wins_needed: wins_needed as u8,
                wait_seconds: wait as u16,
            },
            rules_name,
            phase: phase_named(&phase)?,
            revision: Revision(revision),
            entries: read_entries(connection, code).await?,
            bouts: read_bouts(connection, code).await?,
        }))
    }

    pub(super) fn seed_of(&self, account: AccountId) -> Option<Seed> {
        self.entries
            .iter()
            .position(|entry| entry.account == account)
            .map(|index| Seed(index as u8))
    }

    /// Rounds won, by side.
    pub(super) fn wins_in(&self, bout: &BoutRow, players: [Option<Seed>; 2]) -> [u8; 2] {
        players.map(|player| {
            let account = player.map(|seed| self.entries[seed.index()].account);
            bout.rounds
                .iter()
                .filter(|round| account.is_some() && round.winner == account)
                .count() as u8
        })
    }

    pub(super) fn bracket(&self) -> Bracket {
        let ended = self.bouts.iter().filter(|(_, bout)| bout.ending.is_some());
        let mut verdicts: BTreeMap<MatchNumber, Verdict> = ended
            .map(|(&number, bout)| {
                (
                    number,
                    Verdict {
                        winner: bout.winner,
                        wins: [0; 2],
                    },
                )
            })
            .collect();
        let draw = |verdicts: &BTreeMap<MatchNumber, Verdict>| {
            Bracket::new(self.settings.format, self.entries.len() as u8, verdicts)
        };
        // Only the bracket can say who had which side.
        for game in draw(&verdicts).matches() {
            if let Some(verdict) = verdicts.get_mut(&game.number) {
                verdict.wins = self.wins_in(&self.bouts[&game.number], game.players());
            }
        }
        draw(&verdicts)
    }

    /// Whether a room's match is still on, or has been played to its end there.
    pub fn has_use_for(&self, room: &Code) -> bool {
        let is_of_use =
            |bout: &BoutRow| bout.ending.as_deref().is_none_or(|ending| ending == PLAYED);
        self.bouts
            .values()
            .any(|bout| bout.room == *room && is_of_use(bout))
    }

    fn bout_in(&self, room: &Code) -> Option<Bout> {
        let (&number, bout) = self
            .bouts
            .iter()
            .find(|(_, bout)| bout.room == *room && bout.ending.is_none())?;
        let seeds = self
            .bracket()
            .matches()
            .find(|game| game.number == number)?
            .players();
        Some(Bout {
            tournament: self.code.clone(),
            room: room.clone(),
            players: [seeds[0]?, seeds[1]?].map(|seed| self.entries[seed.index()].account),
            wins: self.wins_in(bout, seeds),
            wins_needed: self.settings.wins_needed,
        })
    }
}

async fn read_entries(connection: &mut AnyConnection, code: &Code) -> sqlx::Result<Vec<Entry>> {
    let query = "
        SELECT account, name, bot, disqualified, seen FROM entries LEFT JOIN shown_accounts ON id = account
        WHERE tournament = $1 ORDER BY seed";
    let entry =
        |(account, name, bot, disqualified, seen_ms): (i64, Option<String>, i64, i64, i64)| {
            Ok(Entry {
                account: AccountId(account),
                is_gone: name.is_none(),
                name: name_or_unknown(name)?,
                is_bot: bot != 0,
                is_disqualified: disqualified != 0,
                seen_ms,
            })
        };
    sqlx::query_as(query)
        .bind(code.to_string())
        .fetch_all(connection)
        .await?
        .into_iter()
        .map(entry)
        .collect()
}

async fn read_bouts(
    connection: &mut AnyConnection,
    code: &Code,
) -> sqlx::Result<BTreeMap<MatchNumber, BoutRow>> {
    let query = sqlx::query_as(
        "SELECT number, room, called, ending, winner FROM bouts WHERE tournament = $1",
    );
    let bout = |(number, room, called_ms, ending, winner): (
        i64,
        String,
        i64,
        Option<String>,
        Option<i64>,
    )| {
        let winner = winner.map(|side| usize::from(side != 0));
        Ok((
            MatchNumber(number as u16),
            BoutRow {
                room: parsed(&room)?,
                called_ms,
                ending,
                winner,
                rounds: Vec::new(),
            },
        ))
    };
    let rows = query
        .bind(code.to_string())
        .fetch_all(&mut *connection)
        .await?;
    let mut bouts: BTreeMap<MatchNumber, BoutRow> =
        rows.into_iter().map(bout).collect::<sqlx::Result<_>>()?;
    let query = "
        SELECT number, bout_rounds.winner, (SELECT game FROM shown_replays WHERE shown_replays.game = games.id)
        FROM bouts JOIN bout_rounds USING (room) JOIN games ON games.id = bout_rounds.game
        WHERE tournament = $1 ORDER BY ended";
    let rounds: Vec<(i64, Option<i64>, Option<String>)> = sqlx::query_as(query)
        .bind(code.to_string())
        .fetch_all(connection)
        .await?;
    for (number, winner, replay) in rounds {
        if let Some(bout) = bouts.get_mut(&MatchNumber(number as u16)) {
            bout.rounds.push(BoutRound {
                winner: winner.map(AccountId),
                replay: replay.map(GameId),
            });
        }
    }
    Ok(bouts)
}

impl Database {
    pub(in crate::online::server) async fn tournament(
        &self,
        code: &Code,
    ) -> sqlx::Result<Option<Tournament>> {
        Tournament::read(&mut *self.pool().acquire().await?, code).await
    }

    pub(in crate::online::server) async fn revision_of(
        &self,
        code: &Code,
    ) -> sqlx::Result<Option<Revision>> {
        let query = sqlx::query_scalar("SELECT revision FROM tournaments WHERE code = $1")
            .bind(code.to_string());
        Ok(query.fetch_optional(&self.pool()).await?.map(Revision))
    }

    /// The match that is still to be decided in this room, with its rules.
    pub(in crate::online::server) async fn bout(
        &self,
        room: &Code,
    ) -> sqlx::Result<Option<(Bout, RuleText)>> {
        let query = sqlx::query_as(
            "SELECT code, rules FROM bouts JOIN tournaments ON code = tournament WHERE room = $1",
        );
        let row: Option<(String, String)> = query
            .bind(room.to_string())
            .fetch_optional(&self.pool())
            .await?;
        let Some((code, rules)) = row else {
            return Ok(None);
        };
        let tournament = self.tournament(&parsed(&code)?).await?;
        Ok(tournament
            .and_then(|tournament| tournament.bout_in(room))
            .zip(Some(from_json(&rules)?)))
    }

    /// Those that have not finished come first, and of each kind the latest.
    pub(in crate::online::server) async fn tournaments(
        &self,
        rows: u32,
    ) -> sqlx::Result<Vec<TournamentListing>> {
        let query = "
            SELECT code, rules_name, format, (SELECT COUNT(*) FROM entries WHERE tournament = code), players, phase
            FROM tournaments JOIN shown_accounts ON id = organiser
            ORDER BY CASE WHEN phase = 'finished' THEN 1 ELSE 0 END, opened DESC LIMIT $1";
        let listing = |(code, rules, format, entered, players, phase): (
            String,
            String,
            String,
            i64,
            i64,
            String,
        )| {
            Ok(TournamentListing {
                code: parsed(&code)?,
                rules,
                format: format_named(&format)?,
                entered: entered as u8,
                players: players as u8,
                phase: phase_named(&phase)?,
            })
        };
        sqlx::query_as(query)
            .bind(i64::from(rows))
            .fetch_all(&self.pool())
            .await?
            .into_iter()
            .map(listing)
            .collect()
    }

    pub(in crate::online::server) async fn running_tournaments(&self) -> sqlx::Result<Vec<Code>> {
        let query = sqlx::query_scalar("SELECT code FROM tournaments WHERE phase = 'playing'");
        let codes: Vec<String> = query.fetch_all(&self.pool()).await?;
        codes.iter().map(|code| parsed(code)).collect()
    }
}
