//! What one frame of the map editor costs, from its input to its triangles, by the size of the map.

use std::fs;

use divan::Bencher;
use egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use glam::IVec2;
use xpilot_editors::{Editor, MapEditor};
use xpilot_formats::document::SymbolGrid;

const SIDES: [i32; 2] = [150, 900];
const MIDDLE: Pos2 = pos2(640.0, 400.0);

fn main() {
    divan::main();
}

struct Window {
    context: Context,
    editor: MapEditor,
}

impl Window {
    /// The same pattern of islands and bases repeats all over, so that any view has as much to draw.
    fn new(side: i32) -> Self {
        let island = [
            ".qxxw.....",
            ".xx#x...r.",
            ".axxs...x.",
            "......_...",
            "......x...",
        ];
        let symbol = |cell: IVec2| match island.get(9 - cell.y as usize % 10) {
            Some(row) => row.as_bytes()[cell.x as usize % 10].into(),
            None => '.',
        };
        let grid = SymbolGrid::from_fn(IVec2::splat(side), symbol);
        let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
        fs::write(&file, format!("mapData: \\multiline: End\n{grid}End\n")).expect("it has room");
        let mut window = Self {
            context: Context::default(),
            editor: MapEditor::new(Vec::new()),
        };
        window.editor.open(file.path()).expect("it is a map");
        for _ in 0..3 {
            window.frame(vec![Event::PointerMoved(MIDDLE)]);
        }
        window
    }

    /// To so many points a block, by way of the closest view, which is 140.
    fn zoomed(mut self, scale: f32) -> Self {
        self.frame(vec![Event::Zoom(1e6), Event::Zoom(scale / 140.0)]);
        self
    }

    fn frame(&mut self, events: Vec<Event>) -> usize {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 768.0)));
        let input = RawInput {
            screen_rect,
            events,
            ..RawInput::default()
        };
        let mut output = self.context.run_ui(input, |ui| _ = self.editor.show(ui));
        output.textures_delta.clear();
        self.context
            .tessellate(output.shapes, output.pixels_per_point)
            .len()
    }

    /// The pointer goes round in a circle with this button held.
    fn drag(mut self, bencher: Bencher, button: PointerButton) {
        self.frame(vec![Event::PointerButton {
            pos: MIDDLE,
            button,
            pressed: true,
            modifiers: Modifiers::NONE,
        }]);
        let mut angle = 0.0;
        bencher.bench_local(|| {
            angle += 0.06;
            self.frame(vec![Event::PointerMoved(
                MIDDLE + egui::Vec2::angled(angle) * 200.0,
            )])
        });
    }
}

#[divan::bench(args = SIDES)]
fn pan_at_game_size(bencher: Bencher, side: i32) {
    Window::new(side)
        .zoomed(35.0)
        .drag(bencher, PointerButton::Middle);
}

#[divan::bench(args = SIDES)]
fn draw_at_game_size(bencher: Bencher, side: i32) {
    Window::new(side)
        .zoomed(35.0)
        .drag(bencher, PointerButton::Primary);
}

/// The most blocks that are ever drawn one by one.
#[divan::bench(args = SIDES)]
fn pan_in_the_widest_detailed_view(bencher: Bencher, side: i32) {
    Window::new(side)
        .zoomed(7.1)
        .drag(bencher, PointerButton::Middle);
}

#[divan::bench(args = SIDES)]
fn draw_on_the_whole_map(bencher: Bencher, side: i32) {
    Window::new(side).drag(bencher, PointerButton::Primary);
}
