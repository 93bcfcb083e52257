//! What robots say under `robotsTalk`. `@` stands for the other pilot.
//!
//! No line has "ball", "safe", "cover" or "pop" in it, since NG clients take those for team signals.

pub(crate) const ON_A_KILL: &[&str] = &[
    "Nothing personal, @. I have no person.",
    "That went just as calculated.",
    "Your base misses you, @.",
    "I did signal, @.",
    "Lovely sparks, @. Do that again some time.",
    "Shields work best when they are up.",
    "One more for the log.",
];

pub(crate) const ON_WAR: &[&str] = &[
    "I have made a note of you, @.",
    "That was my good hull, @.",
    "@ has my full attention now.",
    "New plan: find @.",
    "Enjoy it while it lasts, @.",
];

pub(crate) const ON_LEAVING: &[&str] = &[
    "I am due for a service anyway.",
    "I blame the gravity.",
    "Someone else can hold this wall up.",
    "Good game. My replacement has been warned about you.",
];
