//! The ship editor and the map editor, as egui widgets that need no window.
