//! Names for the recordings of games that follow the first.

use std::path::Path;

/// The first of `game.xpr`, `game-2.xpr` and so on that is free. No name stays no name.
pub(crate) fn next_name(first: &str) -> String {
    let ending = Path::new(first).extension().map_or(0, |it| it.len() + 1);
    let (stem, ending) = first.split_at(first.floor_char_boundary(first.len() - ending));
    let (mut name, mut number) = (first.to_owned(), 1);
    while Path::new(&name).symlink_metadata().is_ok() {
        number += 1;
        name = format!("{stem}-{number}{ending}");
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_game_gets_the_next_free_name() {
        let folder = tempfile::tempdir().unwrap();
        for names in [["a.b.xpr", "a.b-2.xpr", "a.b-3.xpr"], ["ø", "ø-2", "ø-3"]] {
            let paths = names.map(|name| folder.path().join(name).display().to_string());
            for path in &paths {
                assert_eq!(&next_name(&paths[0]), path);
                std::fs::write(path, "").unwrap();
            }
        }
        assert_eq!(next_name(""), "");
    }
}
