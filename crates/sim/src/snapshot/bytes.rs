//! The stored form of a snapshot.
//!
//! | Bytes | What they hold |
//! |---|---|
//! | 8 | [`MAGIC`] |
//! | 2 | The format's version, least byte first |
//! | Any number | In postcard: the [`Header`], and then the state |
//! | 4 | The CRC-32 of all that comes before, least byte first |

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use thiserror::Error;
use xpilot_formats::Map;
use xpilot_formats::map::{Team, Terrain};
use xpilot_formats::options::{self, Effect, Host, Rules, Seconds, Spec, Value};

use super::check::check;
use crate::ruleset::Ruleset;
use crate::stage::Stage;
use crate::state::WorldState;

const MAGIC: &[u8; 8] = b"XPsnap\r\n";
/// Rises whenever a field of the state comes, goes or moves. Earlier ones must still be read.
const FORMAT: u16 = 1;

/// A game at one moment. [`World::snapshot`](crate::World::snapshot) takes one. It shares the map
/// and the rules with its world, and holds only what a step changes.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(crate) stage: Arc<Stage>,
    pub(crate) rules: Arc<Ruleset>,
    pub(crate) state: WorldState,
}

/// Why bytes could not be read as a snapshot.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum SnapshotError {
    #[error("this is not a snapshot of an XPilot game")]
    NotASnapshot,
    #[error("the snapshot needs a later release")]
    TooNew,
    #[error("the snapshot is of a game on another map")]
    OtherMap,
    /// It names the part.
    #[error("the snapshot is damaged: something is wrong with its {0}")]
    Damaged(&'static str),
}

#[derive(Serialize, Deserialize)]
struct Header {
    map: u32,
    rules_version: u32,
    /// By name, and as text, so that their ranges are checked as they are read.
    rules: Vec<(String, String)>,
}

impl Snapshot {
    /// With the rules in force, but without the map. [`World::read_snapshot`](crate::World::read_snapshot)
    /// reads them, in this release or a later one.
    pub fn to_bytes(&self) -> Vec<u8> {
        let host = Host::default();
        let named = |spec: &Spec| {
            let value = spec.get(&self.rules, &host);
            let (Value::Real(x) | Value::Seconds(Seconds(x))) = value else {
                return value.to_string();
            };
            // The reader rounds twice, which only the digits of an `f64` survive for certain.
            format!("{:?}", f64::from(x))
        };
        let rules = options::all().iter().filter(|spec| is_stored(spec));
        let header = Header {
            map: fingerprint(self.stage.map()),
            rules_version: self.rules.version,
            rules: rules.map(|it| (it.name().into(), named(it))).collect(),
        };
        let start = [&MAGIC[..], &FORMAT.to_le_bytes()].concat();
        let bytes = postcard::to_extend(&(header, &self.state), start);
        let mut bytes = bytes.expect("a list takes any number of bytes");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

/// Those that the bytes do not name are taken from `rules`.
pub(crate) fn read(
    bytes: &[u8],
    stage: &Arc<Stage>,
    rules: &Rules,
    newest_rules: u32,
) -> Result<Snapshot, SnapshotError> {
    use SnapshotError::{Damaged, NotASnapshot, OtherMap, TooNew};
    let rest = bytes.strip_prefix(MAGIC).ok_or(NotASnapshot)?;
    let (format, rest) = rest.split_first_chunk().ok_or(Damaged("length"))?;
    let (body, sum) = rest.split_last_chunk().ok_or(Damaged("length"))?;
    if crc32fast::hash(&bytes[..bytes.len() - sum.len()]).to_le_bytes() != *sum {
        return Err(Damaged("checksum"));
    }
    match u16::from_le_bytes(*format) {
        FORMAT => {}
        0 => return Err(Damaged("version")),
        _ => return Err(TooNew),
    }
    let (header, body) = postcard::take_from_bytes::<Header>(body).or(Err(Damaged("header")))?;
    if header.map != fingerprint(stage.map()) {
        return Err(OtherMap);
    } else if header.rules_version > newest_rules {
        return Err(TooNew);
    }
    let mut rules = rules.clone();
    for (name, value) in &header.rules {
        let spec = options::find(name).filter(|spec| is_stored(spec));
        rules.apply(&spec.ok_or(TooNew)?.parse(value).or(Err(Damaged("rules")))?);
    }
    let Ok((mut state, [])) = postcard::take_from_bytes::<WorldState>(body) else {
        return Err(Damaged("state"));
    };
    state.entities.pilots.reseat_from(0);
    let stage = stage.under(&rules);
    let rules = Arc::new(Ruleset::new(header.rules_version, rules, stage.map()));
    check(&stage, &rules, &state).map_err(Damaged)?;
    Ok(Snapshot {
        stage,
        rules,
        state,
    })
}

/// The others are built into the map.
fn is_stored(spec: &Spec) -> bool {
    spec.is_rule() && spec.effect() != Some(Effect::Loading)
}

/// Of all that a game depends on. The map's name and its gravity, which is a rule, are left out.
fn fingerprint(map: &Map) -> u32 {
    let mut bytes = vec![map.extent().wraps().into(), map.mode() as u8];
    let grid = match map.terrain() {
        Terrain::Blocks(grid) => grid,
        Terrain::Polygons(it) => {
            // Styles are left out, since another machine may have other textures.
            let bytes = postcard::to_extend(&(it.size, &it.polygons, &it.things), bytes);
            return crc32fast::hash(&bytes.expect("a list takes any number of bytes"));
        }
    };
    bytes.extend(grid.size().to_array().map(i32::to_le_bytes).as_flattened());
    bytes.extend(grid.cells().map(|(_, block)| block.symbol() as u8));
    let number = |team: Option<Team>| team.map_or(u8::MAX, Team::number);
    let posts = [map.bases(), map.cannons()].into_iter().flatten();
    bytes.extend(posts.flat_map(|post| [post.facing().steps(), number(post.team)]));
    let sites = [map.fuel_stations(), map.treasures(), map.targets()];
    bytes.extend(sites.into_iter().flatten().map(|site| number(site.team)));
    crc32fast::hash(&bytes)
}
