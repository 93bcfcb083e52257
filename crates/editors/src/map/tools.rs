//! What the author holds, and what pressing and dragging do with it.

use glam::IVec2;
use xpilot_formats::document::{MapDocument, SymbolGrid};
use xpilot_workshop::edit::History;
use xpilot_workshop::edit::map::{self, Area, Transform};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tool {
    Pencil,
    Line,
    Rectangle,
    Fill,
    Select,
}

enum Drag {
    Pencil { last: IVec2, symbol: char },
    Shape { from: IVec2, symbol: char },
    Select { from: IVec2 },
    Move { from: IVec2, area: Area },
}

pub(super) struct Tools {
    pub(super) tool: Tool,
    pub(super) symbol: char,
    /// Whether rectangles are filled.
    pub(super) solid: bool,
    pub(super) symmetry: Option<Transform>,
    pub(super) selection: Option<Area>,
    /// A piece that has been pasted, and follows the pointer until a click puts it down.
    pub(super) piece: Option<SymbolGrid>,
    /// Whether the piece, or else the selection, was pasted and has not been mirrored since.
    is_copy: bool,
    drag: Option<Drag>,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            tool: Tool::Pencil,
            symbol: 'x',
            solid: false,
            symmetry: None,
            selection: None,
            piece: None,
            is_copy: false,
            drag: None,
        }
    }
}

impl Tools {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn drop_all(&mut self) {
        (self.selection, self.piece, self.drag) = (None, None, None);
        self.is_copy = false;
    }

    pub(super) fn take_piece(&mut self, piece: SymbolGrid) {
        self.drop_all();
        (self.piece, self.is_copy) = (Some(piece), true);
    }

    pub(super) fn choose(&mut self, tool: Tool) {
        self.drop_all();
        self.tool = tool;
    }

    pub(super) fn take_up(&mut self, symbol: char) {
        self.symbol = if map::is_blank(symbol) { '.' } else { symbol };
        self.choose(if self.tool == Tool::Select {
            Tool::Pencil
        } else {
            self.tool
        });
    }

    pub(super) fn hint(&self) -> &'static str {
        match self.tool {
            _ if self.piece.is_some() => {
                "Click to put it down; with Shift, keep a copy in hand. Rotate and Mirror turn it."
            }
            Tool::Select => "Drag to select, and drag the selection to move it. Delete empties it.",
            _ => {
                "Left draws, right erases, Ctrl+click picks up. Type a symbol to choose it. Wheel zooms, middle or Space pans."
            }
        }
    }

    /// Where the piece in hand would go.
    pub(super) fn landing(&self, cell: IVec2) -> Option<Area> {
        let size = self.piece.as_ref()?.size();
        Some(Area::new(cell - size / 2, size))
    }

    pub(super) fn press(
        &mut self,
        history: &mut History<MapDocument>,
        cell: IVec2,
        erases: bool,
        keeps_piece: bool,
    ) {
        history.commit();
        let document = history.edit();
        let (blank, whole) = (document.blank(), Area::of(&document.symbols));
        if let Some((area, piece)) = self.landing(cell).zip(self.piece.take()) {
            if !erases {
                map::paste(&mut document.symbols, &piece, area.min, blank);
                self.piece = keeps_piece.then_some(piece);
                (self.tool, self.selection) = (Tool::Select, area.within(whole));
            }
            return;
        }
        let symbol = if erases || map::is_blank(self.symbol) {
            blank
        } else {
            self.symbol
        };
        self.drag = match (self.tool, self.selection) {
            (Tool::Select, _) if erases => return self.drop_all(),
            (Tool::Select, Some(area)) if area.contains(cell) => {
                Some(Drag::Move { from: cell, area })
            }
            (Tool::Select, _) => {
                self.is_copy = false;
                Some(Drag::Select { from: cell })
            }
            // A letter may be used once, so it is put down alone and the next is taken up.
            _ if symbol.is_ascii_uppercase() => {
                if whole.contains(cell) {
                    document.symbols.set(cell, symbol);
                    self.symbol = (symbol..='Z').nth(1).unwrap_or(symbol);
                }
                None
            }
            (Tool::Fill, _) => {
                let region = map::region(&document.symbols, cell);
                map::draw(&mut document.symbols, region, symbol, self.symmetry);
                None
            }
            (Tool::Pencil, _) => Some(Drag::Pencil { last: cell, symbol }),
            (Tool::Line | Tool::Rectangle, _) => Some(Drag::Shape { from: cell, symbol }),
        };
        self.drag_to(history, cell);
    }

    pub(super) fn drag_to(&mut self, history: &mut History<MapDocument>, cell: IVec2) {
        let whole = Area::of(&history.now().symbols);
        match &mut self.drag {
            None => {}
            Some(Drag::Pencil { last, symbol }) => {
                let stroke = map::line(std::mem::replace(last, cell), cell);
                map::draw(&mut history.edit().symbols, stroke, *symbol, self.symmetry);
            }
            &mut Some(Drag::Shape { from, symbol }) => {
                // A rectangle that is dragged past the edge ends at it, which makes a border easy.
                let [a, b] = [from, cell].map(|corner| corner.clamp(whole.min, whole.max));
                let (grid, area) = (&mut history.revert().symbols, Area::between(a, b));
                match self.tool {
                    Tool::Line => map::draw(grid, map::line(from, cell), symbol, self.symmetry),
                    _ if Area::between(from, cell).within(whole).is_none() => {}
                    _ if self.solid => map::draw(grid, area.cells(), symbol, self.symmetry),
                    _ => map::draw(grid, area.rim(), symbol, self.symmetry),
                }
            }
            &mut Some(Drag::Select { from }) => {
                self.selection = Area::between(from, cell).within(whole)
            }
            &mut Some(Drag::Move { from, area }) => {
                let document = history.revert();
                let piece = map::copy(&document.symbols, area, ' ');
                let corner =
                    (area.min + cell - from).clamp(IVec2::ZERO, whole.size() - area.size());
                self.selection = Some(area);
                if corner != area.min {
                    self.replace_selection(document, &piece, corner);
                }
            }
        }
    }

    pub(super) fn release(&mut self, history: &mut History<MapDocument>) {
        // A plain click selects nothing.
        if let Some(Drag::Select { .. }) = self.drag {
            self.selection.take_if(|area| area.min == area.max);
        }
        if self.drag.take().is_some() {
            history.commit();
        }
    }

    pub(super) fn cancel(&mut self, history: &mut History<MapDocument>) {
        if self.is_dragging() {
            history.revert();
        }
        self.drop_all();
    }

    pub(super) fn erase_selection(&self, document: &mut MapDocument) {
        let blank = document.blank();
        map::draw(
            &mut document.symbols,
            self.selection.into_iter().flat_map(Area::cells),
            blank,
            None,
        );
    }

    fn replace_selection(&mut self, document: &mut MapDocument, piece: &SymbolGrid, corner: IVec2) {
        let (area, blank) = (Area::new(corner, piece.size()), document.blank());
        let left = self
            .selection
            .into_iter()
            .flat_map(Area::cells)
            .filter(|&cell| !area.contains(cell));
        map::draw(&mut document.symbols, left, blank, None);
        map::paste(&mut document.symbols, piece, corner, blank);
        self.selection = Some(area);
    }

    /// Turns the piece in hand, or else the selection, or else the symbol. The mirror image of a
    /// copy is the other half of a map, so its bases change teams. It returns those changes.
    pub(super) fn turn(
        &mut self,
        document: &mut MapDocument,
        turn: Transform,
    ) -> Result<Vec<(char, char)>, &'static str> {
        let whole = Area::of(&document.symbols);
        let changes_teams = turn != Transform::Clockwise && std::mem::take(&mut self.is_copy);
        let mut changes = Vec::new();
        let mut turned = |piece: &SymbolGrid, place| {
            let mut piece = turn.grid(piece);
            if changes_teams {
                changes = map::give_to_other_teams(&mut piece, &document.symbols, place);
            }
            piece
        };
        match (&mut self.piece, self.selection) {
            (Some(piece), _) => *piece = turned(piece, None),
            (None, None) => self.symbol = turn.symbol(self.symbol),
            (None, Some(area)) if area == whole => {
                document.symbols = turn.grid(&document.symbols);
                self.selection = Some(Area::of(&document.symbols));
            }
            (None, Some(area)) => {
                let piece = turned(&map::copy(&document.symbols, area, ' '), Some(area));
                let room = whole.size() - piece.size();
                if room.min_element() < 0 {
                    return Err("Rotated, the selection would not fit the map");
                }
                let corner = area.min + (area.size() - piece.size()) / 2;
                self.replace_selection(document, &piece, corner.clamp(IVec2::ZERO, room));
            }
        }
        Ok(changes)
    }
}
