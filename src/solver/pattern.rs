//! A queue with choices in it, such as `T,*p4` or `[^T]p3`.

use crate::{grid::PieceId, rules::Rules};

const MAX_PIECES: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern(Vec<Part>);

/// So many different pieces of these, in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Part {
    pub choices: Vec<PieceId>,
    pub count: usize,
}

impl Pattern {
    pub fn of(queue: &[PieceId]) -> Self {
        Self(queue.iter().map(|&kind| Part { choices: vec![kind], count: 1 }).collect())
    }

    /// The commas may be left out, and `!` takes all of a choice.
    pub fn parse(text: &str, rules: &Rules) -> Result<Self, String> {
        let compact: String = text.chars().filter(|letter| !letter.is_whitespace()).collect();
        let (mut rest, mut pattern) = (compact.trim_start_matches(','), Self(Vec::new()));
        while !rest.is_empty() {
            let (part, after) = Part::parse(rest, rules)?;
            pattern.0.push(part);
            rest = after.trim_start_matches(',');
            if pattern.pieces() > MAX_PIECES || pattern.beginnings(usize::MAX) == u64::MAX {
                return Err(format!("it is too long: allowed are {MAX_PIECES} pieces and 10^19 orders"));
            }
        }
        if pattern.0.is_empty() { Err("it has no pieces".into()) } else { Ok(pattern) }
    }

    pub fn pieces(&self) -> usize {
        self.0.iter().map(|part| part.count).sum()
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = PieceId> + '_ {
        self.0.iter().flat_map(|part| part.choices.iter().copied())
    }

    /// For each place in the queue: its part, and how many of that part come before it.
    pub(super) fn places(&self) -> impl Iterator<Item = (&Part, usize)> {
        self.0.iter().flat_map(|part| (0..part.count).map(move |taken| (part, taken)))
    }

    /// How many ways there are for its first `depth` pieces to come.
    pub fn beginnings(&self, depth: usize) -> u64 {
        self.places().take(depth).map(|(part, taken)| (part.choices.len() - taken) as u64).fold(1, u64::saturating_mul)
    }

    /// By kind, the most that the first `depth` pieces can hold.
    pub(super) fn most_of_each(&self, depth: usize, kinds: usize) -> Vec<u8> {
        let mut most = vec![0; kinds];
        let parts = self.places().take(depth).filter(|(_, taken)| *taken == 0);
        parts.flat_map(|(part, _)| &part.choices).for_each(|kind| most[usize::from(kind.0)] += 1);
        most
    }

    /// One of its queues. `shuffle` orders each part's choices.
    pub fn draw(&self, mut shuffle: impl FnMut(&mut [PieceId])) -> Vec<PieceId> {
        let of_part = |part: &Part| {
            let mut choices = part.choices.clone();
            shuffle(&mut choices);
            choices.into_iter().take(part.count)
        };
        self.0.iter().flat_map(of_part).collect()
    }
}

impl Part {
    /// Returns the text after it too.
    fn parse<'a>(text: &'a str, rules: &Rules) -> Result<(Self, &'a str), String> {
        let all = || (0..rules.pieces().len()).map(|index| PieceId(index as u8));
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        let (mut choices, rest): (Vec<PieceId>, &str) = match first {
            "*" => (all().collect(), rest),
            "[" => {
                let (inside, rest) = rest.split_once(']').ok_or("a `[` has no `]`")?;
                let named = rules.pieces_named(&inside.trim_start_matches('^').replace(',', ""))?;
                (
                    if inside.starts_with('^') { all().filter(|kind| !named.contains(kind)).collect() } else { named },
                    rest,
                )
            }
            letter => return Ok((Self { choices: rules.pieces_named(letter)?, count: 1 }, rest)),
        };
        let listed = choices.len();
        choices.sort_by_key(|kind| kind.0);
        choices.dedup();
        if choices.len() < listed {
            return Err("a piece comes twice between `[` and `]`".into());
        }
        let digits = rest
            .strip_prefix(['p', 'P'])
            .map(|rest| rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())));
        let (count, rest) = match (digits.filter(|(digits, _)| !digits.is_empty()), rest.strip_prefix('!')) {
            (Some((digits, rest)), _) => (digits.parse().unwrap_or(usize::MAX), rest),
            (None, Some(rest)) => (listed, rest),
            (None, None) => (1, rest),
        };
        match (1..=listed).contains(&count) {
            true => Ok((Self { choices, count }, rest)),
            false => Err(format!("`{:.40}` must take from 1 to {listed} pieces", &text[..text.len() - rest.len()])),
        }
    }
}
