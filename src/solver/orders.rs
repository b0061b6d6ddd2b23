//! The queues of a pattern as a tree, in which a branch is closed once it is solved.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
};

use super::Pattern;
use crate::grid::PieceId;

/// The queues that begin in one way.
pub(super) type Branch = u32;

struct Fork {
    /// The last piece of the beginning.
    kind: PieceId,
    children: Range<Branch>,
    is_solved: AtomicBool,
}

pub(super) struct Orders {
    forks: Vec<Fork>,
    pub leaves: usize,
}

impl Orders {
    pub const ROOT: Branch = 0;

    pub fn new(pattern: &Pattern, depth: usize) -> Self {
        let fork = |kind: PieceId| Fork { kind, children: 0..0, is_solved: AtomicBool::new(false) };
        let mut forks = vec![fork(PieceId(0))];
        // The newest forks, each with a bit for every choice that its part has used up.
        let mut tips: Vec<(usize, u64)> = vec![(0, 0)];
        for (part, taken) in pattern.places().take(depth) {
            for (parent, used) in std::mem::take(&mut tips) {
                let (used, first) = (if taken == 0 { 0 } else { used }, forks.len() as Branch);
                for (index, &kind) in part.choices.iter().enumerate().filter(|(index, _)| used >> index & 1 == 0) {
                    tips.push((forks.len(), used | 1 << index));
                    forks.push(fork(kind));
                }
                forks[parent].children = first..forks.len() as Branch;
            }
        }
        Self { forks, leaves: tips.len() }
    }

    pub fn children(&self, branch: Branch) -> Range<Branch> {
        self.forks[branch as usize].children.clone()
    }

    pub fn kind(&self, branch: Branch) -> PieceId {
        self.forks[branch as usize].kind
    }

    pub fn is_solved(&self, branch: Branch) -> bool {
        self.forks[branch as usize].is_solved.load(Ordering::Relaxed)
    }

    pub fn are_all_solved(&self) -> bool {
        self.is_solved(Self::ROOT)
    }

    pub fn close(&self, branch: Branch) {
        self.forks[branch as usize].is_solved.store(true, Ordering::Relaxed);
    }

    pub fn solved(&self) -> u64 {
        self.solved_under(Self::ROOT, self.leaves as u64)
    }

    fn solved_under(&self, branch: Branch, leaves: u64) -> u64 {
        let children = self.children(branch);
        match self.is_solved(branch) {
            true => leaves,
            false => children.clone().map(|child| self.solved_under(child, leaves / children.len() as u64)).sum(),
        }
    }
}
