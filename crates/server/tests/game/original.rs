//! A client that does what the originals do: no greeting, a login and a host name, and few words.

use std::net::SocketAddr;

use xpilot_pilot::{Player, View};
use xpilot_wire::contact::{Answer, Application, Query, Reply, Request};
use xpilot_wire::{ClientPacket, Dialect, Downlink, Setup, StreamPacket, StreamReceiver, Version};

use crate::link::Net;

pub(crate) struct Original {
    address: SocketAddr,
    dialect: Dialect,
    stream: StreamReceiver,
    pub(crate) setup: Option<Setup>,
    /// Of each frame that has come.
    pub(crate) views: Vec<View>,
    pub(crate) farewell: Option<String>,
    lines: u32,
    pub(crate) heard: Vec<StreamPacket>,
}

impl Original {
    /// As 4.5.5, from 192.0.2.9. The error is the answer that kept it out.
    pub(crate) fn join(net: &mut Net, port: u16, nick: &str, user: &str) -> Result<Self, Answer> {
        Self::join_as(net, Version::NEWEST, port, nick, user)
    }

    pub(crate) fn join_as(
        net: &mut Net,
        claim: Version,
        port: u16,
        nick: &str,
        user: &str,
    ) -> Result<Self, Answer> {
        let mut client = Self::enter(net, claim, port, nick, user)?;
        client.log_in(net, nick, user);
        Ok(client)
    }

    /// Makes contact, and asks to enter in the version that the server names.
    pub(crate) fn enter(
        net: &mut Net,
        claim: Version,
        port: u16,
        nick: &str,
        user: &str,
    ) -> Result<Self, Answer> {
        let address = ([192, 0, 2, 9], port).into();
        let mut ask = |version, query| {
            let (user, mut datagram) = (user.to_owned(), Vec::new());
            let request = Request {
                version,
                user,
                port,
                query,
                greeting: None,
            };
            request.write(&mut datagram);
            net.mail.insert(address, Vec::new());
            net.server.handle_datagram(net.now, address, &datagram);
            net.run(0.0);
            Reply::read(&net.mail.insert(address, Vec::new()).unwrap()[0]).unwrap()
        };
        let version = ask(claim, Query::Contact).version;
        let application = Application {
            nick: nick.to_owned(),
            display: ":0".into(),
            host: "desk7.example.edu".into(),
            team: None,
            introduction: None,
        };
        match ask(version, Query::Enter(application)).answer {
            Answer::Admitted { .. } => {}
            answer => return Err(answer),
        }
        let dialect = Dialect::new(version, None);
        Ok(Self {
            address,
            dialect,
            stream: StreamReceiver::new(dialect),
            setup: None,
            views: Vec::new(),
            farewell: None,
            lines: 0,
            heard: Vec::new(),
        })
    }

    pub(crate) fn log_in(&mut self, net: &mut Net, nick: &str, user: &str) {
        let (nick, user, display) = (nick.to_owned(), user.to_owned(), ":0".to_owned());
        self.send(
            net,
            &ClientPacket::Verify {
                user,
                nick,
                display,
            },
        );
        self.run(net, 0.5);
        self.send(net, &ClientPacket::Play);
        self.run(net, 1.0);
    }

    pub(crate) fn send(&self, net: &mut Net, packet: &ClientPacket) {
        let mut datagram = Vec::new();
        packet.write(&mut datagram, self.dialect);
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
                let downlink = Downlink::read(&datagram, self.dialect, extent).unwrap();
                match &downlink {
                    Downlink::Frame(frame, _) => self.views.push(frame.view.clone()),
                    Downlink::Quit(reason) => self.farewell = Some(reason.clone()),
                    _ => {}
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
