//! A client that does what the originals do: no greeting, a login and a host name, and few words.

use std::net::SocketAddr;

use xpilot_pilot::Player;
use xpilot_wire::contact::{Answer, Application, Query, Reply, Request};
use xpilot_wire::{ClientPacket, Dialect, Downlink, Setup, StreamPacket, StreamReceiver, Version};

use crate::link::Net;

pub(crate) struct Original {
    address: SocketAddr,
    stream: StreamReceiver,
    pub(crate) setup: Option<Setup>,
    /// The tick and the centre of each frame that has come.
    pub(crate) frames: Vec<(u32, glam::Vec2)>,
    lines: u32,
    pub(crate) heard: Vec<StreamPacket>,
}

fn dialect() -> Dialect {
    Dialect::new(Version::NEWEST, None)
}

impl Original {
    /// From 192.0.2.9. The error is the answer that kept it out.
    pub(crate) fn join(net: &mut Net, port: u16, nick: &str, user: &str) -> Result<Self, Answer> {
        let address = ([192, 0, 2, 9], port).into();
        let (nick, user, display) = (nick.to_owned(), user.to_owned(), ":0".to_owned());
        let request = Request {
            version: Version::NEWEST,
            user: user.clone(),
            port,
            query: Query::Enter(Application {
                nick: nick.clone(),
                display: display.clone(),
                host: "desk7.example.edu".into(),
                team: None,
                introduction: None,
            }),
            greeting: None,
        };
        let mut datagram = Vec::new();
        request.write(&mut datagram);
        net.mail.insert(address, Vec::new());
        net.server.handle_datagram(net.now, address, &datagram);
        net.run(0.0);
        let reply = net.mail.insert(address, Vec::new()).unwrap().remove(0);
        match Reply::read(&reply).unwrap().answer {
            Answer::Admitted { .. } => {}
            answer => return Err(answer),
        }
        let mut client = Self {
            address,
            stream: StreamReceiver::new(dialect()),
            setup: None,
            frames: Vec::new(),
            lines: 0,
            heard: Vec::new(),
        };
        client.send(
            net,
            &ClientPacket::Verify {
                user,
                nick,
                display,
            },
        );
        client.run(net, 0.5);
        client.send(net, &ClientPacket::Play);
        client.run(net, 1.0);
        Ok(client)
    }

    pub(crate) fn send(&self, net: &mut Net, packet: &ClientPacket) {
        let mut datagram = Vec::new();
        packet.write(&mut datagram, dialect());
        net.server.handle_datagram(net.now, self.address, &datagram);
    }

    pub(crate) fn say(&mut self, net: &mut Net, text: &str) {
        self.lines += 1;
        let (sequence, text) = (self.lines, text.to_owned());
        self.send(net, &ClientPacket::Talk { sequence, text });
        self.run(net, 0.5);
    }

    /// Acknowledges the stream, and says nothing else.
    pub(crate) fn run(&mut self, net: &mut Net, seconds: f32) {
        for _ in 0..(seconds * 20.0) as u32 {
            net.run(0.05);
            for datagram in net.mail.insert(self.address, Vec::new()).unwrap() {
                let extent = self.setup.as_ref().map(|setup| setup.map.extent());
                let downlink = Downlink::read(&datagram, dialect(), extent).unwrap();
                if let Downlink::Frame(frame, _) = &downlink {
                    self.frames.push((frame.view.tick, frame.view.centre));
                }
                if let Downlink::Stream(segment) | Downlink::Frame(_, Some(segment)) = downlink {
                    let ack = self.stream.accept(segment);
                    self.send(net, &ack);
                }
                while let Some(packet) = self.stream.next_packet().unwrap() {
                    match packet {
                        StreamPacket::Setup(setup) => self.setup = Some(setup),
                        packet => self.heard.push(packet),
                    }
                }
            }
        }
    }

    /// Each that it has been told of, in order.
    pub(crate) fn players(&self) -> Vec<&Player> {
        let players = self.heard.iter().filter_map(|packet| match packet {
            StreamPacket::Player(player) => Some(player),
            _ => None,
        });
        players.collect()
    }

    pub(crate) fn has_heard(&self, words: &str) -> bool {
        let has_them = |it: &_| matches!(it, StreamPacket::Message(text) if text.contains(words));
        self.heard.iter().any(has_them)
    }
}
