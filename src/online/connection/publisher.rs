//! A designer's connection: publishes a mode, and fetches its testers' games into the user's folder.

use std::path::PathBuf;

use super::{Destination, errand::Errand};
use crate::{
    game::{replay::EXTENSION, rules::Rules},
    online::protocol::{
        Answer, Invitation, ModeId, PublishAct, PublishedMode, Question, Reason, RuleText, Target,
        TesterGame, Trouble,
    },
    platform::storage,
    store::Home,
};

#[derive(Debug, thiserror::Error)]
pub enum PublishError {
    #[error("{0}")]
    Server(Trouble),
    #[error("{}: {}", .0.display(), .1)]
    Disk(PathBuf, std::io::Error),
}

impl From<Reason> for PublishError {
    fn from(reason: Reason) -> Self {
        Self::Server(reason.into())
    }
}

pub struct Publisher {
    errand: Errand,
    home: Home,
}

impl Publisher {
    /// Call it on Tokio.
    pub async fn sign_in(home: &Home, destination: Destination) -> Result<Self, PublishError> {
        let errand = Errand::sign_in(home, destination, "designer")
            .await
            .map_err(PublishError::Server)?;
        Ok(Self {
            errand,
            home: home.clone(),
        })
    }

    async fn ask(&mut self, act: PublishAct) -> Result<Answer, PublishError> {
        self.errand
            .ask(Question::Publishing(act))
            .await
            .map_err(PublishError::Server)
    }

    async fn ask_for_modes(&mut self, act: PublishAct) -> Result<Vec<PublishedMode>, PublishError> {
        match self.ask(act).await? {
            Answer::Modes(modes) => Ok(modes),
            _ => Err(Reason::ServerJunk.into()),
        }
    }

    pub async fn publish(&mut self, rules: &Rules) -> Result<PublishedMode, PublishError> {
        let text = RuleText::of(rules);
        if !text.fits_a_message() {
            return Err(Reason::BadRules.into());
        }
        // As the server will tidy it.
        let name = text.read().map_err(|_| Reason::BadRules)?.name().to_owned();
        let modes = self.ask_for_modes(PublishAct::Publish(text)).await?;
        Ok(modes
            .into_iter()
            .find(|mode| mode.name == name)
            .ok_or(Reason::ServerJunk)?)
    }

    pub async fn find(&mut self, id: ModeId) -> Result<PublishedMode, PublishError> {
        let modes = self.ask_for_modes(PublishAct::List).await?;
        Ok(modes
            .into_iter()
            .find(|mode| mode.id == id)
            .ok_or(Reason::NoSuchMode)?)
    }

    /// Its games are fetched first, since the server deletes them.
    pub async fn withdraw(&mut self, id: ModeId) -> Result<(), PublishError> {
        self.fetch_games(id, &mut 0).await?;
        self.ask_for_modes(PublishAct::Withdraw(id)).await.map(drop)
    }

    pub fn link_to(&self, id: ModeId) -> Invitation {
        self.errand.link_to(Target::Mode(id))
    }

    /// Saves the games that came after number `last`, and moves that on. Returns their files.
    pub async fn fetch_games(
        &mut self,
        mode: ModeId,
        last: &mut u32,
    ) -> Result<Vec<PathBuf>, PublishError> {
        let folder = self.home.0.join("playtests").join(mode.to_string());
        let mut files = Vec::new();
        loop {
            let Answer::TesterGames(games) =
                self.ask(PublishAct::Games { mode, after: *last }).await?
            else {
                return Err(Reason::ServerJunk.into());
            };
            if games.last().is_none_or(|game| game.number <= *last) {
                return Ok(files);
            }
            for TesterGame {
                number,
                tester,
                file,
            } in games
            {
                // A playtest names a tester after the folder.
                let path = folder
                    .join(format!("tester-{:05x}", tester >> 12))
                    .join(format!("{number:04}.{EXTENSION}"));
                if !storage::is_file(&path) {
                    storage::write_atomically(&path, &file)
                        .map_err(|why| PublishError::Disk(path.clone(), why))?;
                }
                files.push(path);
                *last = number;
            }
        }
    }
}
