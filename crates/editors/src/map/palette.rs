//! Every symbol, drawn as the game draws it.

use std::collections::HashMap;

use egui::{
    Align2, Color32, Rect, RichText, Role, ScrollArea, Sense, StrokeKind, Ui, WidgetInfo, vec2,
};
use glam::{IVec2, Vec2};
use xpilot_formats::map::{
    BASE_TURNER, BLOCK, Block, Corner, Facing, Gravity, Wormhole, centre_of,
};
use xpilot_paint::{self as paint, colour};
use xpilot_scene::{Camera, Colour, Picture, Symbols};

use crate::theme;

const ICON: f32 = 28.0;
const GAP: f32 = 3.0;
pub(super) const WIDTH: f32 = 8.0 * (ICON + GAP);

const GROUPS: [(&str, &str); 7] = [
    ("Walls and fuel", ".xsawq#"),
    ("Bases", "_$0123456789"),
    ("Cannons, treasures and targets", "rcdf*^!"),
    ("Gravity and currents", "-+><imjk"),
    ("Wormholes, concentrators, friction", "@()%&z"),
    ("Decoration", "bhgyt"),
    ("Checkpoints", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
];

pub(super) fn name(symbol: char) -> String {
    let corner = |corner| match corner {
        Corner::UpperLeft => "upper left",
        Corner::UpperRight => "upper right",
        Corner::LowerLeft => "lower left",
        Corner::LowerRight => "lower right",
    };
    let way = |facing| match facing {
        Facing::Up => "up",
        Facing::Down => "down",
        Facing::Left => "left",
        Facing::Right => "right",
    };
    let Some(block) = Block::from_symbol(symbol) else {
        return "No symbol, so empty".into();
    };
    match block {
        Block::Empty if symbol == BASE_TURNER => "Turns the bases beside it".into(),
        Block::Empty => "Empty".into(),
        Block::Wall => "Wall".into(),
        Block::HalfWall(it) => format!("Half wall, {}", corner(it)),
        Block::Fuel { .. } => "Fuel station".into(),
        Block::Cannon { facing, .. } => format!("Cannon, pointing {}", way(facing)),
        Block::Base { team: None, .. } => "Base".into(),
        Block::Base {
            team: Some(team), ..
        } => format!("Base of team {team}"),
        Block::Treasure { has_ball: true, .. } => "Treasure".into(),
        Block::Treasure { .. } => "Treasure without a ball".into(),
        Block::Target { .. } => "Target".into(),
        Block::Gravity(Gravity::Attract) => "Gravity that attracts".into(),
        Block::Gravity(Gravity::Repel) => "Gravity that repels".into(),
        Block::Gravity(Gravity::Clockwise) => "Whirl, clockwise".into(),
        Block::Gravity(Gravity::Anticlockwise) => "Whirl, anticlockwise".into(),
        Block::Gravity(Gravity::Current(facing)) => format!("Current, {}", way(facing)),
        Block::Wormhole(Wormhole::BothWays) => "Wormhole, both ways".into(),
        Block::Wormhole(Wormhole::Entrance | Wormhole::Fixed) => "Wormhole entrance".into(),
        Block::Wormhole(Wormhole::Exit) => "Wormhole exit".into(),
        Block::Checkpoint(_) => format!("Checkpoint {symbol}"),
        Block::ItemConcentrator => "Item concentrator".into(),
        Block::AsteroidConcentrator => "Asteroid concentrator".into(),
        Block::Decor => "Decoration".into(),
        Block::HalfDecor(it) => format!("Half decoration, {}", corner(it)),
        Block::Friction => "Friction area".into(),
    }
}

#[derive(Default)]
pub(super) struct Palette {
    icons: HashMap<char, Picture>,
    hovered: Option<char>,
}

impl Palette {
    /// Gives the symbol that was clicked.
    pub(super) fn show(&mut self, ui: &mut Ui, chosen: char) -> Option<char> {
        let named = self.hovered.take().unwrap_or(chosen);
        ui.label(RichText::new(format!("{named}  {}", name(named))).color(Color32::WHITE));
        let mut clicked = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            for (title, symbols) in GROUPS {
                theme::caption(ui, title);
                ui.horizontal_wrapped(|ui| {
                    for symbol in symbols.chars() {
                        clicked = self
                            .button(ui, symbol, symbol == chosen)
                            .then_some(symbol)
                            .or(clicked);
                    }
                });
            }
        });
        clicked
    }

    /// A checkpoint is its letter alone; any other has its picture above its symbol.
    fn button(&mut self, ui: &mut Ui, symbol: char, is_chosen: bool) -> bool {
        let has_icon = !symbol.is_ascii_uppercase();
        let size = if has_icon {
            vec2(ICON, ICON + 14.0)
        } else {
            vec2(16.0, 18.0)
        };
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name(symbol)));
        let visuals = ui.style().interact_selectable(&response, is_chosen);
        ui.painter().rect_filled(rect, 2, visuals.weak_bg_fill);
        if has_icon {
            let icon = Rect::from_min_size(rect.min, egui::Vec2::splat(ICON));
            ui.painter().rect_filled(icon, 0, Color32::BLACK);
            paint::picture(
                &ui.painter_at(icon),
                icon,
                self.icons.entry(symbol).or_insert_with(|| icon_of(symbol)),
            );
        }
        let foot = rect.center_bottom() - vec2(0.0, if has_icon { 7.0 } else { 9.0 });
        ui.painter().text(
            foot,
            Align2::CENTER_CENTER,
            symbol,
            egui::FontId::monospace(11.0),
            colour(Colour::SILVER),
        );
        if is_chosen {
            ui.painter().rect_stroke(
                rect,
                2,
                theme::stroke(1.5, Colour::WHITE),
                StrokeKind::Inside,
            );
        }
        if response.hovered() {
            self.hovered = Some(symbol);
        }
        response.clicked()
    }
}

/// It stands amid empty blocks, so that the edge of its little map is out of sight.
fn icon_of(symbol: char) -> Picture {
    let mut picture = Picture::new(Vec2::splat(ICON));
    let at = |cell| if cell == IVec2::ONE { symbol } else { ' ' };
    let camera = Camera {
        centre: centre_of(IVec2::ONE),
        zoom: (ICON - 5.0) / BLOCK as f32,
    };
    picture.symbols(
        &Symbols {
            size: IVec2::splat(3),
            at: &at,
            resolved: None,
        },
        camera,
    );
    picture
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_symbol_is_offered_under_a_name_of_its_own() {
        let offered: BTreeSet<_> = GROUPS
            .iter()
            .flat_map(|(_, symbols)| symbols.chars())
            .collect();
        assert_eq!(
            offered,
            ('!'..='~')
                .filter(|&c| Block::from_symbol(c).is_some())
                .collect()
        );
        assert_eq!(
            offered
                .iter()
                .map(|&c| name(c))
                .collect::<BTreeSet<_>>()
                .len(),
            offered.len()
        );
    }
}
