//! The map, which every pilot knows.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use pyo3::prelude::*;
use xpilot_formats::map::{Post, Site, Team};
use xpilot_motion::clicks;

use crate::arguments::wrong;
use crate::record::{Pair, name_of, pair, records};

records! {
    Place { position: Pair, team: Option<u8>, heading: Option<u8> }
}

#[pyclass(module = "xpilot", frozen)]
pub(crate) struct Map(pub(crate) Arc<xpilot_formats::Map>);

#[pymethods]
impl Map {
    fn __repr__(&self) -> String {
        format!("<Map {:?}>", self.0.name())
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn size(&self) -> (i32, i32) {
        self.0.extent().size().into()
    }

    #[getter]
    fn wraps(&self) -> bool {
        self.0.extent().wraps()
    }

    #[getter]
    fn mode(&self) -> String {
        name_of(self.0.mode())
    }

    #[getter]
    fn bases(&self) -> Vec<Place> {
        posts(self.0.bases())
    }

    #[getter]
    fn cannons(&self) -> Vec<Place> {
        posts(self.0.cannons())
    }

    #[getter]
    fn fuel_stations(&self) -> Vec<Place> {
        sites(self.0.fuel_stations())
    }

    #[getter]
    fn treasures(&self) -> Vec<Place> {
        sites(self.0.treasures())
    }

    #[getter]
    fn targets(&self) -> Vec<Place> {
        sites(self.0.targets())
    }

    #[getter]
    fn checkpoints(&self) -> Vec<Place> {
        sites(self.0.checkpoints())
    }

    #[getter]
    fn wormholes(&self) -> Vec<Place> {
        let holes = self.0.wormholes().iter();
        holes.map(|it| place(it.position, None, None)).collect()
    }

    fn offset(&self, start: Pair, end: Pair) -> PyResult<Pair> {
        Ok(pair(self.0.extent().offset(point(start)?, point(end)?)))
    }

    fn gravity_at(&self, position: Pair) -> PyResult<Pair> {
        let spot = clicks::confine(self.0.extent(), clicks::from_pixels(point(position)?));
        Ok(pair(self.0.gravity_at(clicks::cell(spot))))
    }
}

/// Refuses what lies so far off any map that its clicks could overflow.
fn point(position: Pair) -> PyResult<Vec2> {
    const FARTHEST: f32 = 1e6;
    let is_near = |point: &Vec2| point.abs().cmple(Vec2::splat(FARTHEST)).all();
    let far = || {
        wrong(format!(
            "{position:?} is no position within {FARTHEST} pixels"
        ))
    };
    Some(position.into()).filter(is_near).ok_or_else(far)
}

fn place(position: IVec2, team: Option<Team>, heading: Option<u8>) -> Place {
    Place {
        position: pair(clicks::to_pixels(position)),
        team: team.map(Team::number),
        heading,
    }
}

fn posts(posts: &[Post]) -> Vec<Place> {
    let place = |it: &Post| place(it.position, it.team, Some(it.direction));
    posts.iter().map(place).collect()
}

fn sites(sites: &[Site]) -> Vec<Place> {
    let place = |it: &Site| place(it.position, it.team, None);
    sites.iter().map(place).collect()
}
