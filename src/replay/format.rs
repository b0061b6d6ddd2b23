//! The replay file. `docs/formats.md` gives the layout. Replays come from strangers, so every
//! length and value is checked before it is used.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Replay, Summary, Track};
use crate::{
    data::{self, Fault, FileError, Schema, read_at_most, within},
    rules::{Level, MAX_LEVEL, Rules, Ruleset, Ticks},
    sim::{Button, Edit, Handling, Input, Logged, Position, Setup},
};

pub(crate) const EXTENSION: &str = "chagok";

const MAGIC: &[u8; 6] = b"CHAGOK";
const VERSION: u16 = 1;

const MAX_BYTES: usize = 16 << 20;
const MAX_HEADER_BYTES: usize = 512 << 10;
const MAX_INPUTS: usize = 3_000_000;
const MAX_EDIT_BYTES: usize = 1 << 20;
pub(crate) const MAX_RETUNES: usize = 500;
const MAX_SECONDS: u32 = 24 * 60 * 60;

/// The top two bits of an input's tag; the rest name the button.
const PRESS: u8 = 0x00;
const RELEASE: u8 = 0x40;
const HELD: u8 = 0x80;
const EDIT: u8 = 0xc0;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    name: String,
    rules: Ruleset,
    date: u64,
    finished: bool,
    practice: bool,
    rounds: Vec<Vec<TrackHeader>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TrackHeader {
    player: String,
    seed: u64,
    level: Level,
    handling: Handling,
    position: Position,
    summary: Summary,
    inputs: u32,
}

impl Schema for Header {
    fn validate(&self) -> Result<(), Fault> {
        within("name", self.name.len(), 0..=255)?;
        within("rounds", self.rounds.len(), 1..=200)?;
        let seats = self.rounds[0].len().clamp(1, 2);
        self.rounds.iter().try_for_each(|round| within("rounds", round.len(), seats..=seats))?;
        self.rounds.iter().flatten().try_for_each(|track| within("player", track.player.len(), 0..=255))?;
        within("inputs", self.rounds.iter().flatten().map(|track| track.inputs as usize).sum(), 0..=MAX_INPUTS)?;
        let ended = |round: &Vec<TrackHeader>| round[0].summary.ending.is_some();
        if seats == 1 && (self.rounds.len() > 1 || self.finished != ended(&self.rounds[0])) {
            return Err(Fault::new("finished", "it does not agree with how the game ends"));
        }
        Ok(())
    }
}

impl Schema for Edit {
    fn validate(&self) -> Result<(), Fault> {
        match self {
            Self::Retune(curve) => curve.validate(),
            Self::Handling(handling) => handling.validate(),
            Self::Level(level) => within("level", *level, 0..=MAX_LEVEL),
            Self::Garbage { .. } | Self::Paint { .. } | Self::NextPiece(_) => Ok(()),
        }
    }
}

impl Replay {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let refuse = |why: String| FileError::new(path.display(), why);
        Self::decode(&read_at_most(path, MAX_BYTES as u64).map_err(|why| refuse(why.to_string()))?).map_err(refuse)
    }

    /// Reads a file and makes sure that it plays out as it claims.
    pub fn read_verified(path: &Path) -> Result<Self, FileError> {
        let replay = Self::read(path)?;
        replay.verify().map_err(|why| FileError::new(path.display(), why))?;
        Ok(replay)
    }

    /// Whether a later Chagok wrote the file.
    pub fn is_newer(path: &Path) -> bool {
        let file = read_at_most(path, MAX_BYTES as u64).unwrap_or_default();
        file.strip_prefix(MAGIC)
            .and_then(<[u8]>::first_chunk)
            .is_some_and(|version| u16::from_le_bytes(*version) > VERSION)
    }

    pub fn encode(&self) -> Vec<u8> {
        let is_stored = |logged: &&Logged| !matches!(logged.input, Input::Nudge(_));
        let track_header = |Track { player, setup, inputs, summary }: &Track| TrackHeader {
            player: player.chars().take(60).collect(),
            seed: setup.seed,
            level: setup.level,
            handling: setup.handling,
            position: setup.position.clone(),
            summary: *summary,
            inputs: inputs.iter().filter(is_stored).count() as u32,
        };
        let header = Header {
            name: self.rules().name().into(),
            rules: self.rules().ruleset().clone(),
            date: self.date,
            finished: self.finished,
            practice: self.practice,
            rounds: self.rounds.iter().map(|round| round.iter().map(track_header).collect()).collect(),
        };
        let mut body = Vec::new();
        put_ron(&mut body, &header);
        for track in self.rounds.iter().flatten() {
            let mut previous = Ticks::ZERO;
            for Logged { tick, input } in track.inputs.iter().filter(is_stored) {
                put_number(&mut body, (*tick - previous).0);
                previous = *tick;
                match input {
                    Input::Press(button) => body.push(PRESS | *button as u8),
                    Input::Release(button) => body.push(RELEASE | *button as u8),
                    Input::Held(button) => body.push(HELD | *button as u8),
                    Input::Edit(edit) => {
                        body.push(EDIT);
                        put_ron(&mut body, edit);
                    }
                    Input::Nudge(_) => {}
                }
            }
        }
        seal(&body)
    }

    pub fn decode(file: &[u8]) -> Result<Self, String> {
        Self::decode_body(&unseal(file)?)
    }

    pub fn decode_body(body: &[u8]) -> Result<Self, String> {
        let mut reader = Reader { rest: body, edit_bytes: 0, retunes: 0 };
        let header: Header = reader.ron(MAX_HEADER_BYTES)?;
        let explain = |fault: Fault| format!("it is damaged: {}: {}", fault.path, fault.message);
        let rules = Rules::compile(&header.name, header.rules).map_err(explain)?;
        let longest =
            |round: &Vec<TrackHeader>| round.iter().map(|track| track.summary.ticks).max().unwrap_or_default();
        if header.rounds.iter().map(longest).fold(Ticks::ZERO, |sum, ticks| sum + ticks)
            > rules.rate().tick_at(MAX_SECONDS)
        {
            return Err("it claims more than the limit of 24 hours of play".into());
        }
        let mut track = |TrackHeader { player, seed, level, handling, position, summary, inputs }: TrackHeader| {
            let setup = Setup { rules: rules.clone(), seed, level, handling, position };
            setup.validate().map_err(explain)?;
            Ok(Track { player, setup, inputs: reader.inputs(inputs, summary.ticks)?, summary })
        };
        let rounds = header.rounds.into_iter().map(|round| round.into_iter().map(&mut track).collect());
        let rounds = rounds.collect::<Result<_, String>>()?;
        if !reader.rest.is_empty() {
            return Err(DAMAGED.into());
        }
        Ok(Self { date: header.date, finished: header.finished, practice: header.practice, rounds })
    }
}

const DAMAGED: &str = "it is damaged: its inputs cannot be read";

fn seal(body: &[u8]) -> Vec<u8> {
    let packed = miniz_oxide::deflate::compress_to_vec(body, 6);
    let mut file = [MAGIC.as_slice(), &VERSION.to_le_bytes(), &(packed.len() as u32).to_le_bytes(), &packed].concat();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

fn unseal(file: &[u8]) -> Result<Vec<u8>, String> {
    const CUT: &str = "the replay is cut short";
    let rest = file.strip_prefix(MAGIC).ok_or("this is not a Chagok replay")?;
    let (version, rest) = rest.split_first_chunk::<2>().ok_or(CUT)?;
    match u16::from_le_bytes(*version) {
        VERSION => {}
        other => return Err(format!("it is of format {other}, and this Chagok reads only up to {VERSION}")),
    }
    let (length, rest) = rest.split_first_chunk::<4>().ok_or(CUT)?;
    let (packed, checksum) =
        rest.split_at_checked(u32::from_le_bytes(*length) as usize).filter(|split| split.1.len() >= 4).ok_or(CUT)?;
    if checksum != crc32fast::hash(&file[..file.len() - checksum.len()]).to_le_bytes() {
        return Err("its checksum is wrong: it has been damaged or altered".into());
    }
    miniz_oxide::inflate::decompress_to_vec_with_limit(packed, MAX_BYTES)
        .map_err(|_| "it is damaged, or unpacks to more than 16 MB".into())
}

fn put_number(body: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        body.push(number as u8 | 0x80);
        number >>= 7;
    }
    body.push(number as u8);
}

fn put_ron(body: &mut Vec<u8>, value: &impl Serialize) {
    let text = ron::to_string(value).unwrap_or_default();
    put_number(body, text.len() as u32);
    body.extend(text.as_bytes());
}

struct Reader<'a> {
    rest: &'a [u8],
    edit_bytes: usize,
    retunes: usize,
}

impl Reader<'_> {
    fn byte(&mut self) -> Result<u8, String> {
        self.rest.split_off_first().copied().ok_or_else(|| DAMAGED.into())
    }

    fn number(&mut self) -> Result<u32, String> {
        let mut number = 0;
        for shift in (0..32).step_by(7) {
            let byte = self.byte()?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(DAMAGED.into())
    }

    fn ron<T: Schema>(&mut self, limit: usize) -> Result<T, String> {
        let length = self.number()? as usize;
        let text =
            self.rest.split_off(..length).filter(|_| length <= limit).and_then(|bytes| str::from_utf8(bytes).ok());
        data::parse("it is damaged", text.ok_or(DAMAGED)?).map_err(|error| error.summary())
    }

    fn inputs(&mut self, count: u32, end: Ticks) -> Result<Vec<Logged>, String> {
        let mut tick = Ticks::ZERO;
        let mut next = || {
            tick += Ticks(self.number()?);
            let tag = self.byte()?;
            let input = match (tag & EDIT, Button::ALL.get(usize::from(tag & !EDIT))) {
                _ if tick == Ticks::ZERO || tick > end => return Err(DAMAGED.into()),
                (PRESS, Some(&button)) => Input::Press(button),
                (RELEASE, Some(&button)) => Input::Release(button),
                (HELD, Some(&button)) => Input::Held(button),
                _ if tag == EDIT => Input::Edit(self.edit()?),
                _ => return Err(DAMAGED.into()),
            };
            Ok(Logged { tick, input })
        };
        (0..count).map(|_| next()).collect()
    }

    fn edit(&mut self) -> Result<Edit, String> {
        let before = self.rest.len();
        let edit = self.ron(MAX_HEADER_BYTES)?;
        self.edit_bytes += before - self.rest.len();
        self.retunes += usize::from(matches!(edit, Edit::Retune(_)));
        match self.edit_bytes <= MAX_EDIT_BYTES && self.retunes <= MAX_RETUNES {
            true => Ok(edit),
            false => Err(format!("it holds more than the limit of {MAX_RETUNES} curve changes or 1 MB of edits")),
        }
    }
}
