//! The order of a step: do the housekeeping if a tick begins, move the world, tell what happened,
//! and send the frames.

use std::time::{Duration, Instant};

use xpilot_formats::printable;
use xpilot_robots::Chart;
use xpilot_sim::{Command, Event, World};
use xpilot_wire::Setup;

use super::Core;
use crate::admission::{Lock, Seats};
use crate::end_timers::{self, Sequel};
use crate::maps::{Found, MapOutcome};
use crate::message::Audience;
use crate::peer::Peer;
use crate::peers::Parting::Goodbye;
use crate::report::{report, report_rejection};
use crate::results::Scorer;
use crate::robots::Rivalry;
use crate::spectators::NO_VIEWING;
use crate::{news, scores};

/// With `noQuit` off.
const WAIT_FOR_A_FIRST_PILOT: Duration = Duration::from_secs(300);
/// While the game stands still, no more of the pilots' commands are gathered past this many.
const MAX_WAITING_COMMANDS: usize = 4096;

impl Core {
    /// Lets the time of one step pass, if it has come. Ticks that a stall has missed are skipped, not made up.
    pub fn handle_timeout(&mut self, now: Instant) {
        if !self.clock.advance(now) {
            return;
        }
        // Unless a client sees the steps within a tick, they wait until a datagram comes or the
        // tick is over, since several at once cost little more than one after a sleep.
        if self.clock.is_tick_over()
            || !self.is_moving
            || self.listeners.peers.iter().any(Peer::sees_steps)
        {
            self.catch_up();
        }
    }

    /// For a game in virtual time: goes on to the end of the next tick, and gives the time then.
    pub fn run_tick(&mut self) -> Instant {
        while let Some(due) = self.clock.due {
            self.handle_timeout(due);
            if self.clock.is_tick_over() {
                break;
            }
        }
        self.clock.now
    }

    /// Runs the steps whose time has passed, and gives whether there were any.
    pub(crate) fn catch_up(&mut self) -> bool {
        let mut has_run = false;
        while self.clock.begin_step() {
            self.run_step(self.clock.now);
            has_run = true;
        }
        has_run
    }

    fn run_step(&mut self, now: Instant) {
        if self.clock.step.is_first() {
            self.counts.ticks += 1;
            if self.clock.keeps_house {
                self.tend_connections(now);
            }
            self.run_timers(now);
            if self.clock.due.is_none() {
                return;
            }
            self.begin_tick();
        }
        if self.is_moving {
            self.move_world();
        }
        self.send_frames();
        if self.clock.step.is_last() && self.clock.keeps_house {
            self.keep_listed(now);
            self.listeners.recording.cut_if_due(now, &self.game.world);
        }
    }

    fn tend_connections(&mut self, now: Instant) {
        self.machines.forget(now);
        self.limits.forget(now);
        self.follow_join_password(now);
        // An idle original speaks only every 5 s, but it acknowledges any news at once.
        let quiet = (self.listeners.peers.iter()).filter(|peer| peer.needs_calling(now));
        for id in quiet.filter_map(Peer::pilot).collect::<Vec<_>>() {
            scores::tell_score(
                &mut self.listeners,
                &self.game.world,
                Audience::Pilot(id),
                id,
            );
        }
        let fault = |peer: &Peer| match self.denied.contains(peer.guest.machine.ip) {
            true => Some("your address is no longer welcome (denyHosts)"),
            false => peer.fault(now),
        };
        self.listeners.peers.dismiss_each(fault);
        let ban = (!self.game.world.rules().allow_viewing).then_some(NO_VIEWING);
        (self.listeners.spectators)
            .dismiss_each(&mut self.outbox, |peer| ban.or_else(|| fault(peer)));
        self.see_off();
        if self.admission.door.lock == Lock::ByOperator && self.is_deserted() {
            (self.admission.door).set_lock(Lock::Open, "the server", &mut self.listeners);
        }
        if !self.is_frozen() {
            self.mind_absences(now);
        }
        self.changer().make_due(now);
        let seats = Seats::new(now, &self.game, &self.listeners, &self.robots);
        self.admission.tend(seats, &mut self.outbox);
    }

    fn mind_absences(&mut self, now: Instant) {
        let (world, commands) = (&self.game.world, &mut self.game.commands);
        let news = self.listeners.peers.iter_mut().filter_map(|peer| {
            let words = peer.mind_absence(now, world, commands)?;
            Some(format!("{} {words}.", peer.guest.identity.nick))
        });
        for text in news.collect::<Vec<_>>() {
            self.listeners.say(Audience::Everyone, text);
        }
    }

    fn run_timers(&mut self, now: Instant) {
        match self.end_timers.run(self.is_frozen()) {
            Some(Sequel::Stop(reason)) => self.stop_because(&reason),
            Some(Sequel::NextGame) if !self.maps.rotate(&self.game) => self.start_new_game(),
            Some(Sequel::NextGame) | None => {}
        }
        if now >= self.clock.started + WAIT_FOR_A_FIRST_PILOT && self.may_quit() {
            self.stop_because("nobody has come, and noQuit is off");
        }
    }

    /// Decides whether the world moves in this tick, and lets the robots choose their keys for it.
    fn begin_tick(&mut self) {
        let is_watched =
            self.listeners.peers.pilots().next().is_some() || !self.listeners.spectators.is_empty();
        let is_running = (is_watched || self.game.host.idle_run) && !self.is_frozen();
        if is_running {
            (self.robots).fly(&self.game.world, &mut self.view, &mut self.game.commands);
        }
        self.is_moving = is_running || self.game.has_urgent_commands();
        if !self.is_moving {
            self.clock.skip_to_last_step();
            if self.game.commands.len() < MAX_WAITING_COMMANDS {
                self.gather_commands(u64::MAX);
            }
            self.game.keep_only_the_last_input();
        }
    }

    fn gather_commands(&mut self, step: u64) {
        for peer in self.listeners.peers.iter_mut() {
            peer.hand_over_commands(step, &mut self.game.commands);
        }
    }

    fn move_world(&mut self) {
        self.gather_commands(self.game.world.steps() + 1);
        let (world, ends_a_tick) = (&mut self.game.world, self.clock.step.is_last());
        (self.game.commands.iter()).for_each(|it| self.scorer.foresee(it, world));
        self.listeners.recording.step(world, &self.game.commands);
        for event in world.events() {
            if let Event::Rejected { command, why } = event {
                report_rejection(
                    &self.game.commands[*command],
                    why,
                    &mut self.listeners,
                    world,
                );
            }
        }
        self.game.commands.clear();
        let mut events = std::mem::take(&mut self.events);
        world.events().clone_into(&mut events);
        // News is worded from the standings that its events have left.
        let on_the_second = ends_a_tick && world.tick().is_multiple_of(self.game.setup.fps.into());
        if on_the_second || ends_a_tick && self.clock.keeps_house || !events.is_empty() {
            scores::update(&mut self.listeners, world, on_the_second);
        }
        events.iter().for_each(|event| self.follow(event));
        self.events = events;
        self.see_off();
    }

    fn follow(&mut self, event: &Event) {
        report(event, &mut self.listeners, &self.game.world, &self.robots);
        let results = (self.scorer).follow(event, &mut self.listeners, &self.game.world);
        self.rank(event, results);
        let (game, listeners, robots) = (&mut self.game, &mut self.listeners, &mut self.robots);
        match *event {
            Event::Joined(id) if listeners.peers.of_pilot(id).is_some() => self.counts.joins += 1,
            // Seats are counted before anyone is let in, so this takes a map with no base at all.
            Event::Refused(id) => {
                listeners.roster.remove(id);
                robots.retire(id);
                listeners.peers.send_away(id, "no base is free", Goodbye);
            }
            Event::PausedTooLong(id) => {
                let reason = "you were paused for too long (maxPauseTime)";
                listeners.peers.send_away(id, reason, Goodbye);
            }
            Event::GameOver { time_up } => {
                let next_map = self.maps.rotation.first();
                (self.end_timers).begin_intermission(time_up, next_map, game, listeners);
            }
            Event::RulesChanged => {
                game.follow_options();
                robots.follow_rules(&game.world, &mut game.commands);
                robots.fill_seats(game, listeners);
            }
            _ => Rivalry {
                robots,
                game,
                listeners,
            }
            .follow(event),
        }
    }

    fn send_frames(&mut self) {
        let (clock, game, view) = (&self.clock, &self.game, &mut self.view);
        let countdown = self.end_timers.countdown();
        let spectators = &mut self.listeners.spectators;
        spectators.is_due |= clock.step.is_last() && !spectators.is_empty();
        for (&address, peer) in &mut self.listeners.peers.by_address {
            if clock.step.is_last() {
                peer.send_motd(&self.motd);
                peer.send_login_segments(address, clock.ticks, &mut self.outbox);
            }
            let view_into = match peer.guest.is_operator() {
                true => World::owners_view_into,
                false => World::view_into,
            };
            if let Some(id) = peer.due_a_frame(clock, game)
                && view_into(&game.world, id, peer.viewport, view)
            {
                end_timers::show(countdown, &mut view.hud);
                self.outbox.send(address, |out| {
                    peer.write_frame(out, view, &game.world, clock.ticks)
                });
            }
        }
    }

    fn keep_listed(&mut self, now: Instant) {
        let Some(lister) = &mut self.lister else {
            return;
        };
        let (door, roster) = (&self.admission.door, &self.listeners.roster);
        let (port, is_locked) = (self.admission.port, door.lock != Lock::Open);
        let state = self.secrets.salt.digest((
            (self.counts.joins, roster.people().count()),
            (door.queue.guests().len(), self.game.setup.map.name()),
            (is_locked, self.end_timers.is_shutting_down(), port),
            self.game.join_password().is_some(),
        ));
        if lister.is_due(now, state)
            && let Some(lister) = &self.lister
        {
            lister.report(now, port, self.summary(), roster, &mut self.outbox);
        }
    }

    fn start_new_game(&mut self) {
        self.game.commands.push(Command::NewGame);
        (self.listeners).say(Audience::Everyone, news::NEW_GAME.to_owned());
    }

    pub fn handle_map_outcome(&mut self, now: Instant, MapOutcome { asker, found }: MapOutcome) {
        self.catch_up();
        self.maps.is_busy = false;
        match (found, asker) {
            _ if self.clock.due.is_none() => {}
            (Ok(Found::Map(ready)), _) => self.change_map(now, *ready),
            (Ok(Found::Names(it)), Some(id)) => self.listeners.reply_with_list(id, "Maps", &it),
            (Ok(Found::Names(_)), None) => {}
            (Err(why), Some(id)) => self.listeners.reply(id, &printable(&why)),
            (Err(why), None) => {
                tracing::warn!(reason = why, "staying on this map");
                self.start_new_game();
            }
        }
    }

    pub(super) fn change_map(
        &mut self,
        now: Instant,
        (world, setup, chart): (World, Setup, Chart),
    ) {
        let (map, seed) = (world.map().name(), world.seed());
        tracing::info!(map, seed, "changed the map");
        (self.admission).change_map(now, world.map(), &mut self.listeners, &mut self.outbox);
        (self.listeners.recording).note(|it| it.change_world(&self.game.world, &world));
        self.listeners.roster.clear();
        self.scorer = Scorer::default();
        self.ranker.iter_mut().for_each(|it| it.change_map(&world));
        self.clock.set_pace(world.rules());
        (self.end_timers).change_map(self.game.world.rules(), world.rules());
        self.game.change_map(world, setup);
        self.robots.move_to(chart);
        self.seat_robots();
    }
}
