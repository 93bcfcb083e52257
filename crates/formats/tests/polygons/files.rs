//! Files as people save them.

use xpilot_formats::gzip;

use crate::{everything, findings, load, load_bytes, text};

#[test]
fn every_way_of_saving_gives_the_same_map() {
    let clean = everything();
    let declared = format!("<?xml version=\"1.0\" encoding=\"UTF-16\"?>\n{clean}");
    let marked = format!("\u{feff}{declared}");
    let texts = [
        format!("\n \n{declared}\n\n\u{1a}"),
        format!("<!DOCTYPE XPilotMap>\n<!-- A cave -->{clean}"),
        format!("My cave <new>\n\n{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        (clean
            .replace("XPilotMap", "XPILOTMAP")
            .replace("Polygon", "polygon"))
        .replace(" x=", " X="),
        marked.clone(),
    ];
    let mut files = Vec::from(texts.map(String::into_bytes));
    files.push(clean.chars().map(|c| c as u8).collect());
    files.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
    files.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
    files.push(gzip(clean.as_bytes()));
    files.push(gzip(
        format!("XPD 1\ncave.xp2 {}\n{clean}", clean.len()).as_bytes(),
    ));
    let expected = load(&clean);
    for (n, file) in files.iter().enumerate() {
        let loaded = load_bytes(file);
        assert_eq!(
            (&loaded.map, &loaded.rules),
            (&expected.map, &expected.rules),
            "{n}"
        );
        assert_eq!(loaded.diagnostics.len(), expected.diagnostics.len(), "{n}");
    }
}

#[test]
fn places_count_the_lines_in_front() {
    let loaded = load(&format!("\n\n{}", text("mapName=A&B", "")));
    assert_eq!(findings(&loaded), ["bad-xml 4"]);
    assert!(loaded.diagnostics[0].message.contains("&amp;"));
    let loaded = load(&format!("\n\n{}", text("", "<Cave/>")));
    assert_eq!(findings(&loaded), ["unknown-element 6"]);
}

#[test]
fn a_damaged_bundle_is_refused() {
    for file in [
        "XPD 0\n",
        "XPD 1\na 99\n<",
        "XPD 2\na 1\n<",
        "XPD 99999999999\n",
    ] {
        assert_eq!(findings(&load_bytes(&gzip(file.as_bytes()))), ["bad-xpd"]);
    }
}

#[test]
fn a_file_that_is_cut_anywhere_gets_an_error() {
    let whole = everything();
    for end in (0..whole.len() - 1).step_by(7) {
        assert!(load_bytes(&whole.as_bytes()[..end]).has_errors(), "{end}");
    }
}
