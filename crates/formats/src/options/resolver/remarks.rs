//! What there is to say about names that have no effect.

use std::collections::{BTreeMap, BTreeSet};

use super::{EXPAND, Entry, MAP_DATA, is_known};
use crate::findings::{Findings, listing, quoted};
use crate::options::names::{is_foreign, successor};
use crate::options::syntax::squeezed;
use crate::options::{MapKind, Setter, Spec, find, nearest};
use crate::{Diagnostic, Place};

/// One warning for all that a file may not set.
pub(super) fn refused(all: &[(Setter, &Spec, Place)], findings: &mut Findings) {
    for (setter, who) in [
        (Setter::Map, "a map"),
        (Setter::Defaults, "a defaults file"),
        (Setter::PasswordFile, "a password file"),
    ] {
        let mut refused = all.iter().filter(|(by, ..)| *by == setter).peekable();
        let Some((.., first)) = refused.peek().copied() else {
            continue;
        };
        let mut names: Vec<_> = refused.map(|(_, spec, _)| spec.name().to_owned()).collect();
        names.sort();
        names.dedup();
        let message = format!("ignored, since {who} cannot set: {}", listing(&names));
        let warning = Diagnostic::warning("option-not-allowed", message)
            .with_help("the host can set such options on the command line");
        findings.push(warning.at(first.clone()));
    }
}

/// One warning for each file, and one for the flags.
pub(super) fn no_effect(all: &[(Setter, &Spec, Place)], findings: &mut Findings) {
    for setter in [
        Setter::Map,
        Setter::Defaults,
        Setter::PasswordFile,
        Setter::CommandLine,
    ] {
        let mut named = all.iter().filter(|(by, ..)| *by == setter);
        let reasons: BTreeSet<_> = (named.clone())
            .filter_map(|(_, spec, _)| Some(format!("{} ({})", spec.name(), spec.why_no_effect()?)))
            .collect();
        if !reasons.is_empty() {
            let message = format!("without effect: {}", listing(&Vec::from_iter(reasons)));
            let place = named.next().map(|(.., place)| place.clone());
            findings.push(Diagnostic::warning("no-effect", message).at(place));
        }
    }
}

pub(super) fn other_kind_of_map(spec: &Spec) -> Diagnostic {
    let kind = match spec.only_on() {
        Some(MapKind::Polygons) => "polygon",
        _ => "block",
    };
    let message = format!("without effect: {} (only for {kind} maps)", spec.name());
    Diagnostic::warning("no-effect", message)
}

/// `out_of_place` are the options of polygon maps that a block map names.
pub(super) fn unknown(
    entries: &BTreeMap<String, Entry>,
    out_of_place: &[Place],
    findings: &mut Findings,
) {
    let mut unknown: Vec<_> = (entries.iter())
        .filter(|(key, entry)| !is_known(key) && !entry.is_macro)
        .map(|(key, entry)| (key.as_str(), &entry.name))
        .collect();
    unknown.sort_by_key(|(_, name)| (name.source().name(), name.span().start));
    let (mut foreign, unknown): (Vec<_>, Vec<_>) =
        unknown.into_iter().partition(|(key, _)| is_foreign(key));
    for (_, name) in unknown {
        findings.push_with("unknown-option", || misspelt(name.text(), name));
    }
    foreign.extend(out_of_place.iter().map(|name| ("", name)));
    foreign.sort_by_key(|(_, name)| (name.source().name(), name.span().start));
    if let Some((_, first)) = foreign.first() {
        findings.push(obsolete(&foreign).at((*first).clone()));
    }
}

pub(super) fn misspelt(typo: &str, name: &Place) -> Diagnostic {
    let typo = squeezed(typo);
    let mut message = format!("unknown option {} is ignored", quoted(&typo));
    if let Some(name) = nearest(&typo, &[MAP_DATA, EXPAND, "define"]) {
        message += &format!("; did you mean `{name}`?");
    }
    Diagnostic::warning("unknown-option", message).at(name.clone())
}

fn obsolete(names: &[(&str, &Place)]) -> Diagnostic {
    let (mut written, mut renamed) = (Vec::new(), Vec::new());
    for (key, name) in names {
        let name = squeezed(name.text());
        renamed.extend(successor(key).map(|today| format!("{today} for {name}")));
        written.push(name);
    }
    let message = format!("ignored, as in XPilot 4.5.5: {}", listing(&written));
    let note = Diagnostic::note("obsolete-option", message);
    if renamed.is_empty() {
        note
    } else {
        note.with_help(format!("to have an effect, write {}", listing(&renamed)))
    }
}

pub(super) fn swallowed_password(key: &str, name: Place) -> Diagnostic {
    let option = find(key).map_or(MAP_DATA, Spec::name);
    let message = format!("the value of {option} runs on into what sets the password");
    Diagnostic::error("swallowed-password", message)
        .with_help(r"give the password a line of its own, after the end of any `\multiline:` value")
        .at(name)
}

/// Warns if one file says two things. A macro's values are there to be changed.
pub(super) fn repeated(key: &str, earlier: &Entry, later: &Entry, findings: &mut Findings) {
    let (first, second) = (earlier.value.as_str(), later.value.as_str());
    let same_value = |spec: &'static Spec| {
        // Reading a long value again for each repeat would take quadratic time.
        let read = |text| spec.parse_leniently(text).map(|(setting, _)| setting);
        first.len() < 100 && read(first) == read(second)
    };
    let is_one_file = earlier.setter == later.setter
        && later.setter != Setter::CommandLine
        && !earlier.is_from_macro
        && !later.is_from_macro;
    if !is_one_file || !is_known(key) || first == second || find(key).is_some_and(same_value) {
        return;
    }
    findings.push_with("repeated-option", || {
        let name = find(key).map_or(MAP_DATA, Spec::name);
        let outcome = if earlier.overrides {
            r"that one counts, since it has `\override:`"
        } else {
            "this one counts"
        };
        let line = earlier.name.line();
        let message = format!("{name} has another value on line {line}; {outcome}");
        Diagnostic::warning("repeated-option", message)
            .with_help("remove one of the two lines")
            .at(later.name.clone())
    });
}
