//! `xp-replay --clip`, which writes a part of a recording as an animated PNG.

use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, value_parser};
use glam::UVec2;
use xpilot_formats::{Diagnostic, printable};
use xpilot_pilot::{GameView, Player, Status, View, Viewport};
use xpilot_replay::{RecordingKind, Replay, Timestamp};
use xpilot_scene::{Layout, Scene, Situation, Turn};

use crate::pictures::Destination;

/// Pictures in a second.
const RATE: u16 = 20;

#[derive(Args)]
pub(super) struct Clip {
    /// Open no window: write a part of the recording to this file, as an animated PNG.
    #[arg(long = "clip", value_name = "FILE.png", conflicts_with = "verify")]
    #[arg(id = "clip", value_parser = PathBufValueParser::new().try_map(Destination::parse_png))]
    pub(super) destination: Option<Destination>,
    /// Where the clip begins, as 83.5 or 1:23.5.
    #[arg(long, value_name = "TIME", default_value = "0", requires = "clip", value_parser = time)]
    from: Duration,
    /// How long the clip is, up to 60.
    #[arg(long, default_value = "5", requires = "clip", value_parser = value_parser!(u16).range(1..=60))]
    seconds: u16,
    /// Whom the clip follows. By default it is the first person in the game, or else a robot.
    #[arg(long, value_name = "NAME", requires = "clip")]
    pilot: Option<String>,
    /// The clip's size in pixels, from 160 to 1920 a side.
    #[arg(long, value_name = "WxH", default_value = "800x480", requires = "clip", value_parser = size)]
    size: UVec2,
}

fn time(text: &str) -> Result<Duration, &'static str> {
    let add =
        |sum: f64, part: &str| Some(60.0 * sum + part.parse::<f64>().ok().filter(|it| *it >= 0.0)?);
    let seconds = text.split(':').try_fold(0.0, add);
    let time = seconds.and_then(|it| Duration::try_from_secs_f64(it).ok());
    time.ok_or("a time looks like 83.5 or 1:23.5")
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    let side = |it: &str| it.parse().ok().filter(|it| (160..=1920).contains(it));
    let sides = text.split_once(['x', 'X']);
    let size = sides.and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or("a size looks like 800x480, with each side from 160 to 1920")
}

impl Clip {
    /// It is cut short where the recording ends, or its pilot leaves.
    pub(super) fn film(&self, replay: &mut Replay) -> Result<Vec<u8>, Diagnostic> {
        while !replay.approach(self.from) {}
        if self.from >= replay.recording().duration() {
            let end = Timestamp(replay.recording().duration());
            let message = format!("the recording ends at {end}, before the clip would begin");
            return Err(Diagnostic::error("no-clip", message));
        }
        // A recording may begin before anyone has joined.
        let mut start = self.from;
        while replay.witnesses().is_empty() && replay.step() == Ok(true) {
            start = replay.time();
        }
        let nick = self.choose(&replay.witnesses())?;
        let mut camera = Camera::new(replay, self.size);
        // An animated PNG begins with the number of its pictures, so they are drawn afterwards.
        let moments = (0..u32::from(self.seconds * RATE))
            .map(|n| start + Duration::from_secs(n.into()) / u32::from(RATE));
        let shots = Vec::from_iter(moments.map_while(|it| camera.shot(replay, &nick, it)));

        let mut file = Vec::new();
        let mut encode = || {
            let mut encoder = png::Encoder::new(&mut file, self.size.x, self.size.y);
            encoder.set_color(png::ColorType::Rgb);
            // Filters suit photographs. They make a drawing on black larger.
            encoder.set_filter(png::Filter::NoFilter);
            encoder.set_animated(shots.len() as u32, 0)?;
            encoder.set_frame_delay(1, RATE)?;
            let mut writer = encoder.write_header()?;
            for shot in &shots {
                writer.write_image_data(&camera.develop(shot))?;
            }
            writer.finish()
        };
        encode().map_err(|cause| Diagnostic::error("no-clip", format!("no clip: {cause}")))?;
        Ok(file)
    }

    fn choose(&self, players: &[Player]) -> Result<String, Diagnostic> {
        let is_wanted = |player: &&Player| {
            (self.pilot.as_ref()).is_none_or(|it| it.to_lowercase() == player.nick.to_lowercase())
        };
        let is_machine = |it: &&Player| matches!(it.standing.status, Status::Robot | Status::Tank);
        let chosen = players.iter().filter(is_wanted).min_by_key(is_machine);
        chosen.map(|it| it.nick.clone()).ok_or_else(|| {
            let nicks = Vec::from_iter(players.iter().map(|it| printable(&it.nick)));
            let (who, when) = (self.pilot.as_deref().map(printable), Timestamp(self.from));
            let who = who.map_or("nobody".to_owned(), |it| format!("nobody called {it}"));
            let error = Diagnostic::error("no-clip", format!("{who} can be followed at {when}"));
            error.with_help(match nicks.is_empty() {
                true => "choose another moment with --from".to_owned(),
                false => format!("there are {}", nicks.join(", ")),
            })
        })
    }
}

/// What one picture is drawn from.
struct Shot {
    game: GameView,
    turns: Vec<Turn>,
    /// How far the view is carried on.
    ticks: f32,
}

struct Camera {
    size: UVec2,
    layout: Layout,
    scene: Scene,
    /// The last two views that differ.
    views: [View; 2],
}

impl Camera {
    fn new(replay: &Replay, size: UVec2) -> Self {
        let mut layout = Layout::new(size.as_vec2());
        if replay.recording().header().kind == RecordingKind::Views {
            // Asking for more than any pilot saw makes what this one saw just fill the view.
            layout = layout.with_scale_factor(f32::MAX);
        }
        Self {
            size,
            layout,
            scene: Scene::new(replay.map().clone()),
            views: Default::default(),
        }
    }

    fn shot(&mut self, replay: &mut Replay, nick: &str, time: Duration) -> Option<Shot> {
        while !replay.approach(time) {}
        let pilot = replay.witnesses().into_iter().find(|it| it.nick == nick)?;
        let viewport = Viewport {
            size: self.layout.view_size(),
            ..Viewport::default()
        };
        let game = replay.game_view(pilot.id, viewport)?;
        if game.view.steps() != self.views[1].steps() {
            self.views = [std::mem::take(&mut self.views[1]), game.view.clone()];
        }
        let left = (replay.time().checked_sub(time)?).div_duration_f32(replay.period());
        Some(Shot {
            turns: Turn::between(&self.views[0], &game.view),
            ticks: (1.0 - left).max(0.0) * game.view.step.pace().share(),
            game,
        })
    }

    /// Gives red, green and blue by rows from the top.
    fn develop(&mut self, shot: &Shot) -> Vec<u8> {
        if !Arc::ptr_eq(self.scene.map(), &shot.game.map) {
            self.scene = Scene::new(shot.game.map.clone());
        }
        let mut situation = Situation::of(&shot.game);
        // Messages would cover much of a small picture, and be gone before they were read.
        (situation.turns, situation.show_messages) = (&shot.turns, false);
        self.scene.draw(&situation, &self.layout);
        let picture = self.scene.picture(self.size.as_vec2(), shot.ticks);
        let (_, rgba) = picture
            .to_rgba()
            .expect("a clip's size is within a picture's limits");
        rgba.chunks(4).flat_map(|it| &it[..3]).copied().collect()
    }
}
