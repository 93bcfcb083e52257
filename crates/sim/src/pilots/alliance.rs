//! Teams that pilots make for themselves.

use xpilot_formats::map::Mode;
use xpilot_pilot::PilotId;

use crate::command::Diplomacy;
use crate::event::{AllianceNews, Event};
use crate::now::Now;
use crate::rejection::Rejection;
use crate::ruleset::Ruleset;
use crate::stage::Stage;
use crate::state::{Pilot, Pilots, Seat};

/// Their numbers are single digits.
pub(crate) const MOST_ALLIANCES: u8 = 10;

pub(crate) fn are_allowed(stage: &Stage, rules: &Ruleset) -> bool {
    rules.allow_alliances && stage.mode != Mode::Teams
}

pub(crate) fn negotiate(
    now: &mut Now,
    pilots: &mut Pilots,
    seat: Seat,
    request: Diplomacy,
) -> Result<(), Rejection> {
    if !are_allowed(now.stage, now.rules) {
        return Err(Rejection::NoAlliances);
    }
    let id = pilots[seat].id;
    let done = match request {
        Diplomacy::Invite(guest) => return invite(now, pilots, seat, guest),
        Diplomacy::Cancel => cancel(now, &mut pilots[seat]),
        Diplomacy::Accept(host) => accept(now, pilots, seat, host),
        Diplomacy::Refuse(host) => take_invitation(pilots, host, id)
            .map(|_| announce(now, AllianceNews::Refused { host, guest: id })),
        Diplomacy::Leave => leave(now, pilots, seat),
    };
    done.ok_or(Rejection::NoSuchTie)
}

fn invite(now: &mut Now, pilots: &mut Pilots, seat: Seat, guest: PilotId) -> Result<(), Rejection> {
    let other = pilots.by_id(guest).filter(|other| !other.is_tank());
    let (host, other) = (pilots[seat].id, other.ok_or(Rejection::NoSuchPilot(guest))?);
    if other.invited == Some(host) {
        accept(now, pilots, seat, guest);
    } else if pilots[seat].is_friend_of(other, now.rules) {
        return Err(Rejection::FriendsAlready);
    } else {
        cancel(now, &mut pilots[seat]);
        pilots[seat].invited = Some(guest);
        announce(now, AllianceNews::Invited { host, guest });
    }
    Ok(())
}

fn cancel(now: &mut Now, pilot: &mut Pilot) -> Option<()> {
    let (host, guest) = (pilot.id, pilot.invited.take()?);
    announce(now, AllianceNews::Cancelled { host, guest });
    Some(())
}

/// Closes an open invitation, and gives its host's seat.
fn take_invitation(pilots: &mut Pilots, host: PilotId, guest: PilotId) -> Option<Seat> {
    let seat = pilots.find(host)?;
    pilots[seat].invited.take_if(|invited| *invited == guest)?;
    Some(seat)
}

/// Founds an alliance, joins one, or merges two. `None` if there is no invitation.
fn accept(now: &mut Now, pilots: &mut Pilots, seat: Seat, host: PilotId) -> Option<()> {
    let guest = pilots[seat].id;
    let old = [take_invitation(pilots, host, guest)?, seat].map(|seat| pilots[seat].alliance);
    let is_unused = |&number: &u8| pilots.iter().all(|pilot| pilot.alliance != Some(number));
    let Some(alliance) = (old[0].or(old[1])).or_else(|| (0..MOST_ALLIANCES).find(is_unused)) else {
        announce(now, AllianceNews::TooMany { host, guest });
        return Some(());
    };
    for pilot in pilots.iter_mut() {
        let was_member = pilot.alliance.is_some() && old.contains(&pilot.alliance);
        if was_member || [host, guest].contains(&pilot.master()) {
            pilot.alliance = Some(alliance);
        }
    }
    let news = AllianceNews::Allied {
        host,
        guest,
        alliance,
    };
    announce(now, news);
    Some(())
}

/// An alliance of one is dissolved. `None` if the pilot is in none.
pub(crate) fn leave(now: &mut Now, pilots: &mut Pilots, seat: Seat) -> Option<()> {
    let pilot = pilots[seat].id;
    let alliance = pilots[seat].alliance.filter(|_| !pilots[seat].is_tank())?;
    let is_member = |other: &Pilot| other.alliance == Some(alliance);
    let others = pilots.seats_where(|it| is_member(it) && it.id != pilot && !it.is_tank());
    for other in pilots.iter_mut().filter(|other| is_member(other)) {
        if other.master() == pilot || others.len() < 2 {
            other.alliance = None;
        }
    }
    announce(now, AllianceNews::Left { pilot, alliance });
    if let [last] = pilots.ids(&others)[..] {
        announce(now, AllianceNews::Dissolved { last, alliance });
    }
    Some(())
}

fn announce(now: &mut Now, news: AllianceNews) {
    now.events.push(Event::Alliance(news));
}
