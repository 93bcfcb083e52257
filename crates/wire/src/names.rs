//! What names may look like. A bad one is repaired rather than refused.

const MAX_NAME: usize = 15;
const MAX_HOST: usize = 63;

/// Up to 15 printable ASCII characters that start with a capital. A valid nick is left as it is,
/// since clients find themselves by it.
pub fn nick(asked: &str) -> String {
    let repaired = asked
        .chars()
        .take(MAX_NAME)
        .enumerate()
        .map(|pair| match pair {
            (0, c) if c.is_ascii_alphabetic() => c.to_ascii_uppercase(),
            (0, _) => 'X',
            (_, c @ ' '..='~') => c,
            _ => 'x',
        });
    or_x(repaired.collect::<String>().trim_end())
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
    fn names_are_repaired() {
        assert_eq!(nick("Red Baron [2]"), "Red Baron [2]");
        assert_eq!(nick("bjørn\u{1b}  "), "Bjxrnx");
        assert_eq!(nick("7 of a very long nick"), "X of a very lon");
        assert_eq!(nick(""), "X");
        assert_eq!(user("a b\n"), "axbx");
        assert_eq!(host("-my..host_1.org."), "xmy.xhostx1.orgx");
    }
}
