//! Changes to a ship or a map, which can be undone.
