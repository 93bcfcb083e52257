//! The XPilot server: admission, connections and chat.
