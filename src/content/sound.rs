//! Sound effects and music, as recipes for the synthesiser. Times are in milliseconds.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::data::{Fault, Schema, within};

const MAX_TONES: usize = 12;
const MAX_MS: f32 = 4000.0;
const MAX_PHRASE_BYTES: usize = 4096;
const MAX_CHORD: usize = 6;
const MAX_BARS: u32 = 1024;
const MAX_NOTES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub(crate) enum Effect {
    Move,
    Turn,
    Lock,
    Hold,
    Drop,
    Single,
    Double,
    Triple,
    Quad,
    Spin,
    AllClear,
    Combo,
    Level,
    Danger,
    Garbage,
    GameOver,
    Finish,
    Count,
    Go,
    MenuMove,
    MenuPick,
    Fault,
}

/// An effect that is left out is silent.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SoundSet {
    pub effects: BTreeMap<Effect, Vec<Tone>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tone {
    pub wave: Wave,
    pub pitch: Pitch,
    /// Semitones travelled over `length`.
    #[serde(default)]
    pub slide: f32,
    /// The time until the release begins.
    pub length: f32,
    #[serde(default)]
    pub envelope: Envelope,
    #[serde(default)]
    pub delay: f32,
    pub gain: f32,
}

impl Tone {
    pub fn instrument(&self) -> Instrument {
        Instrument { wave: self.wave, envelope: self.envelope, gain: self.gain, pan: 0.0, vibrato: 0.0 }
    }

    fn validate(&self) -> Result<(), Fault> {
        within("slide", self.slide, -48.0..=48.0)?;
        within("length", self.length, 1.0..=MAX_MS)?;
        within("delay", self.delay, 0.0..=MAX_MS)?;
        self.instrument().validate()
    }
}

impl Schema for SoundSet {
    fn validate(&self) -> Result<(), Fault> {
        for (effect, tones) in &self.effects {
            within(format!("effects.{effect:?}.count"), tones.len(), 0..=MAX_TONES)?;
            for (i, tone) in tones.iter().enumerate() {
                tone.validate().map_err(|fault| fault.under(format!("effects.{effect:?}.{i}")))?;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Wave {
    Sine,
    Triangle,
    Square,
    Saw,
    Flute,
    Pluck,
    Bell,
    Noise,
}

/// A MIDI key number, written as a name such as `C4`, `F#5` or `Bb2`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Pitch(pub f32);

impl Pitch {
    fn parse(name: &str) -> Result<Self, String> {
        let (letter, accidental, octave) = match *name.as_bytes() {
            [letter @ b'A'..=b'G', octave @ b'0'..=b'8'] => (letter, 0.0, octave),
            [letter @ b'A'..=b'G', b'#', octave @ b'0'..=b'8'] => (letter, 1.0, octave),
            [letter @ b'A'..=b'G', b'b', octave @ b'0'..=b'8'] => (letter, -1.0, octave),
            _ => return Err(format!("`{name}` is not a note: allowed is C0 to B8, as in C4, F#5 or Bb2")),
        };
        let above_c: u8 = [9, 11, 0, 2, 4, 5, 7][usize::from(letter - b'A')];
        Ok(Self(f32::from(12 * (octave - b'0' + 1) + above_c) + accidental))
    }
}

impl TryFrom<String> for Pitch {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::parse(&name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Envelope {
    pub attack: f32,
    /// The time in which the level falls halfway to `sustain`.
    pub decay: f32,
    pub sustain: f32,
    pub release: f32,
}

impl Default for Envelope {
    fn default() -> Self {
        Self { attack: 3.0, decay: 60.0, sustain: 0.0, release: 40.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Instrument {
    pub wave: Wave,
    #[serde(default)]
    pub envelope: Envelope,
    pub gain: f32,
    /// From -1 (left) to 1 (right).
    #[serde(default)]
    pub pan: f32,
    /// In semitones each way.
    #[serde(default)]
    pub vibrato: f32,
}

impl Instrument {
    fn validate(&self) -> Result<(), Fault> {
        // Shorter attacks and releases would click.
        within("envelope.attack", self.envelope.attack, 2.0..=MAX_MS)?;
        within("envelope.decay", self.envelope.decay, 5.0..=MAX_MS)?;
        within("envelope.sustain", self.envelope.sustain, 0.0..=1.0)?;
        within("envelope.release", self.envelope.release, 5.0..=MAX_MS)?;
        within("gain", self.gain, 0.0..=1.0)?;
        within("pan", self.pan, -1.0..=1.0)?;
        within("vibrato", self.vibrato, 0.0..=2.0)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tune {
    /// Beats a minute.
    pub tempo: f32,
    pub beats_per_bar: u32,
    pub steps_per_beat: u32,
    /// Whole bars of notes, as in `D4:3 E4 -:2 | G3+B3:6`.
    pub phrases: BTreeMap<String, String>,
    pub voices: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Part {
    pub instrument: Instrument,
    #[serde(default)]
    pub transpose: i8,
    /// Names of phrases, with spaces between them.
    pub plays: String,
}

/// A tune written out for the sequencer.
#[derive(Debug, Default)]
pub(crate) struct Score {
    pub step_ms: f32,
    pub steps: u32,
    /// In the order of their starts.
    pub notes: Vec<Note>,
    pub instruments: Vec<Instrument>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    pub start: u32,
    pub steps: u32,
    pub key: f32,
    pub instrument: usize,
}

#[derive(Default)]
struct Phrase {
    steps: u32,
    notes: Vec<Note>,
}

impl Phrase {
    fn parse(text: &str, bar_steps: u32) -> Result<Self, String> {
        if text.len() > MAX_PHRASE_BYTES {
            return Err(format!("a phrase may have at most {MAX_PHRASE_BYTES} characters"));
        }
        let mut phrase = Self::default();
        for (i, bar) in text.split('|').enumerate() {
            let start = phrase.steps;
            for word in bar.split_whitespace() {
                phrase.push(word, bar_steps).map_err(|message| format!("in bar {}, {message}", i + 1))?;
            }
            if phrase.steps - start != bar_steps {
                return Err(format!("bar {} has {} steps, but needs {bar_steps}", i + 1, phrase.steps - start));
            }
        }
        Ok(phrase)
    }

    fn push(&mut self, word: &str, bar_steps: u32) -> Result<(), String> {
        let (chord, length) = word.split_once(':').unwrap_or((word, "1"));
        let steps = length.parse::<u32>().ok().filter(|steps| (1..=bar_steps).contains(steps));
        let steps = steps.ok_or_else(|| format!("the length of `{word}` must be from 1 to {bar_steps}"))?;
        if chord.split('+').count() > MAX_CHORD {
            return Err(format!("a chord has more than {MAX_CHORD} notes"));
        }
        if chord != "-" {
            for name in chord.split('+') {
                self.notes.push(Note { start: self.steps, steps, key: Pitch::parse(name)?.0, instrument: 0 });
            }
        }
        self.steps += steps;
        Ok(())
    }
}

impl Tune {
    pub fn score(&self) -> Result<Score, Fault> {
        within("tempo", self.tempo, 20.0..=300.0)?;
        within("beats_per_bar", self.beats_per_bar, 1..=12)?;
        within("steps_per_beat", self.steps_per_beat, 1..=8)?;
        within("phrases.count", self.phrases.len(), 1..=128)?;
        within("voices.count", self.voices.len(), 1..=8)?;
        let bar_steps = self.beats_per_bar * self.steps_per_beat;
        let mut phrases = BTreeMap::new();
        for (name, text) in &self.phrases {
            let phrase = Phrase::parse(text, bar_steps).map_err(|why| Fault::new(format!("phrases.{name}"), why))?;
            phrases.insert(name.as_str(), phrase);
        }
        let mut score = Score { step_ms: 60_000.0 / (self.tempo * self.steps_per_beat as f32), ..Score::default() };
        for (i, part) in self.voices.iter().enumerate() {
            score.add(part, &phrases, bar_steps).map_err(|fault| fault.under(format!("voices.{i}")))?;
        }
        score.notes.sort_by_key(|note| note.start);
        Ok(score)
    }
}

impl Score {
    fn add(&mut self, part: &Part, phrases: &BTreeMap<&str, Phrase>, bar_steps: u32) -> Result<(), Fault> {
        part.instrument.validate().map_err(|fault| fault.under("instrument"))?;
        within("transpose", part.transpose, -36..=36)?;
        let (instrument, shift) = (self.instruments.len(), f32::from(part.transpose));
        let known: Vec<&str> = phrases.keys().copied().collect();
        let mut steps = 0;
        for name in part.plays.split_whitespace() {
            let phrase = phrases.get(name).ok_or_else(|| Fault::unknown("plays", "phrase", name, &known))?;
            let placed = |note: &Note| Note { start: steps + note.start, key: note.key + shift, instrument, ..*note };
            self.notes.extend(phrase.notes.iter().map(placed));
            steps += phrase.steps;
            if steps > MAX_BARS * bar_steps || self.notes.len() > MAX_NOTES {
                return Err(Fault::new("plays", format!("a tune may have {MAX_BARS} bars and {MAX_NOTES} notes")));
            }
        }
        if steps == 0 {
            return Err(Fault::new("plays", "a voice needs at least one phrase"));
        }
        if instrument > 0 && steps != self.steps {
            let (own, first) = (steps / bar_steps, self.steps / bar_steps);
            return Err(Fault::new("plays", format!("this voice has {own} bars, but the first has {first}")));
        }
        self.steps = steps;
        self.instruments.push(part.instrument);
        Ok(())
    }
}

impl Schema for Tune {
    fn validate(&self) -> Result<(), Fault> {
        self.score().map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::parse;

    const SOUNDS: &str = r#"(effects: {Move: [(wave: Sine, pitch: "A4", length: 50, gain: 0.5)]})"#;
    const TUNE: &str = r#"(tempo: 60, beats_per_bar: 2, steps_per_beat: 2, phrases: {"a": "A4:3 - | C4+Eb4:4"},
        voices: [(instrument: (wave: Sine, gain: 0.5), plays: "a a")])"#;

    fn assert_refused<T: Schema>(good: &str, from: &str, to: &str, cause: &str) {
        let summary = parse::<T>("test", &good.replace(from, to)).err().expect(cause).summary();
        assert!(summary.contains(cause), "{summary}");
    }

    #[test]
    fn phrases_are_written_out() {
        let score = parse::<Tune>("test", TUNE).unwrap().score().unwrap();
        let notes: Vec<_> = score.notes.iter().map(|note| (note.start, note.steps, note.key)).collect();
        assert_eq!(notes[..4], [(0, 3, 69.0), (4, 4, 60.0), (4, 4, 63.0), (8, 3, 69.0)]);
        assert_eq!((score.steps, score.step_ms), (16, 500.0));
    }

    #[test]
    fn bad_files_are_refused() {
        assert_refused::<SoundSet>(SOUNDS, "Move", "Moove", "unknown choice");
        assert_refused::<SoundSet>(SOUNDS, "A4", "가", "not a note");
        assert_refused::<SoundSet>(SOUNDS, "0.5", "1e300", "gain");
        assert_refused::<SoundSet>(SOUNDS, "50", "50, envelope: (attack: 0)", "attack");
        assert_refused::<Tune>(TUNE, "60", "0", "tempo");
        assert_refused::<Tune>(TUNE, "A4:3", "A4:2", "bar 1 has 3 steps");
        assert_refused::<Tune>(TUNE, "A4:3", "A4:4294967295", "length");
        assert_refused::<Tune>(TUNE, "a a", "a b", "no phrase `b`");
        assert_refused::<Tune>(TUNE, "a a", "", "at least one");
        assert_refused::<Tune>(TUNE, "a a", &"a ".repeat(600), "1024 bars");
    }
}
