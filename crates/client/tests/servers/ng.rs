//! Scripts in which the server behaves as XPilot NG does.

use xpilot_formats::map::Team;
use xpilot_pilot::view::{Ball, Restyled};
use xpilot_pilot::{Countdown, Input, Key, Keys, Meter};
use xpilot_wire::Fixture;

use super::*;

const TRIANGLE: &str = r#"<XPilotMap>
    <GeneralOptions><Option name="mapWidth" value="1400"/><Option name="mapHeight" value="1400"/></GeneralOptions>
    <Edgestyle id="e"/><Polystyle id="whole" defedge="e"/><Polystyle id="broken" defedge="e"/>
    <Polygon x="6400" y="6400" style="whole">
        <Offset x="6400" y="0"/><Offset x="0" y="6400"/><Offset x="-6400" y="-6400"/>
    </Polygon>
    <Base team="1" x="44800" y="44800"/>
</XPilotMap>"#;

impl Script {
    fn on_polygons() -> Self {
        let mut script = Self::new(None);
        let loaded = map::load(&Source::new("test", TRIANGLE), &Layers::default());
        script.setup = Setup::new(Arc::new(loaded.map.unwrap()), &loaded.rules);
        (script.setup.fps, script.dialect) = (50, Dialect::new(Version::POLYGONS, None));
        script.log_in();
        script.wait(0);
        script
    }

    fn on_blocks(fps: u16) -> Self {
        let mut script = Self::new(None);
        script.setup.fps = fps;
        script.log_in();
        script
    }

    fn list(&mut self, option: &str) {
        self.answer(Answer::Options(vec![option.to_owned()]));
    }

    fn show(&mut self) {
        let frame = self.frame();
        self.send(|out| out.extend(frame));
    }

    /// All that the client sends to the game port in so many seconds.
    fn packets(&mut self, seconds: u64) -> Vec<ClientPacket> {
        let (sent, mut packets) = (self.wait(seconds), Vec::new());
        for datagram in sent.iter().filter(|it| Request::read(it).is_err()) {
            let mut rest = &datagram[..];
            while !rest.is_empty() {
                packets.push(ClientPacket::read(&mut rest, self.dialect).unwrap());
            }
        }
        packets
    }

    fn moves(&mut self) -> Vec<i16> {
        let moves = self.packets(0).into_iter().filter_map(|it| match it {
            ClientPacket::Pointer(pixels) => Some(pixels),
            _ => None,
        });
        moves.collect()
    }

    fn point(&mut self, pointer: i16) {
        let keys = Keys::NONE;
        self.client.input(Input { keys, pointer });
    }

    fn requests_for_options(&mut self, seconds: u64) -> usize {
        let sent = self.wait(seconds);
        let requests = sent.iter().filter_map(|it| Request::read(it).ok());
        requests.filter(|it| it.query == Query::Options).count()
    }
}

#[test]
fn every_frame_is_asked_for() {
    let sent = Script::on_blocks(100).packets(0);
    let place = |packet| sent.iter().position(|it| *it == packet).unwrap();
    assert!(place(ClientPacket::Play) < place(ClientPacket::FrameRate(255)));
}

#[test]
fn the_options_are_asked_for_until_they_tell_whether_there_is_a_game_speed() {
    for (answer, further) in [
        ("gameSpeed:12.5", 0),
        ("targetDeadTime:60", 0),
        ("gravity:0", 5),
    ] {
        let mut script = Script::on_blocks(50);
        assert_eq!(script.requests_for_options(0), 1);
        script.list(answer);
        assert_eq!(script.requests_for_options(10), further, "{answer}");
    }
    assert_eq!(
        Script::playing(Some(Extensions::all())).requests_for_options(5),
        0
    );
}

#[test]
fn speeds_and_countdowns_are_by_the_tick_and_not_by_the_frame() {
    let mut on_blocks = Script::on_blocks(50);
    on_blocks.list("gameSpeed:12.5");
    for mut script in [on_blocks, Script::on_polygons()] {
        let countdown = |meter| Countdown {
            meter,
            ticks_left: 40,
            full: 48,
        };
        script.view.hud.countdowns = [Meter::Phasing, Meter::Shutdown].map(countdown).into();
        let first = script.game().view.tick;
        for frame in 0..40_u8 {
            let (position, kind) = (Vec2::new(5.0 * f32::from(frame), 9.0), ShotKind::Plain);
            script.view.shots = vec![Shot {
                position,
                velocity: Vec2::ZERO,
                kind,
            }];
            script.show();
        }
        let game = script.game();
        assert_eq!((game.tick_rate, game.view.tick - first), (12.5, 10));
        assert_eq!(game.view.shots[0].velocity, Vec2::new(20.0, 0.0));
        let left = game.view.hud.countdowns.iter().map(|it| it.ticks_left);
        assert_eq!(Vec::from_iter(left), [40, 10]);
    }
}

#[test]
fn a_new_game_speed_is_taken_from_the_server_s_news_and_not_from_a_pilot_s_chat() {
    let mut script = Script::on_polygons();
    for (news, tick_rate) in [(" [Eve]", 12.5), ("", 25.0)] {
        let text = format!(" < Option gameSpeed set to 25 by Op. >{news}");
        script.tell(&StreamPacket::Message(text));
        script.show();
        assert_eq!(script.game().tick_rate, tick_rate);
    }
}

#[test]
fn the_pointer_s_total_is_repeated_only_where_that_turns_nothing() {
    let mut script = Script::on_polygons();
    script.point(30_000);
    script.point(10_000);
    assert_eq!(script.moves(), [30_000, -25_536]);
    script.show();
    assert_eq!(script.moves(), []);
    assert_eq!(
        Vec::from_iter(script.game().pending_moves()),
        [30_000, 10_000]
    );

    script.view.hud.handling.turn_resistance = 0.0;
    script.key_sequence = 1;
    script.show();
    assert_eq!(script.moves(), [-25_536]);
    script.key_sequence = 2;
    script.show();
    assert_eq!(
        (script.moves(), script.game().pending_moves().count()),
        (vec![], 0)
    );
}

#[test]
fn on_a_block_map_each_move_of_the_pointer_is_sent_once() {
    let mut script = Script::on_blocks(50);
    script.view.hud.handling.turn_resistance = 0.0;
    for pixels in [7, -3] {
        script.point(pixels);
        script.show();
    }
    assert_eq!(script.moves(), [7, -3]);
}

#[test]
fn the_engine_runs_once_the_server_has_its_key() {
    let mut script = Script::on_polygons();
    script.client.input(Keys::from_iter([Key::Thrust]).into());
    for (key_sequence, flying, thrusting) in [(0, true, false), (1, true, true), (1, false, false)]
    {
        (script.key_sequence, script.view.hud.flying) = (key_sequence, flying);
        script.show();
        assert_eq!(script.game().view.hud.thrusting, thrusting);
    }
}

#[test]
fn a_polygon_s_style_is_kept_and_confirmed_by_the_frame_s_own_number() {
    let mut script = Script::on_polygons();
    script.view.tick = 99;
    let broken = Restyled {
        polygon: 0,
        style: 1,
    };
    let frame = script.frame();
    let (body, end) = frame.split_at(frame.len() - 5);
    // POLYSTYLE for the only polygon, and for one that the map lacks.
    script.send(|out| out.extend([body, &[62, 0, 0, 0, 1, 62, 0, 1, 0, 1], end].concat()));
    let seen = ClientPacket::Seen {
        fixture: Fixture::Polygon,
        frame: 100,
        index: 0,
    };
    assert_eq!(script.packets(0), [seen]);
    script.show();
    assert_eq!(script.game().view.restyled, [broken]);

    let frame = script.frame();
    let (body, end) = frame.split_at(frame.len() - 5);
    script.send(|out| out.extend([body, &[62, 0, 0, 0, 0], end].concat()));
    assert_eq!(script.game().view.restyled, []);
}

#[test]
fn a_ball_has_no_style_that_the_map_lacks() {
    let mut script = Script::on_polygons();
    let ball = |style| Ball {
        position: Vec2::ONE,
        velocity: Vec2::ZERO,
        towed_by: None,
        style,
    };
    script.view.balls = vec![ball(Some(1)), ball(Some(2))];
    script.show();
    assert_eq!(script.game().view.balls, [ball(Some(1)), ball(None)]);
}

#[test]
fn the_server_says_who_we_are_and_whose_team_has_changed() {
    let mut script = Script::on_polygons();
    let player = |id, nick| Player::new(PilotId(id), nick, None, Arc::default());
    script.tell(&StreamPacket::OwnPlayer(player(5, "Ace2")));
    script.tell(&StreamPacket::Player(player(6, "Ace")));
    script.tell(&StreamPacket::Team(PilotId(5), Team::new(4)));
    let game = script.game();
    assert_eq!(
        (game.me, game.player(game.me).unwrap().team),
        (PilotId(5), Team::new(4))
    );
}
