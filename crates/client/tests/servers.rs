//! The client against servers that follow a script, in virtual time.
#![cfg(test)]

#[path = "servers/ng.rs"]
mod ng;

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{IVec2, Vec2};
use proptest::prelude::*;
use xpilot_client::{Client, Disconnect, Game, Login, State};
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::view::{Shot, ShotKind};
use xpilot_pilot::{PilotId, Player, View};
use xpilot_wire::contact::{Answer, Query, Refusal, Reply, Request};
use xpilot_wire::talk::Addressee;
use xpilot_wire::{
    ClientPacket, Dialect, Extensions, FrameWriter, LoginStep, Segment, Setup, Speech,
    StreamPacket, Version, write_quit, write_rejoin,
};

const SERVER: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::new(192, 0, 2, 1), 15345));

struct Script {
    now: Instant,
    client: Client,
    dialect: Dialect,
    setup: Setup,
    offset: u32,
    view: View,
    /// The input that frames confirm.
    key_sequence: u32,
}

impl Script {
    fn new(greeting: Option<Extensions>) -> Self {
        let now = Instant::now();
        let text = "edgeWrap: yes\nmapWidth: 40\nmapHeight: 40\nmapData: _#r!";
        let loaded = map::load(&Source::new("test", text), &Layers::default());
        Self {
            now,
            client: Client::new(now, SERVER, 1, Login::new("Ace")),
            dialect: Dialect::new(Version::NEWEST, greeting),
            setup: Setup::new(Arc::new(loaded.map.unwrap()), &loaded.rules),
            offset: 0,
            view: View::default(),
            key_sequence: 0,
        }
    }

    fn playing(greeting: Option<Extensions>) -> Self {
        let mut script = Self::new(greeting);
        script.log_in();
        script
    }

    fn log_in(&mut self) {
        (self.offset, self.view.tick, self.view.size) = (0, 0, IVec2::splat(768));
        self.answer(Answer::Contact(self.dialect.extensions()));
        self.answer(Answer::Admitted {
            port: SERVER.port(),
        });
        let accept = |step| StreamPacket::Reply {
            step,
            accepted: true,
        };
        for packet in [
            accept(LoginStep::Verify),
            StreamPacket::Magic(0),
            StreamPacket::Setup(self.setup.clone()),
            accept(LoginStep::Play),
            StreamPacket::Player(Player::new(PilotId(1), "Ace", None, Arc::default())),
        ] {
            self.tell(&packet);
        }
        let frame = self.frame();
        self.send(|out| out.extend(frame));
    }

    fn send(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let mut datagram = Vec::new();
        write(&mut datagram);
        self.client.handle_datagram(self.now, SERVER, &datagram);
    }

    fn answer(&mut self, answer: Answer) {
        let version = self.dialect.version();
        self.send(|out| Reply { version, answer }.write(out));
    }

    fn tell(&mut self, packet: &StreamPacket) {
        let mut data = Vec::new();
        packet.write(&mut data, self.dialect);
        self.stream(&data);
    }

    fn stream(&mut self, data: &[u8]) {
        let segment = Segment {
            offset: self.offset,
            stamp: 0,
            data,
        };
        self.offset += data.len() as u32;
        self.send(|out| segment.write(out));
    }

    fn frame(&mut self) -> Vec<u8> {
        let (map, mut out) = (&self.setup.map, Vec::new());
        self.view.tick += 1;
        FrameWriter::new(self.dialect, map).write(&mut out, &self.view, self.key_sequence, None);
        out
    }

    /// Gives what the client has sent up to then.
    fn wait(&mut self, seconds: u64) -> Vec<Vec<u8>> {
        let end = self.now + Duration::from_secs(seconds);
        while let Some(next) = self.client.poll_timeout().filter(|&next| next <= end) {
            self.client.handle_timeout(next);
        }
        self.now = end;
        let sent = std::iter::from_fn(|| self.client.poll_transmit());
        sent.map(|transmit| transmit.datagram).collect()
    }

    fn game(&self) -> Arc<Game> {
        match self.client.state() {
            State::Playing(game) => game,
            other => panic!("{other:?}"),
        }
    }

    fn farewell(&self) -> Option<Disconnect> {
        match self.client.state() {
            State::Closed(why) => Some(why),
            _ => None,
        }
    }
}

#[test]
fn a_place_in_the_queue_is_kept_for_as_long_as_it_takes() {
    let mut script = Script::new(None);
    script.answer(Answer::Contact(None));
    script.answer(Answer::Queued(21));
    script.wait(3);
    assert_eq!(script.client.queue_place(), None);
    for place in (1..=20).rev() {
        script.answer(Answer::Queued(place));
        let renewal = Request::read(&script.wait(9).pop().unwrap()).unwrap();
        assert!(matches!(renewal.query, Query::Enter(_)));
        assert_eq!(script.client.queue_place(), Some(place));
    }
    script.log_in();
    assert_eq!(
        (script.game().me, script.client.queue_place()),
        (PilotId(1), None)
    );
}

#[test]
fn teams_are_tried_in_turn_where_the_server_will_not_choose() {
    let mut script = Script::new(None);
    script.answer(Answer::Contact(None));
    let mut asked = Vec::new();
    while script.farewell().is_none() {
        let request = Request::read(&script.wait(0).pop().unwrap()).unwrap();
        let Query::Enter(application) = &request.query else {
            panic!("{request:?}");
        };
        asked.extend(application.team.map(|team| team.number()));
        let refusal = application
            .team
            .map_or(Refusal::TEAM_NOT_SET, |_| Refusal::TEAM_FULL);
        script.answer(Answer::refuse(&request, refusal, None));
    }
    assert_eq!(asked, Vec::from_iter(0..10));
    assert_eq!(script.farewell(), Some(Disconnect::GameFull));
}

#[test]
fn a_server_that_vanishes_is_reported() {
    let mut script = Script::playing(None);
    script.wait(14);
    assert_eq!(script.farewell(), None);
    script.wait(2);
    assert_eq!(script.farewell(), Some(Disconnect::Silent));
}

#[test]
fn a_change_of_map_is_followed_once_without_repeating_its_cause() {
    let mut script = Script::playing(Some(Extensions::all()));
    let old_map = Arc::clone(&script.game().map);
    script.client.talk("/map next");
    script.client.talk("hello");
    let frame = script.frame();
    script.send(|out| out.extend(frame));
    script.send(|out| write_rejoin(out, 7));
    let knock = Request::read(&script.wait(10).pop().unwrap()).unwrap();
    assert_eq!(knock.query, Query::Contact);

    script.log_in();
    script.send(|out| write_rejoin(out, 7));
    assert!(!Arc::ptr_eq(&old_map, &script.game().map));
    let answer = script.wait(0).pop().unwrap();
    let hello = Speech::Chat(Addressee::Everyone, "hello".to_owned());
    assert_eq!(
        ClientPacket::read(&mut &answer[..], script.dialect),
        Ok(ClientPacket::Speak(1, hello))
    );
}

#[test]
fn an_original_s_shots_are_given_velocities() {
    let mut script = Script::playing(None);
    for x in [100.0, 120.0] {
        let (position, velocity, kind) = (Vec2::new(x, 9.0), Vec2::ZERO, ShotKind::Plain);
        script.view.shots = vec![Shot {
            position,
            velocity,
            kind,
        }];
        let frame = script.frame();
        script.send(|out| out.extend(frame));
    }
    assert_eq!(script.game().view.shots[0].velocity, Vec2::new(20.0, 0.0));
}

#[test]
fn the_frames_that_an_original_spares_a_paused_pilot_are_no_loss() {
    let mut script = Script::playing(None);
    for (is_paused, left_out, is_loss) in [(true, 3, false), (false, 0, false), (false, 1, true)] {
        for _ in 0..10 {
            script.view.hud.paused = is_paused;
            script.view.tick += left_out;
            let frame = script.frame();
            script.send(|out| out.extend(frame));
        }
        assert_eq!(script.game().link.loss > 0.0, is_loss, "{is_paused}");
    }
}

#[test]
fn a_server_s_text_cannot_work_a_terminal() {
    let (mut script, text) = (Script::playing(None), "\x1b]0;\x07\u{9b}2J\r\n");
    let mut player = Player::new(PilotId(2), text, None, Arc::default());
    (player.user, player.host) = (text.into(), text.into());
    let motd = |offset, text: &[u8]| StreamPacket::Motd {
        offset,
        total: 4,
        bytes: text.into(),
    };
    for packet in [
        StreamPacket::Message(text.into()),
        StreamPacket::Player(player),
        motd(0, b"a\x1b[H"),
        motd(4, b""),
    ] {
        script.tell(&packet);
    }
    let (game, dialect) = (script.game(), script.dialect);
    script.send(|out| write_quit(out, text, dialect));
    let (player, farewell) = (&game.players[1], script.farewell().unwrap().to_string());
    let motd = game.motd.as_deref().unwrap();
    for shown in [
        &game.messages[0].text,
        &player.nick,
        &player.user,
        &player.host,
        motd,
        &farewell,
    ] {
        assert!(
            shown.contains(r"\u{1b}") && !shown.contains(char::is_control),
            "{shown:?}"
        );
    }
}

#[test]
fn a_flood_of_players_and_messages_is_not_all_kept() {
    let mut script = Script::playing(None);
    for ids in Vec::from_iter(2..5000).chunks(50) {
        let mut data = Vec::new();
        for &id in ids {
            StreamPacket::Player(Player::new(PilotId(id), "X", None, Arc::default()))
                .write(&mut data, script.dialect);
            StreamPacket::Message("more".into()).write(&mut data, script.dialect);
        }
        script.stream(&data);
    }
    let game = script.game();
    assert_eq!(
        (game.players.len(), game.messages.len(), game.message_count),
        (4096, 48, 4998)
    );
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(200))]

    /// The frames are sound but for a few bytes, and the stream is in order, so both get far.
    #[test]
    fn a_server_gone_mad_ends_in_a_sane_view_or_a_reason(
        ours: bool,
        damage in prop::collection::vec(prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..4), 1..20),
        code in prop::sample::select(&[2, 5, 25, 27, 28, 29, 31, 33, 40, 41, 49, 52, 58, 76][..]),
        noise in prop::collection::vec(prop_oneof![0..3_u8, any::<u8>()], 0..40),
    ) {
        let mut script = Script::playing(ours.then(Extensions::all));
        let shot = |n: u8| Shot { position: Vec2::splat(n.into()), velocity: Vec2::X, kind: ShotKind::Plain };
        script.view.shots = noise.iter().copied().map(shot).collect();
        for bytes in damage {
            let mut frame = script.frame();
            bytes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut frame) = byte);
            script.send(|out| out.extend(frame));
        }
        script.stream(&[&[code], &noise[..]].concat());
        if let State::Playing(game) = script.client.state() {
            prop_assert!(game.view.velocity.is_finite());
            prop_assert!(game.view.shots.iter().all(|shot| shot.velocity.is_finite()));
        }
        script.wait(16);
        prop_assert!(script.farewell().is_some());
    }
}

#[test]
fn an_old_server_gets_what_it_can_take_of_a_change_and_the_pilot_is_told_the_rest() {
    let mut script = Script::playing(None);
    script.view.hud.flying = true;
    let mut login = Login::new("Björn");
    login.team = xpilot_formats::map::Team::new(2);
    login.modifier_banks[1] = xpilot_pilot::Modifiers::parse("V2");
    script.client.change(&login);
    let has = |sent: &[u8], text: &[u8]| sent.windows(text.len()).any(|it| it == text);
    let answer_to_a_frame = |script: &mut Script| {
        let frame = script.frame();
        script.send(|out| out.extend(frame));
        script.wait(1).concat()
    };
    let sent = answer_to_a_frame(&mut script);
    assert!(has(&sent, b"\x47\x01V2\0") && !has(&sent, b"/team"));
    let told = script.game().messages.last().unwrap().text.clone();
    assert!(
        told.contains("takes your new name only when you next join"),
        "{told}"
    );
    script.view.hud.flying = false;
    assert!(has(&answer_to_a_frame(&mut script), b"/team 2\0"));
}

#[test]
fn an_old_server_is_given_a_nick_that_it_takes_and_no_token() {
    let released = Extensions::from_bits_truncate(0b1111);
    for (greeting, nick, given) in [(None, "Björn", "Bjorn"), (Some(released), "007", "X007")] {
        let (mut script, mut login) = (Script::new(greeting), Login::new(nick));
        login.key = Some(xpilot_client::PilotKey::new(b"secret"));
        script.client = Client::new(script.now, SERVER, 1, login);
        script.answer(Answer::Contact(greeting));
        let datagram = script.wait(1).pop().unwrap();
        let request = Request::read(&datagram).unwrap();
        let Query::Enter(application) = &request.query else {
            panic!("{request:?}")
        };
        assert_eq!((&*application.nick, &*request.user), (given, "pilot"));
        let mut known = Vec::new();
        request.write(&mut known);
        assert_eq!((&application.introduction, known), (&None, datagram));
    }
}
