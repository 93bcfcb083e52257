//! Ship shapes: an outline and the guns, lights, racks and engine attached to it.

use glam::IVec2;

/// A ship with nothing left to resolve: every default is filled in.
///
/// Points are whole pixels from the ship's centre, with the nose towards +x and the left side
/// towards +y.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ship {
    name: Option<String>,
    author: Option<String>,
    outline: Vec<IVec2>,
    engine: IVec2,
    main_gun: IVec2,
    left_guns: Vec<IVec2>,
    right_guns: Vec<IVec2>,
    left_rear_guns: Vec<IVec2>,
    right_rear_guns: Vec<IVec2>,
    left_lights: Vec<IVec2>,
    right_lights: Vec<IVec2>,
    missile_racks: Vec<IVec2>,
}

impl Ship {
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn author(&self) -> Option<&str> {
        self.author.as_deref()
    }

    /// A closed line of 3 to 24 points, which may cross or retrace itself.
    pub fn outline(&self) -> &[IVec2] {
        &self.outline
    }

    pub fn engine(&self) -> IVec2 {
        self.engine
    }

    pub fn main_gun(&self) -> IVec2 {
        self.main_gun
    }

    pub fn left_guns(&self) -> &[IVec2] {
        &self.left_guns
    }

    pub fn right_guns(&self) -> &[IVec2] {
        &self.right_guns
    }

    pub fn left_rear_guns(&self) -> &[IVec2] {
        &self.left_rear_guns
    }

    pub fn right_rear_guns(&self) -> &[IVec2] {
        &self.right_rear_guns
    }

    /// The red marking lights; at least one.
    pub fn left_lights(&self) -> &[IVec2] {
        &self.left_lights
    }

    /// The blue marking lights; at least one.
    pub fn right_lights(&self) -> &[IVec2] {
        &self.right_lights
    }

    /// At least one.
    pub fn missile_racks(&self) -> &[IVec2] {
        &self.missile_racks
    }
}

/// The triangle that flies in place of a missing or refused shape.
impl Default for Ship {
    fn default() -> Self {
        let [nose, left, right] = [(15, 0), (-9, 8), (-9, -8)].map(IVec2::from);
        Self {
            name: None,
            author: None,
            outline: vec![nose, left, right],
            engine: IVec2::new(-9, 0),
            main_gun: nose,
            left_guns: Vec::new(),
            right_guns: Vec::new(),
            left_rear_guns: Vec::new(),
            right_rear_guns: Vec::new(),
            left_lights: vec![left],
            right_lights: vec![right],
            missile_racks: vec![nose],
        }
    }
}
