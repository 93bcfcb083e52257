//! Edits to ships and maps, and taking them back.
#![cfg(test)]

mod map;
mod ship;

use xpilot_workshop::edit::History;

#[test]
fn changes_gather_into_steps_that_are_undone_and_redone() {
    let mut history = History::new(0);
    assert!(!history.can_undo());
    for step in [[1, 2], [3, 2], [4, 5]] {
        step.into_iter().for_each(|value| *history.edit() = value);
        history.commit();
    }
    let mut undo = || (history.undo(), *history.now()).1;
    assert_eq!([undo(), undo(), undo()], [2, 0, 0]);
    history.redo();
    *history.edit() = 9;
    assert_eq!(*history.revert(), 2);
    assert!(history.can_redo());
    *history.edit() = 7;
    history.redo();
    assert_eq!((*history.now(), history.can_redo()), (7, false));
}
