//! Depth-first search for any route, in the order of moves. It takes O(edges), and where routes are many, far less.

use super::effort::Account;
use super::{Finding, Quest, Technique};
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Batch, DEAD, Heuristic, VisitedSet, new_visited_set};

pub(super) struct Dfs<'a> {
    quest: Quest<'a>,
    visited: Box<dyn VisitedSet>,
    stack: Vec<u64>,
    /// The states last met, which have not been looked at.
    batch: Batch,
    pub account: Account<'a>,
}

impl<'a> Dfs<'a> {
    pub fn new(quest: Quest<'a>) -> Self {
        Self {
            quest,
            visited: new_visited_set(quest.shape(), quest.budgets),
            stack: Vec::new(),
            batch: Batch { targets: quest.space.starts().to_vec(), ..Batch::default() },
            account: Account::new(Technique::DepthFirst, quest.resources.work),
        }
    }

    /// Goes on until it has followed `most_edges` in all.
    pub fn run(&mut self, most_edges: u64, heuristic: Option<&dyn Heuristic>) -> Result<Option<Finding>> {
        let Self { quest, visited, stack, batch, account } = self;
        let (shape, meter) = (quest.shape(), quest.resources.meter);
        let (mut new, mut estimates) = (Vec::new(), Vec::new());
        while account.edges < most_edges {
            new.clear();
            visited.admit(&batch.targets, &mut new, meter)?;
            account.stored += shape.count(&new) as u64;
            if quest.first_hit(&new)?.is_some() {
                return Ok(Some(Finding::SomeRoute));
            }
            estimates.clear();
            if let Some(heuristic) = heuristic {
                heuristic.estimate(&new, &mut estimates);
            }
            meter.grow(stack, new.len())?;
            for (position, state) in new.chunks(shape.words).enumerate().rev() {
                if estimates.get(position) == Some(&DEAD) {
                    account.dead_ends += 1;
                } else {
                    stack.extend_from_slice(state);
                }
            }

            let Some(top) = stack.len().checked_sub(shape.words) else { return Ok(Some(Finding::NoRoute)) };
            batch.clear();
            quest.space.expand(&stack[top..], batch)?;
            stack.truncate(top);
            account.expanded += 1;
            account.edges += batch.ends[0].max(1) as u64;
            meter.check_states(account.stored)?;
            if account.expanded.is_multiple_of(BATCH_STATES as u64) {
                meter.poll(None)?;
            }
        }
        Ok(None)
    }
}
