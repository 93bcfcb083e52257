//! Making and leaving alliances, and what a departure leaves behind.

use xpilot_pilot::{Key, PilotId};
use xpilot_sim::{AllianceNews, Command, Diplomacy, Event, Outcome, Reason, TANK_IDS};

use crate::game::*;
use crate::yard::*;

impl Game {
    fn ask(&mut self, pilot: PilotId, request: Diplomacy) -> &mut Self {
        self.send(Command::Ally(pilot, request)).run(1)
    }

    fn ally(&mut self, host: PilotId, guest: PilotId) -> &mut Self {
        self.ask(host, Diplomacy::Invite(guest))
            .ask(guest, Diplomacy::Accept(host))
    }

    fn alliances(&self) -> Vec<Option<u8>> {
        self.world
            .pilots()
            .map(|pilot| self.listing(pilot).alliance)
            .collect()
    }

    fn has_announced(&self, news: AllianceNews) -> bool {
        self.has_told(Event::Alliance(news))
    }
}

#[test]
fn accepting_founds_joins_or_merges() {
    let mut game = yard("").seat(&[A, B, C, D]);
    assert_eq!(game.ally(A, B).alliances(), [Some(0), Some(0), None, None]);
    assert!(game.has_announced(AllianceNews::Allied {
        host: A,
        guest: B,
        alliance: 0
    }));
    assert_eq!(
        game.clone().ally(C, B).alliances(),
        [Some(0), Some(0), Some(0), None]
    );
    assert_eq!(
        game.ally(C, D).alliances(),
        [Some(0), Some(0), Some(1), Some(1)]
    );
    assert_eq!(game.ally(D, A).alliances(), [Some(1); 4]);
}

#[test]
fn inviting_back_is_accepting() {
    let mut game = yard("").seat(&[A, B]);
    assert_eq!(
        game.ask(A, Diplomacy::Invite(B))
            .ask(B, Diplomacy::Invite(A))
            .alliances(),
        [Some(0); 2]
    );
}

#[test]
fn only_an_open_invitation_can_be_accepted() {
    let mut invited = yard("").seat(&[A, B, C]);
    invited.ask(A, Diplomacy::Invite(B));
    assert_eq!(invited.world.invitations_to(B).collect::<Vec<_>>(), [A]);
    for (pilot, request, news) in [
        (
            A,
            Diplomacy::Cancel,
            AllianceNews::Cancelled { host: A, guest: B },
        ),
        (
            A,
            Diplomacy::Invite(C),
            AllianceNews::Invited { host: A, guest: C },
        ),
        (
            B,
            Diplomacy::Refuse(A),
            AllianceNews::Refused { host: A, guest: B },
        ),
    ] {
        let mut game = invited.clone();
        assert!(game.ask(pilot, request).has_announced(news));
        assert_eq!(game.ask(B, Diplomacy::Accept(A)).alliances(), [None; 3]);
    }
    assert_eq!(
        invited.ask(C, Diplomacy::Accept(A)).ally(C, C).alliances(),
        [None; 3]
    );
}

#[test]
fn an_alliance_of_one_dissolves() {
    let mut game = yard("").seat(&[A, B, C]);
    game.ally(A, B).ally(A, C);
    assert_eq!(
        game.ask(A, Diplomacy::Leave).alliances(),
        [None, Some(0), Some(0)]
    );
    assert_eq!(game.leave(B).run(1).alliances(), [None; 2]);
    assert!(game.has_announced(AllianceNews::Dissolved {
        last: C,
        alliance: 0
    }));
}

#[test]
fn there_are_ten_at_most() {
    let plan = (0..22).fold(space(60, 10), |plan, n| plan.put('_', 2 * n, 5));
    let pilots: Vec<_> = (0..22).map(PilotId).collect();
    let mut game = plan.seat(&pilots);
    for pair in pilots.chunks(2) {
        game.ally(pair[0], pair[1]);
    }
    assert_eq!(game.alliances()[19..], [Some(9), None, None]);
    assert!(game.has_announced(AllianceNews::TooMany {
        host: pilots[20],
        guest: pilots[21]
    }));
}

#[test]
fn there_are_none_in_team_play_or_against_the_rules() {
    for plan in [team_yard(""), yard("allowAlliances=no")] {
        assert_eq!(
            plan.seat(&[A, B, C, D]).ally(A, B).ally(A, C).alliances(),
            [None; 4]
        );
    }
}

#[test]
fn allies_are_team_mates_to_shots_locks_cloaks_and_radar() {
    let mut game = yard("initialCloaks=1 playersOnRadar=no").seat(&[A, B, C]);
    game.ally(A, B)
        .place(A, at(100.0, 120.0))
        .place(B, at(200.0, 120.0));
    game.tap(B, Key::Cloak)
        .tap(A, Key::FireShot)
        .tap(A, Key::LockClose)
        .run(10);
    let view = game.view(A);
    assert_eq!((game.is_flying(B), game.locked_by(A)), (true, Some(C)));
    assert!(view.ships.iter().any(|ship| ship.pilot == B && ship.friend));
    assert_eq!(
        view.radar
            .iter()
            .map(|blip| blip.friend)
            .collect::<Vec<_>>(),
        [true]
    );
}

#[test]
fn killing_an_ally_costs_both_but_wins_the_round() {
    let mut game = yard(ONE_LIFE).with("teamImmunity=no").seat(&[A, B, C]);
    assert_eq!(game.ally(A, B).doom(C).run(100).outcomes(), []);
    assert_eq!(game.slay(A, B).outcomes(), [Outcome::Pilot(A)]);
    assert_eq!(
        (game.won(A, Reason::Pilot(B)), game.score(B)),
        (-10.0, -10.0)
    );
}

/// `B` has launched one of everything, and leaves.
fn deserted(options: &str) -> Game {
    let mut game = yard("initialTanks=1 initialMines=1 initialMissiles=1")
        .with(options)
        .seat(&[A, B]);
    for (key, y) in [
        (Key::DropMine, 400.0),
        (Key::TankDetach, 600.0),
        (Key::FireTorpedo, 800.0),
        (Key::FireShot, 1000.0),
    ] {
        game.place(B, at(200.0, y)).tap(B, key);
    }
    game.run(1).leave(B).run(1);
    game
}

#[test]
fn a_leaver_s_weapons_and_tanks_vanish_without_exploding() {
    let mut game = deserted("");
    assert!(game.has_told(Event::Left(PilotId(TANK_IDS.start))));
    assert_eq!(
        (
            game.run(60).world.object_count(),
            game.world.pilots().count()
        ),
        (0, 1)
    );
}

#[test]
fn under_keep_shots_they_stay_and_are_nobody_s_even_if_the_id_is_reused() {
    let mut game = deserted("keepShots=yes");
    assert_eq!((game.world.pilots().count(), game.shots().len()), (2, 1));
    let tank = game
        .world
        .placement(PilotId(TANK_IDS.start))
        .expect("a tank")
        .position;
    game.join(B).place(A, at(tank.x + 10.0, tank.y)).run(1);
    assert_eq!((game.is_flying(A), game.score(B)), (false, 0.0));
    assert!(
        game.clone()
            .tap(B, Key::DetonateMines)
            .run(1)
            .place(B, at(200.0, 400.0))
            .run(1)
            .events
            .iter()
            .any(|event| {
                matches!(
                    event,
                    Event::MineTripped {
                        laid_by: None,
                        controlled_by: None,
                        ..
                    }
                )
            })
    );
}

#[test]
fn a_reused_id_inherits_no_invitation_lock_or_shove() {
    let mut game = yard("").wall(30).seat(&[A, B]);
    game.ask(A, Diplomacy::Invite(B))
        .tap(A, Key::LockClose)
        .press(A, Key::Reprogram)
        .tap(A, Key::LoadLock1)
        .release(A, Key::Reprogram);
    game.place(B, at(700.0, 120.0).shielded())
        .place(A, at(680.0, 120.0).moving(35.0, 0.0).shielded())
        .run(1);
    game.release(A, Key::Shield);
    assert!(game.clone().park(B).run(19).score(B) > 0.0);

    game.leave(B)
        .join(B)
        .ask(B, Diplomacy::Accept(A))
        .tap(A, Key::LoadLock1)
        .run(19);
    assert_eq!(
        (game.alliances(), game.locked_by(A), game.score(B)),
        (vec![None; 2], None, 0.0)
    );
}
