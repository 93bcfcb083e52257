//! The page's files, which are part of the program.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::sync::{Arc, LazyLock};

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use glam::vec2;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use xpilot_cockpit::sound::Sound;
use xpilot_formats::Ship;
use xpilot_scene::Picture;

use crate::gateway::Shared;
use crate::{Profile, ships};

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_bytes!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &[u8])] = files![
    "index.html",
    "style.css",
    "lobby.css",
    "flight.css",
    "menu.css",
    "icon.svg",
    "hack.woff2",
    "main.js",
    "areas.js",
    "buttons.js",
    "chat.js",
    "dom.js",
    "flight.js",
    "gamepad.js",
    "held.js",
    "gallery.js",
    "keyboard.js",
    "connection.js",
    "lobby.js",
    "menu.js",
    "mouse.js",
    "paint.js",
    "password.js",
    "playback.js",
    "ranking.js",
    "rebinding.js",
    "records.js",
    "settings.js",
    "sound.js",
    "steering.js",
    "stream.js",
    "touch.js",
    "watching.js",
];

/// Tells this program's page from that of any other version. `index.html` has it, so a tab that was
/// left open can see that the program has changed.
pub(crate) static EDITION: LazyLock<String> =
    LazyLock::new(|| digest(&(env!("CARGO_PKG_VERSION"), FILES)));

const TITLE: &str = "title.svg";
const GALLERY: &str = "gallery.json";

/// Each is made and packed when it is first asked for. They go by their name, and by whether they
/// are for the own profile alone.
#[derive(Default)]
pub(crate) struct Assets(Mutex<HashMap<(String, bool), Asset>>);

impl Assets {
    pub(crate) async fn find(
        &self,
        path: &str,
        shared: &Arc<Shared>,
        profile: Arc<Profile>,
    ) -> Option<Asset> {
        let name = match path.strip_prefix('/')? {
            "" => "index.html",
            name => name,
        };
        let is_file = FILES.iter().any(|file| file.0 == name);
        if !is_file && ![TITLE, GALLERY].contains(&name) && sound(name).is_none() {
            return None;
        }
        let mut made = self.0.lock().await;
        let is_own = name == GALLERY && shared.profiles.is_own(&profile);
        let key = (name.to_owned(), is_own);
        if !made.contains_key(&key) {
            let (name, shared) = (name.to_owned(), Arc::clone(shared));
            let asset = spawn_blocking(move || {
                let content = make(&name, &shared.config.gallery, &profile)?;
                Some(Asset::new(&name, content))
            });
            made.insert(key.clone(), asset.await.ok()??);
        }
        made.get(&key).cloned()
    }
}

fn digest(content: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

fn sound(name: &str) -> Option<Sound> {
    let mut sounds = Sound::ALL.iter().copied();
    sounds.find(|&sound| name == format!("sounds/{}.pcm", sound as usize))
}

fn make(name: &str, gallery: &[Ship], profile: &Profile) -> Option<Bytes> {
    if let Some(&(_, content)) = FILES.iter().find(|file| file.0 == name) {
        return Some(match name {
            "index.html" => (str::from_utf8(content).ok()?.replace("EDITION", &EDITION)).into(),
            _ => content.into(),
        });
    }
    match name {
        TITLE => Some(Picture::title(vec2(1120.0, 246.0)).to_svg().into()),
        GALLERY => Some(
            serde_json::to_vec(&ships::Gallery::of(gallery, profile))
                .ok()?
                .into(),
        ),
        _ => {
            let samples = sound(name)?.samples().into_iter();
            Some(Bytes::from_iter(samples.flat_map(|it| {
                ((it * f32::from(i16::MAX)) as i16).to_le_bytes()
            })))
        }
    }
}

#[derive(Clone)]
pub(crate) struct Asset {
    kind: &'static str,
    tag: String,
    plain: Bytes,
    /// Where that is smaller.
    packed: Option<Bytes>,
}

impl Asset {
    pub(crate) fn new(name: &str, plain: Bytes) -> Self {
        let kind = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("json") => "application/json",
            Some("svg") => "image/svg+xml",
            Some("png") => "image/png",
            Some("woff2") => "font/woff2",
            _ => "application/octet-stream",
        };
        let mut packer = GzEncoder::new(Vec::new(), Compression::best());
        let packed = packer.write_all(&plain).and_then(|()| packer.finish());
        let packed = packed.ok().filter(|packed| packed.len() < plain.len());
        Self {
            kind,
            tag: format!("W/\"{}\"", digest(&plain)),
            plain,
            packed: packed.map(Bytes::from),
        }
    }

    pub(crate) fn answer(self, asked: &HeaderMap) -> Response {
        let mentions = |name, word: &str| {
            let value = asked.get(name).and_then(|value| value.to_str().ok());
            value.is_some_and(|value| value.contains(word))
        };
        let headers = [
            (header::CONTENT_TYPE, self.kind),
            (header::ETAG, &self.tag),
            (header::VARY, "Accept-Encoding"),
        ];
        match self.packed {
            _ if mentions(header::IF_NONE_MATCH, &self.tag) => {
                (StatusCode::NOT_MODIFIED, headers).into_response()
            }
            Some(packed) if mentions(header::ACCEPT_ENCODING, "gzip") => {
                (headers, [(header::CONTENT_ENCODING, "gzip")], packed).into_response()
            }
            _ => (headers, self.plain).into_response(),
        }
    }
}
