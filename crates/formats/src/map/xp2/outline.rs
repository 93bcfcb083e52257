//! A polygon that is read edge by edge.

use glam::IVec2;

use crate::map::{Polygon, Role, Vertex, check, split_edge};

pub(super) struct Outline {
    pub(super) polygon: Polygon,
    start: IVec2,
    /// Where the edges so far lead.
    end: IVec2,
    /// The style of the next edge, unless it names another.
    edge: u8,
    /// An edge was left out, which is reported already.
    is_broken: bool,
}

impl Outline {
    pub(super) fn new(start: IVec2, style: u8, edge: u8, role: Role) -> Self {
        Self {
            polygon: Polygon {
                vertices: Vec::new(),
                style,
                destroyed_style: None,
                role,
            },
            start,
            end: start,
            edge,
            is_broken: false,
        }
    }

    /// Gives the number of edges that the offset has become. `size` is the map's.
    pub(super) fn add(
        &mut self,
        offset: IVec2,
        style: Option<u8>,
        size: IVec2,
    ) -> Result<usize, &'static str> {
        if offset == IVec2::ZERO && style.is_some_and(|it| it != self.edge) {
            return Err("an edge of no length cannot change the style");
        } else if !check::is_near_map(self.end + offset, size) {
            self.is_broken = true;
            return Err("this edge leads further beyond the map than twice its size");
        }
        self.edge = style.unwrap_or(self.edge);
        let parts = split_edge(offset);
        let edges = parts.len();
        for part in parts {
            self.polygon.vertices.push(Vertex {
                position: self.end,
                edge: self.edge,
            });
            self.end += part;
        }
        Ok(edges)
    }

    /// The error is a diagnostic's code and message.
    pub(super) fn close(self, size: IVec2) -> Result<Polygon, (&'static str, String)> {
        let [x, y] = (self.end - self.start).to_array();
        if self.is_broken {
            Err(("bad-polygon", "this polygon has a bad edge".into()))
        } else if (x, y) != (0, 0) {
            let message =
                format!("the polygon is not closed: its offsets add up to {x},{y}, not 0,0");
            Err(("open-polygon", message))
        } else {
            check::outline(&self.polygon, size).map_err(|fault| ("bad-polygon", fault.into()))?;
            Ok(self.polygon)
        }
    }
}
