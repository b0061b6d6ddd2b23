//! Answers what the game and the web ask alike.

use super::{Hub, database::History};
use crate::net::{Answer, BoardEntry, BoardName, GameId, Guest, Hall, Listing, Question, Reason};

pub(super) const ROWS: u32 = 100;

impl Hub {
    pub async fn answer(&self, guest: &Guest, question: Question) -> Result<Answer, Reason> {
        Ok(match question {
            Question::Hall => Answer::Hall(Hall {
                rooms: self.listed_rooms().await?,
                boards: self.boards.all().iter().map(|board| board.card()).collect(),
                rating: self.query(self.database.rating(&guest.name, guest.is_bot)).await?,
            }),
            Question::Board { name, bots } => {
                Answer::Board { entries: self.leaderboard(&name, bots, ROWS).await?, name, bots }
            }
            Question::Ratings { bots } => {
                Answer::Ratings { bots, entries: self.read(self.database.ratings(bots, ROWS)).await? }
            }
            Question::Replay(game) => Answer::Replay(self.replay(&game).await?),
        })
    }

    /// Of the whole community. Those with a free seat come first.
    pub async fn listed_rooms(&self) -> Result<Vec<Listing>, Reason> {
        let mut rooms = self.read(self.database.rooms_elsewhere(self.id)).await?;
        rooms.extend(self.rooms().values().filter_map(|room| room.listing()));
        rooms.sort_by_key(|room| (room.players >= room.seats, room.playing, room.code.clone()));
        rooms.truncate(ROWS as usize);
        Ok(rooms)
    }

    pub async fn leaderboard(&self, name: &BoardName, bots: bool, rows: u32) -> Result<Vec<BoardEntry>, Reason> {
        let board = self.boards.find(name).ok_or(Reason::NotRanked)?;
        self.read(self.database.leaderboard(&board.name, board.rules.ruleset().ranking, bots, rows)).await
    }

    pub async fn history(&self, name: &str, rows: u32) -> Result<Option<History>, Reason> {
        let Ok(name) = name.parse() else { return Ok(None) };
        self.read(self.database.history(&name, rows)).await
    }

    pub async fn replay(&self, game: &GameId) -> Result<Vec<u8>, Reason> {
        // PostgreSQL would take a NUL in it for an error of its own.
        if !game.0.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Reason::NoSuchReplay);
        }
        self.read(self.database.replay(game)).await?.ok_or(Reason::NoSuchReplay)
    }
}
