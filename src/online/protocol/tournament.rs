//! A tournament, as messages describe it.

use std::{ops::RangeInclusive, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Code, GameId, MAX_WINS, Name, RuleText};
use crate::game::versus::{Format, MatchNumber, Section, Seed};

pub const MAX_ENTRANTS: u8 = 128;
/// Each of them then plays 31 matches.
pub const MAX_ROUND_ROBIN_ENTRANTS: u8 = 32;
pub const WAIT_SECONDS: RangeInclusive<u16> = 5..=600;
pub const USUAL_WAIT_SECONDS: u16 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentSettings {
    pub format: Format,
    /// It begins by itself when this many have entered.
    pub players: u8,
    pub wins_needed: u8,
    /// A player who is not ready within this forfeits the match.
    pub wait_seconds: u16,
}

impl TournamentSettings {
    pub fn most_players(format: Format) -> u8 {
        if format == Format::RoundRobin {
            MAX_ROUND_ROBIN_ENTRANTS
        } else {
            MAX_ENTRANTS
        }
    }

    pub fn within_limits(self) -> Self {
        Self {
            format: self.format,
            players: self.players.clamp(2, Self::most_players(self.format)),
            wins_needed: self.wins_needed.clamp(1, MAX_WINS),
            wait_seconds: self
                .wait_seconds
                .clamp(*WAIT_SECONDS.start(), *WAIT_SECONDS.end()),
        }
    }
}

/// It grows with each change to a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision(pub i64);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TournamentAct {
    /// With the revision that the asker has.
    Look(Option<Revision>),
    Open(TournamentSettings, RuleText),
    Enter,
    Withdraw,
    Organise(OrganiserAct),
}

/// For the organiser, or an admin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OrganiserAct {
    Start,
    /// The matches that followed from it are played again too.
    Replay(MatchNumber),
    Disqualify(Name),
    /// Deletes one that has not finished. Its rounds stay in the players' histories.
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TournamentPhase {
    Entering,
    Playing,
    Finished,
}

/// The web API gives it too, so its fields are JSON keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentListing {
    pub code: Code,
    pub rules: String,
    pub format: Format,
    pub entered: u8,
    pub players: u8,
    pub phase: TournamentPhase,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentView {
    pub code: Code,
    pub revision: Revision,
    pub organiser: Name,
    /// The name of the ruleset.
    pub rules: String,
    pub settings: TournamentSettings,
    pub phase: TournamentPhase,
    /// By seed, or until it begins in the order of their entering.
    pub entrants: Vec<EntrantView>,
    /// In the order of play. Byes are not among them.
    pub matches: Vec<MatchView>,
    pub you: Option<Seed>,
    pub may_organise: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntrantView {
    pub name: Name,
    pub is_bot: bool,
    pub is_disqualified: bool,
    /// As things stand, from 1. Those who are level share one.
    pub placing: u8,
    pub wins: u8,
    pub losses: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchView {
    pub number: MatchNumber,
    pub section: Section,
    /// From 1, in its section.
    pub round: u8,
    /// `None` until an earlier match has been played.
    pub players: [Option<Seed>; 2],
    pub wins: [u8; 2],
    pub state: MatchState,
    pub replays: Vec<GameId>,
    /// Where its winner plays next.
    pub next: Option<MatchNumber>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MatchState {
    Waiting,
    /// Each player forfeits when its time is `due`, unless it is ready or playing.
    Open {
        room: Code,
        due: [Duration; 2],
    },
    /// There is no winner if both have forfeited.
    Over {
        winner: Option<Seed>,
        is_forfeit: bool,
    },
}

impl MatchView {
    pub fn room(&self) -> Option<&Code> {
        if let MatchState::Open { room, .. } = &self.state {
            Some(room)
        } else {
            None
        }
    }

    pub fn winner(&self) -> Option<Seed> {
        if let MatchState::Over { winner, .. } = self.state {
            winner
        } else {
            None
        }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.state, MatchState::Over { .. })
    }

    pub fn has(&self, player: Option<Seed>) -> bool {
        player.is_some() && self.players.contains(&player)
    }
}

impl TournamentView {
    pub fn entrant(&self, seed: Option<Seed>) -> Option<&EntrantView> {
        self.entrants.get(seed?.index())
    }

    /// For the web API and the command line. A match is listed once both its players are known.
    pub fn as_json(&self) -> Value {
        let name = |seed: Option<Seed>| self.entrant(seed).map(|entrant| &entrant.name);
        let standings = self.standings().into_iter().map(|entrant| {
        json!({
            "name": entrant.name, "placing": entrant.placing, "wins": entrant.wins, "losses": entrant.losses,
            "bot": entrant.is_bot, "disqualified": entrant.is_disqualified,
        })
    });
        let matches = self.matches.iter().filter(|game| !game.players.contains(&None)).map(|game| {
        json!({
            "number": game.number, "section": game.section, "round": self.round_name(game).1,
            "names": game.players.map(name), "wins": game.wins, "winner": name(game.winner()), "replays": game.replays,
            "finished": game.is_over(), "forfeit": matches!(game.state, MatchState::Over { is_forfeit: true, .. }),
        })
    });
        json!({
            "code": self.code, "organiser": self.organiser, "rules": self.rules, "format": self.settings.format,
            "players": self.settings.players, "rounds": self.settings.wins_needed, "wait_seconds": self.settings.wait_seconds,
            "phase": self.phase, "finished": self.phase == TournamentPhase::Finished,
            "standings": standings.collect::<Vec<_>>(), "matches": matches.collect::<Vec<_>>(),
        })
    }

    /// Best first.
    pub fn standings(&self) -> Vec<&EntrantView> {
        let mut standings: Vec<&EntrantView> = self.entrants.iter().collect();
        standings.sort_by_key(|entrant| entrant.placing);
        standings
    }

    /// The first that the asker has still to play.
    pub fn own_match(&self) -> Option<&MatchView> {
        self.matches
            .iter()
            .find(|game| game.has(self.you) && !game.is_over())
    }

    pub fn match_in(&self, room: &Code) -> Option<&MatchView> {
        self.matches.iter().find(|game| game.room() == Some(room))
    }

    /// The matches of each round of a section.
    pub fn rounds_of(&self, section: Section) -> Vec<Vec<&MatchView>> {
        let mut matches: Vec<&MatchView> = self
            .matches
            .iter()
            .filter(|game| game.section == section)
            .collect();
        matches.sort_by_key(|game| game.round);
        matches
            .chunk_by(|one, other| one.round == other.round)
            .map(Vec::from)
            .collect()
    }

    /// The key of the words for a match's round, and the number in them. Rounds that are all byes are not counted.
    pub fn round_name(&self, game: &MatchView) -> (&'static str, usize) {
        let rounds = self.rounds_of(game.section);
        let index = rounds
            .iter()
            .position(|round| round[0].round == game.round)
            .unwrap_or_default();
        let key = match (
            self.settings.format,
            game.section,
            rounds.len().saturating_sub(index),
        ) {
            (Format::Knockout, _, 1) => "cup.final",
            (Format::Knockout, _, 2) => "cup.semi-final",
            (_, Section::Final, _) if index == 0 => "cup.final",
            (_, Section::Final, _) => "cup.decider",
            (_, Section::Lower, _) => "cup.lower-round",
            (Format::Double, ..) => "cup.upper-round",
            _ => "cup.round",
        };
        (key, index + 1)
    }
}
