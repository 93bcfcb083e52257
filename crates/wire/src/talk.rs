//! The form of a line of chat.

use crate::codec::SHORT;

/// The most characters that one TALK packet carries.
pub const MAX_LINE: usize = SHORT;

/// Splits `address:text`. A line whose first colon is at either end, or starts a smiley, is public.
pub fn addressed(line: &str) -> Option<(&str, &str)> {
    let (address, text) = line.split_once(':')?;
    let smiley = "-_~)(/\\}{[]".contains(text.chars().next()?);
    (!address.is_empty() && !smiley).then_some((address, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colon_addresses_a_line_unless_it_is_a_smiley() {
        assert_eq!(addressed("2: go: now"), Some(("2", " go: now")));
        for public in ["hello", ":x", "note:", "got you :-)", "see http://a"] {
            assert_eq!(addressed(public), None, "{public}");
        }
    }
}
