//! XPilot's network protocol, without sockets.
