//! What names may look like. A bad one is repaired rather than refused.

use deunicode::deunicode_with_tofu;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::{GeneralSecurityProfile, skeleton};

const MAX_NAME: usize = 15;
const MAX_HOST: usize = 63;
/// How much of a longer text is looked at for a nick.
const MAX_ASKED: usize = 256;

/// None is a robot's name, and each leaves room for five digits.
pub const CALL_SIGNS: [&str; 32] = [
    "Albatross",
    "Badger",
    "Bittern",
    "Bobcat",
    "Condor",
    "Coyote",
    "Curlew",
    "Dingo",
    "Egret",
    "Ferret",
    "Gannet",
    "Gecko",
    "Heron",
    "Ibex",
    "Jackdaw",
    "Kite",
    "Lapwing",
    "Lynx",
    "Magpie",
    "Marten",
    "Merlin",
    "Narwhal",
    "Ocelot",
    "Osprey",
    "Otter",
    "Petrel",
    "Plover",
    "Puffin",
    "Raven",
    "Stoat",
    "Tern",
    "Wombat",
];

/// A nick as our programs show it: up to 15 characters of any living script, which start with a
/// capital or a digit. Symbols are spelt in ASCII, and what cannot be seen is left out.
pub fn nick(asked: &str) -> String {
    let mut seen = String::new();
    for c in asked.chars().take(MAX_ASKED).nfkc() {
        match c {
            '\u{200c}' | '\u{200d}' => {}
            _ if is_combining_mark(c) && (seen.is_empty() || seen.ends_with(' ')) => {}
            _ if c.is_ascii_graphic() || c.identifier_allowed() => seen.push(c),
            _ if c.is_whitespace() => seen.push(' '),
            _ if c.is_control() => {}
            _ => seen.push_str(deunicode::deunicode_char(c).unwrap_or_default().trim()),
        }
    }
    let words = seen.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let joined = words.join(" ");
    let mut rest = joined.chars();
    // Otherwise a nick could pass for the server's own signature, or in chat for a team's number.
    let start = match rest.next() {
        Some(c) if c.is_ascii_digit() && joined.len() == 1 => format!("X{c}"),
        Some(c) if c.is_alphanumeric() => capital(c).to_string(),
        Some(c) => format!("X{c}"),
        None => "X".to_owned(),
    };
    let nick: String = start.chars().chain(rest).nfc().take(MAX_NAME).collect();
    nick.trim_end().to_owned()
}

fn capital(c: char) -> char {
    let mut upper = c.to_uppercase();
    let single = upper.next().filter(|_| upper.len() == 0);
    single.filter(|it| it.identifier_allowed()).unwrap_or(c)
}

/// A nick as an old client is shown it: the same in ASCII.
pub fn plain(name: &str) -> String {
    nick(&deunicode_with_tofu(name, "x"))
}

/// A nick as an old server takes it: in ASCII, and starting with a capital.
pub fn classic(name: &str) -> String {
    match plain(name) {
        name if name.starts_with(|c: char| c.is_ascii_digit()) => nick(&format!("X{name}")),
        name => name,
    }
}

/// The form in which a typed name is compared with a nick: in ASCII and lower case.
pub fn fold(text: &str) -> String {
    deunicode_with_tofu(text, "x").to_ascii_lowercase()
}

/// What a nick can be mistaken for. It is worked out once, for a nick that is compared often.
#[derive(Clone, Debug)]
pub struct Likeness([String; 3]);

impl Likeness {
    pub fn of(nick: &str) -> Self {
        let looks = |text: &str| skeleton(text).collect::<String>().to_lowercase();
        let plain = plain(nick);
        Self([plain.to_ascii_lowercase(), looks(&plain), looks(nick)])
    }

    /// Whether one could pass for the other, to an old client or to the eye.
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a == b)
    }
}

/// A name such as `Osprey417`, for a pilot who has chosen none. Any number gives one.
pub fn call_sign(number: u64) -> String {
    let count = CALL_SIGNS.len() as u64;
    let word = CALL_SIGNS[(number % count) as usize];
    format!("{word}{}", 100 + number / count % 900)
}

/// The nick with a number at its end, for a pilot who finds it in use.
pub fn numbered(name: &str, number: u32) -> String {
    let gap = if name.ends_with(char::is_numeric) {
        "-"
    } else {
        ""
    };
    let end = format!("{gap}{number}");
    // The number must fit into an old program's spelling too.
    let fits = |start: &&str| classic(start).len() + end.len() <= MAX_NAME;
    let starts = (name.char_indices().rev()).map(|(at, c)| &name[..at + c.len_utf8()]);
    let mut starts = starts.filter(|start| start.chars().count() + end.len() <= MAX_NAME);
    nick(&format!("{}{end}", starts.find(fits).unwrap_or_default()))
}

/// Up to 15 printable ASCII characters, without spaces.
pub fn user(asked: &str) -> String {
    let repair = |c: char| if c.is_ascii_graphic() { c } else { 'x' };
    or_x(&asked.chars().take(MAX_NAME).map(repair).collect::<String>())
}

/// Letters and digits, with single dots or dashes between them.
pub fn host(asked: &str) -> String {
    let mut host = String::new();
    let mut rest = asked.chars().take(MAX_HOST).peekable();
    while let Some(c) = rest.next() {
        let inner = rest.peek().is_some() && host.ends_with(char::is_alphanumeric);
        let fits = c.is_ascii_alphanumeric() || inner && matches!(c, '.' | '-');
        host.push(if fits { c } else { 'x' });
    }
    or_x(&host)
}

fn or_x(name: &str) -> String {
    if name.is_empty() { "X" } else { name }.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nick_is_kept_by_our_programs_and_spelt_in_ascii_for_old_ones() {
        for (asked, ours, to_old_clients, to_old_servers) in [
            (
                "Red Baron [2]",
                "Red Baron [2]",
                "Red Baron [2]",
                "Red Baron [2]",
            ),
            ("björn", "Björn", "Bjorn", "Bjorn"),
            ("Bjo\u{308}rn", "Björn", "Bjorn", "Bjorn"),
            ("женя", "Женя", "Zhenia", "Zhenia"),
            ("007", "007", "007", "X007"),
            ("2Pac", "2Pac", "2Pac", "X2Pac"),
            ("7", "X7", "X7", "X7"),
            ("", "X", "X", "X"),
            (
                " a\t very long nick",
                "A very long nic",
                "A very long nic",
                "A very long nic",
            ),
        ] {
            assert_eq!(nick(asked), ours);
            assert_eq!(
                [plain(ours), classic(ours)],
                [to_old_clients, to_old_servers]
            );
        }
    }

    #[test]
    fn a_nick_hides_nothing_and_cannot_pass_for_the_server() {
        assert_eq!(
            nick("B\u{202e}o\u{200d}\u{1b}b\u{2066}\u{feff}\u{fe0f}"),
            "Bob"
        );
        assert_eq!(nick("*Server notice*"), "X*Server notice");
    }

    #[test]
    fn a_repaired_nick_is_printable_and_needs_no_more_repair() {
        for c in ('\0'..'\u{3400}').chain('\u{fb00}'..='\u{ffff}') {
            let once = nick(&format!("{c}a{c}"));
            assert_eq!(
                [&nick(&once), &xpilot_formats::printable(&once)],
                [&once; 2]
            );
            assert!(plain(&once).is_ascii(), "{once}");
        }
    }

    #[test]
    fn nicks_that_could_pass_for_each_other_are_alike() {
        let are_alike = |a, b| Likeness::of(a).meets(&Likeness::of(b));
        for pair in [
            ["Björn", "BJORN"],
            ["Bob", "Воb"],
            ["Bill", "BiII"],
            ["Tom", "T0m"],
        ] {
            assert!(are_alike(pair[0], pair[1]), "{pair:?}");
        }
        for pair in [["Bot", "Bot2"], ["Bot10", "Bot11"], ["Björn", "Bjarn"]] {
            assert!(!are_alike(pair[0], pair[1]), "{pair:?}");
        }
    }

    #[test]
    fn a_number_always_shows() {
        assert_eq!(call_sign(0), "Albatross100");
        assert_eq!(numbered("Bot", 2), "Bot2");
        assert_eq!(numbered("Albatross100", 99), "Albatross100-99");
        assert_eq!(numbered("A very long nic", 12), "A very long n12");
        assert_eq!(classic(&numbered("Щщщщщщщщ", 2)), "Shchshchshch2");
    }

    #[test]
    fn users_and_hosts_are_repaired() {
        assert_eq!(user("a b\n"), "axbx");
        assert_eq!(host("-my..host_1.org."), "xmy.xhostx1.orgx");
    }
}
