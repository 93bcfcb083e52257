//! From bytes to text and back. Every text file that a program of ours reads comes through here.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// The detector takes a country's domain as a hint. XPilot's old files are mostly from Western
/// Europe, and have too few accented letters to tell without one.
const HOME_DOMAIN: &[u8] = b"no";

/// How a text was stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Encoding {
    form: &'static encoding_rs::Encoding,
    has_byte_order_mark: bool,
}

impl Encoding {
    pub(crate) const UTF_8: Self = Self {
        form: UTF_8,
        has_byte_order_mark: false,
    };

    /// What cannot be decoded becomes U+FFFD.
    pub(crate) fn decode(bytes: &[u8]) -> (Self, String) {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let guess = detector.guess(Some(HOME_DOMAIN), Utf8Detection::Allow);
        // A byte order mark overrules the guess.
        let (text, form, _) = guess.decode(bytes);
        let encoding = Self {
            form,
            has_byte_order_mark: encoding_rs::Encoding::for_bom(bytes).is_some(),
        };
        (encoding, text.into_owned())
    }

    pub(crate) fn is_single_byte(self) -> bool {
        self.form.is_single_byte()
    }

    /// Where in the decoded text the byte is that kept a file of mostly sound UTF-8 from being read
    /// as that. It is only for a message, and changes nothing in how the file is read.
    pub(crate) fn spoiler(self, bytes: &[u8]) -> Option<usize> {
        let error = str::from_utf8(bytes).err()?;
        let (mut sound, mut damaged) = (0, 0);
        for chunk in bytes.utf8_chunks() {
            sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
            damaged += usize::from(!chunk.invalid().is_empty());
        }
        let before = &bytes[..error.valid_up_to()];
        (!self.has_byte_order_mark && sound >= damaged)
            .then(|| self.form.decode_without_bom_handling(before).0.len())
    }

    pub(crate) fn name(self) -> &'static str {
        self.form.name()
    }

    /// The first character of the text that cannot be written.
    pub(crate) fn lacking_character(self, text: &str) -> Option<char> {
        let is_lacking = |c: &char| !c.is_ascii() && self.form.encode(c.encode_utf8(&mut [0; 4])).2;
        text.chars().find(is_lacking)
    }

    /// The error is a character that is lacking.
    pub(crate) fn encode(self, text: &str) -> Result<Vec<u8>, char> {
        if let Some(lacking) = self.lacking_character(text) {
            return Err(lacking);
        }
        let mark = self.has_byte_order_mark.then_some("\u{feff}");
        let text = [mark.unwrap_or_default(), text].concat();
        // The library reads UTF-16, but does not write it.
        Ok(if self.form == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.form == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.form.encode(&text).0.into_owned()
        })
    }

    /// The nearest that the original programs can read: no byte order mark, and no UTF-16.
    pub(crate) fn for_originals(self) -> Self {
        Self {
            form: self.form.output_encoding(),
            has_byte_order_mark: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn western_names_in_latin_1_are_not_taken_for_another_alphabet() {
        let letters = || "àáâãäåæçèéêëíîïñòóôõöøùúûüß".chars();
        let pairs = letters().flat_map(|a| letters().map(move |b| format!("J{a}{b}n")));
        let others = [
            "Bjørn",
            "Ærø",
            "Þórður",
            "ÆØÅ",
            "æøå",
            "© 1994",
            "·····",
            "Hyvää",
        ];
        let mut misread = Vec::new();
        for name in pairs.chain(others.map(String::from)) {
            let bytes: Vec<_> = name.chars().map(|c| c as u8).collect();
            let (encoding, text) = Encoding::decode(&bytes);
            misread.extend((text != name).then(|| format!("{name} {}", encoding.name())));
        }
        assert_eq!(misread, [""; 0]);
    }

    #[test]
    fn cyrillic_is_read_and_written_in_its_own_encoding() {
        let file = b"mapAuthor: \xcf\xe5\xf2\xf0\xee\xe2\n";
        let (encoding, text) = Encoding::decode(file);
        assert_eq!(text, "mapAuthor: Петров\n");
        assert_eq!(encoding.encode(&text).unwrap(), file);
        assert_eq!(encoding.encode("Bjørn"), Err('ø'));
    }

    #[test]
    fn one_bad_byte_after_a_byte_order_mark_changes_nothing_else() {
        for bad in [0x80, 0xc3, 0xe5, 0xff] {
            for (before, after) in [("x", "x\nBjørn\n"), ("Bjørn\nx", "x"), ("ø.", ".星")] {
                let bytes = [b"\xef\xbb\xbf", before.as_bytes(), &[bad], after.as_bytes()];
                let (_, text) = Encoding::decode(&bytes.concat());
                assert_eq!(text, format!("{before}\u{fffd}{after}"));
            }
        }
    }
}
