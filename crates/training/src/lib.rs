//! XPilot as tasks for learning.
