//! A robot as bytes: a heading with the version, its state in postcard's encoding, and a CRC-32.

use crate::robot::Robot;

const HEADING: &[u8] = b"XPilot robot\n";
const VERSION: u8 = 2;
/// Format 2 has three more fields at the end. This is how they are written in a new robot.
const ADDED_IN_2: [u8; 3] = [0; 3];

/// Why bytes gave no robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    #[error("this is not a saved robot")]
    NotARobot,
    #[error("this robot was saved in format {0}, and this release reads formats 1 to {VERSION}")]
    Version(u8),
    #[error("this saved robot is damaged or cut short")]
    Damaged,
}

impl Robot {
    /// All that it knows and intends. Loaded beside a world of the same moment, it goes on alike.
    pub fn to_bytes(&self) -> Vec<u8> {
        let heading = [HEADING, &[VERSION]].concat();
        let mut bytes = postcard::to_extend(self, heading).expect("a robot is plain data");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let state = match bytes.strip_prefix(HEADING).ok_or(LoadError::NotARobot)? {
            [1, state @ .., _, _, _, _] => &[state, &ADDED_IN_2].concat(),
            [VERSION, state @ .., _, _, _, _] => state,
            [1..=VERSION, ..] | [] => return Err(LoadError::Damaged),
            [version, ..] => return Err(LoadError::Version(*version)),
        };
        let (summed, sum) = bytes.split_at(bytes.len() - 4);
        match postcard::take_from_bytes(state) {
            Ok((robot, [])) if crc32fast::hash(summed).to_le_bytes() == sum => Ok(robot),
            _ => Err(LoadError::Damaged),
        }
    }
}
