//! Undo and redo, for anything that is cheap to clone.

use std::collections::VecDeque;

/// How many steps can be undone.
const DEPTH: usize = 1000;

/// The versions of a thing. Changes gather until they are [committed](Self::commit) as one step.
#[derive(Clone, Debug)]
pub struct History<T> {
    now: T,
    committed: T,
    past: VecDeque<T>,
    future: Vec<T>,
}

impl<T: Clone + PartialEq> History<T> {
    pub fn new(start: T) -> Self {
        Self {
            committed: start.clone(),
            now: start,
            past: VecDeque::new(),
            future: Vec::new(),
        }
    }

    pub fn now(&self) -> &T {
        &self.now
    }

    pub fn edit(&mut self) -> &mut T {
        &mut self.now
    }

    /// Ends a step. One that changed nothing does not count, and leaves what can be redone.
    pub fn commit(&mut self) {
        if self.now != self.committed {
            if self.past.len() == DEPTH {
                self.past.pop_front();
            }
            self.past
                .push_back(std::mem::replace(&mut self.committed, self.now.clone()));
            self.future.clear();
        }
    }

    /// Drops the changes since the last step, as a drag does before it draws its shape anew.
    pub fn revert(&mut self) -> &mut T {
        self.now.clone_from(&self.committed);
        &mut self.now
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty() || self.now != self.committed
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty() && self.now == self.committed
    }

    pub fn undo(&mut self) {
        self.commit();
        if let Some(earlier) = self.past.pop_back() {
            self.future
                .push(std::mem::replace(&mut self.committed, earlier));
            self.revert();
        }
    }

    pub fn redo(&mut self) {
        self.commit();
        if let Some(later) = self.future.pop() {
            self.past
                .push_back(std::mem::replace(&mut self.committed, later));
            self.revert();
        }
    }
}
