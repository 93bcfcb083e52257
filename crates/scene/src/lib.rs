//! XPilot's picture as a vector display list.
