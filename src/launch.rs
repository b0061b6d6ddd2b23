//! What the command line, or a page's address, asks the window to open with.

use crate::{
    coach::bot::Opponent,
    game::{
        replay::Replay,
        rules::{Level, RuleSource, Rules},
    },
    online::connection::Destination,
};

#[derive(Clone)]
pub enum Launch {
    Menu,
    Play {
        source: RuleSource,
        rules: Rules,
        level: Option<Level>,
        seed: Option<u64>,
        against: Option<Opponent>,
    },
    Watch(Replay),
    Studio(String),
    Join(Box<Destination>),
}
