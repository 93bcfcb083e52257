//! Which name or sign someone meant.

/// What word processors and web pages make of a `-`: hyphens, dashes and the minus sign.
pub(crate) const TYPOGRAPHIC_MINUS: [char; 5] =
    ['\u{2010}', '\u{2011}', '\u{2013}', '\u{2014}', '\u{2212}'];

/// The cost of comparing is the product of the lengths, and no real name is as long as this.
const LONGEST_NAME: usize = 64;

fn folded(name: &str) -> String {
    name[..name.floor_char_boundary(LONGEST_NAME)].to_lowercase()
}

/// The name that is most like `word`, however little, for a "did you mean".
pub fn nearest_name<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = folded(word);
    names
        .map(|name| {
            (
                name,
                strsim::normalized_damerau_levenshtein(&word, &folded(name)),
            )
        })
        .min_by(|a, b| b.1.total_cmp(&a.1))
        .map(|(name, _)| name)
}

/// The name that `typo` is a slip for or a part of, if there is one.
pub fn meant<'a>(typo: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typo = folded(typo).replace(['-', '_'], "");
    let is_plausible = |name: &&str| {
        let name = folded(name);
        let slips = strsim::osa_distance(&typo, &name);
        let is_close = slips <= typo.len().div_ceil(3) && slips < typo.len();
        is_close || typo.len() >= 4 && name.contains(&typo)
    };
    nearest_name(&typo, names.filter(is_plausible))
}
