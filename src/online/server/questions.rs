//! Answers what the game and the web ask alike.

use super::{
    Hub, boards,
    database::{Audience, History, SignedIn},
};
use crate::online::protocol::{
    Answer, BoardCard, BoardEntry, BoardName, GameId, Hall, Listing, Question, Reason,
};

pub(super) const ROWS: u32 = 100;
pub(super) const LISTED_TOURNAMENTS: u32 = 20;

impl Hub {
    pub async fn answer(
        &self,
        asker: &SignedIn,
        is_bot: bool,
        question: Question,
    ) -> Result<Answer, Reason> {
        let account = asker.account.id;
        Ok(match question {
            Question::Hall => Answer::Hall(Hall {
                rooms: self.listed_rooms().await?,
                boards: self.boards().await?,
                rating: self.query(self.database.rating(account, is_bot)).await?,
                tournaments: self
                    .read(self.database.tournaments(LISTED_TOURNAMENTS))
                    .await?,
                people: self.people.list(),
                is_admin: self.read(self.database.is_admin(account)).await?,
            }),
            Question::Board { name, bots } => {
                let entries = self
                    .leaderboard(&self.board(&name).await?, bots, ROWS)
                    .await?;
                Answer::Board {
                    name,
                    bots,
                    entries,
                }
            }
            Question::Ratings { bots } => Answer::Ratings {
                bots,
                entries: self.read(self.database.ratings(bots, ROWS)).await?,
            },
            Question::Replay(game) => Answer::Replay(self.replay(&game).await?),
            Question::History => Answer::History(
                self.read(self.database.rounds_of(account, Audience::Owner, ROWS))
                    .await?,
            ),
            Question::Publishing(act) => self.attend_publisher(account, act).await?,
            Question::Tournament(code, act) => {
                self.attend_entrant(account, is_bot, &code, act).await?
            }
            Question::Admin(act) => self.attend_admin(asker, act).await?,
            Question::Devices => Answer::Devices(
                self.read(self.database.devices(account, asker.device))
                    .await?,
            ),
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

    /// Those that are open, and then those of earlier rules.
    pub async fn boards(&self) -> Result<Vec<BoardCard>, Reason> {
        let club = self.read(self.database.club_boards()).await?;
        let mut played = self.read(self.database.played_boards()).await?;
        played.retain(|card| {
            !club
                .iter()
                .any(|open| (&open.name, &open.fingerprint) == (&card.name, &card.fingerprint))
        });
        let mut open = boards::open_boards();
        // Right after today's challenge.
        open.splice(1..1, club);
        Ok([open, boards::earlier_boards(&played)].concat())
    }

    pub async fn board(&self, name: &BoardName) -> Result<BoardCard, Reason> {
        if let Some(open) = boards::current(name).filter(|card| card.open) {
            return Ok(open);
        }
        if name.mode().is_some() && name.split().1.is_none() {
            let club = self.read(self.database.club_boards()).await?;
            if let Some(open) = club
                .into_iter()
                .find(|card| card.name.mode() == name.mode())
            {
                return Ok(open);
            }
        }
        boards::find(name, &self.read(self.database.played_boards()).await?)
            .ok_or(Reason::NotRanked)
    }

    pub async fn leaderboard(
        &self,
        board: &BoardCard,
        bots: bool,
        rows: u32,
    ) -> Result<Vec<BoardEntry>, Reason> {
        self.read(self.database.leaderboard(board, bots, rows))
            .await
    }

    pub async fn history(&self, name: &str, rows: u32) -> Result<Option<History>, Reason> {
        let Ok(name) = name.parse() else {
            return Ok(None);
        };
        self.read(self.database.history(&name, rows)).await
    }

    pub async fn replay(&self, game: &GameId) -> Result<Vec<u8>, Reason> {
        // PostgreSQL would take a NUL in it for an error of its own.
        let game: GameId = game.0.parse().map_err(|_| Reason::NoSuchReplay)?;
        self.read(self.database.replay(&game))
            .await?
            .ok_or(Reason::NoSuchReplay)
    }
}
