//! Leaving and coming back, and taking another ship.

use xpilot_pilot::{PilotId, Status};
use xpilot_sim::{Career, Command, Entrant};

use crate::game::*;
use crate::yard::*;

impl Game {
    fn drop_out(&mut self, pilot: PilotId) -> Option<Career> {
        let career = self.world.career(pilot);
        self.leave(pilot).run(1);
        career
    }

    fn come_back(&mut self, pilot: PilotId, career: Option<Career>) -> (Status, i16, f32) {
        let mut entrant = Entrant::default();
        entrant.career = career;
        let it = self.send(Command::Join(pilot, entrant)).run(1);
        let it = it.listing(pilot);
        (it.status, it.lives, it.score)
    }
}

#[test]
fn a_score_comes_back_until_a_new_game_starts() {
    let mut game = yard("").seat(&[A, B]);
    let career = game.slay(A, B).drop_out(A);
    assert_eq!(game.come_back(C, career), (Status::Playing, 0, 10.0));
    game.leave(C).send(Command::NewRound).run(1);
    assert_eq!(game.come_back(C, career).2, 10.0);
    game.leave(C).send(Command::NewGame).run(1);
    assert_eq!(game.come_back(C, career).2, 0.0);
}

#[test]
fn coming_back_gives_no_lives_until_a_new_round_starts() {
    let options = "limitedLives=yes worldLives=2 resetOnHuman=9";
    let mut game = yard(options).seat(&[A, B, C]);
    // Nobody else has lost a life, so a newcomer would get them all.
    let career = game.slay(A, B).drop_out(B);
    assert_eq!(game.come_back(B, career), (Status::Playing, 1, -10.0));
    // Each ship that is left in flight is lost.
    let career = game.drop_out(B);
    assert_eq!(game.come_back(B, career), (Status::Playing, 0, -10.0));
    let career = game.drop_out(B);
    assert_eq!(game.come_back(B, career), (Status::Waiting, 0, -10.0));
    let career = game.drop_out(B);
    assert_eq!(game.come_back(B, career), (Status::Waiting, 0, -10.0));

    let career = game.drop_out(B);
    game.send(Command::NewRound).run(1);
    assert_eq!(game.come_back(B, career), (Status::Playing, 2, -10.0));
}

#[test]
fn a_shared_score_comes_back_to_its_team_once() {
    let mut game = team_yard("teamShareScore=yes").seat_teams(&[A, B], &[C, D]);
    let career = game.slay(A, C).drop_out(A);
    assert_eq!(game.come_back(A, career).2, 5.0);
    assert_eq!(game.world.team_score(team(1)), 10.0);
}

#[test]
fn a_new_shape_waits_for_the_next_life() {
    let dart = shape("(shape: 15,0 -9,10 -5,0 -9,-10)");
    let mut game = yard("").seat(&[A, B]);
    game.send(Command::Reshape(B, dart.clone())).run(5);
    assert_ne!(game.world.shape(B), Some(&dart));
    game.send(Command::NewRound).run(1);
    game.run_until(|game| game.is_flying(B));
    assert_eq!(game.world.shape(B), Some(&dart));

    let mut game = yard("").seat(&[A, B]);
    game.slay(A, B).send(Command::Reshape(B, dart.clone()));
    game.run_until(|game| game.is_flying(B));
    assert_eq!((game.world.shape(B), game.score(B)), (Some(&dart), -10.0));
}
