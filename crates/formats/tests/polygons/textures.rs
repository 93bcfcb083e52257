//! The pictures that come with a map.

use std::cell::RefCell;

use xpilot_formats::map::{self, Loaded};
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, gzip};

use crate::{findings, load_bytes, polygons_of, text};

/// Its first bytes look like the blanks and the comments of a header.
const PPM: &[u8] = b"P6\n# Two pixels\n2 1\n255\n \n#abc";

fn naming(file: &str) -> String {
    text("", &format!(r#"<Bmpstyle id="b" filename="{file}"/>"#))
}

fn load_beside(file: &str, beside: &dyn Fn(&str) -> Option<Vec<u8>>) -> Loaded {
    map::load_with_files(
        &Source::new("test.xp2", naming(file)),
        &Layers::default(),
        beside,
    )
}

fn pixels(loaded: &Loaded) -> Option<Vec<u8>> {
    Some(
        polygons_of(loaded).styles.textures[0]
            .image
            .as_ref()?
            .rgb
            .clone(),
    )
}

#[test]
fn a_texture_comes_from_the_bundle_or_from_beside_the_map() {
    let map = naming("rock.ppm");
    let head = format!(
        "XPD 2\ncave.xp2 {}\n{map}rock.ppm {}\n",
        map.len(),
        PPM.len()
    );
    let bundled = load_bytes(&gzip(&[head.as_bytes(), PPM].concat()));
    let (head, tail) = (
        format!("XPD 2\ncave/rock.ppm {}\n", PPM.len()),
        format!("cave/cave.xp2 {}\n{map}", map.len()),
    );
    let in_folder = load_bytes(&gzip(&[head.as_bytes(), PPM, tail.as_bytes()].concat()));
    let beside = load_beside("rock.ppm", &|name| {
        (name == "rock.ppm").then(|| PPM.to_vec())
    });
    for loaded in [bundled, in_folder, beside] {
        assert_eq!(
            (findings(&loaded), pixels(&loaded).unwrap()),
            (vec![], b" \n#abc".to_vec())
        );
    }
    let plain = load_beside("rock.ppm", &|_| Some(b"P3 1 1 15 15 0 15\n".to_vec()));
    assert_eq!(pixels(&plain).unwrap(), [255, 0, 255]);
}

#[test]
fn without_its_texture_a_map_still_plays() {
    for (file, code) in [
        (None, "missing-texture 4"),
        (Some(&PPM[..PPM.len() - 1]), "bad-texture 4"),
        (Some(b"P6 60000 60000 255 "), "bad-texture 4"),
        (Some(b"GIF89a"), "bad-texture 4"),
    ] {
        let loaded = load_beside("rock.ppm", &|_| file.map(<[u8]>::to_vec));
        assert_eq!(
            (findings(&loaded), pixels(&loaded)),
            (vec![code.into()], None)
        );
    }
}

#[test]
fn no_name_is_asked_for_that_leads_out_of_the_folder() {
    for name in [
        "../a.ppm",
        "/a.ppm",
        r"..\a.ppm",
        "C:a.ppm",
        "b/a.ppm",
        "..",
        "",
    ] {
        let asked = RefCell::new(Vec::new());
        let loaded = load_beside(name, &|name| {
            asked.borrow_mut().push(name.to_owned());
            None
        });
        assert_eq!(
            (findings(&loaded), asked.take()),
            (vec!["bad-texture 4".into()], vec![])
        );
    }
}
