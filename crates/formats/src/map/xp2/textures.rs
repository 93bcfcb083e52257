//! The pictures that fill polygons, which are PPM files.

use std::sync::Arc;

use image::codecs::pnm::PnmDecoder;
use image::{DynamicImage, ImageDecoder};

use super::element::Element;
use crate::findings::{Findings, listing, quoted};
use crate::map::check::{MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE, NG_TEXTURE_NAME};
use crate::map::{Image, Texture};
use crate::{Diagnostic, Place};

pub(super) struct Textures<'a> {
    beside: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    /// How many more pixels the map's textures may have.
    room: usize,
    missing: Vec<String>,
    first_missing: Option<Place>,
}

impl<'a> Textures<'a> {
    pub(super) fn new(beside: &'a dyn Fn(&str) -> Option<Vec<u8>>) -> Self {
        Self {
            beside,
            room: MAX_IMAGE_PIXELS,
            missing: Vec::new(),
            first_missing: None,
        }
    }

    /// Takes a `Bmpstyle`.
    pub(super) fn read(&mut self, element: Element, findings: &mut Findings) -> Texture {
        let name = element.value("filename").unwrap_or_default();
        let place = element.place_of("filename");
        let image = match element.source().enclosed(name) {
            Some(bytes) => Some(self.decode(bytes)),
            None if is_plain(name) => (self.beside)(name).map(|bytes| self.decode(&bytes)),
            None => Some(Err(
                "its name must be that of a file in the map's own folder".into(),
            )),
        };
        match &image {
            Some(Ok(_)) => {}
            Some(Err(why)) => {
                let message = format!("the texture {} is not used: {why}", quoted(name));
                findings.push(Diagnostic::warning("bad-texture", message).at(place));
            }
            None => {
                self.missing.push(quoted(name));
                self.first_missing.get_or_insert(place);
            }
        }
        Texture {
            file: name[..name.floor_char_boundary(NG_TEXTURE_NAME)].to_owned(),
            scalable: (element.value("scalable")).is_some_and(|it| it.eq_ignore_ascii_case("yes")),
            image: image.and_then(Result::ok).map(Arc::new),
        }
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Image, String> {
        const UNREADABLE: &str = "it is not a whole PPM file";
        let decoder = PnmDecoder::new(bytes).or(Err(UNREADABLE))?;
        let (width, height) = decoder.dimensions();
        if width.min(height) == 0 || width.max(height) > MAX_IMAGE_SIDE.into() {
            return Err(format!(
                "each side must have from 1 to {MAX_IMAGE_SIDE} pixels"
            ));
        }
        self.room = (self.room.checked_sub((width * height) as usize))
            .ok_or_else(|| format!("all textures may have {MAX_IMAGE_PIXELS} pixels together"))?;
        let picture = DynamicImage::from_decoder(decoder).or(Err(UNREADABLE))?;
        Ok(Image {
            width: width as u16,
            height: height as u16,
            rgb: picture.into_rgb8().into_raw(),
        })
    }

    pub(super) fn note_of_missing(self) -> Option<Diagnostic> {
        let names = listing(&self.missing);
        let message = format!("plain colours stand in for the textures {names}");
        let note = Diagnostic::note("missing-texture", message)
            .with_help("put those files beside the map, or play its `.xpd` if it has one");
        Some(note.at(self.first_missing?))
    }
}

/// Whether a name can only be that of a file in the same folder, on any system.
fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':', '\0'])
}
