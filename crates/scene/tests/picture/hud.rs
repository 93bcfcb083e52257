//! What is laid over the world: names, signs, messages, the score list and the help.

use xpilot_pilot::{Contest, Results, Watching, Winner};

use super::*;

#[test]
fn names_keep_clear_of_all_other_text() {
    let mut scene = scene_of(40, true, &[(ivec2(16, 22), Block::Fuel { team: None })]);
    let mut view = view();
    let offsets = [
        (200.0, 0.0),
        (210.0, 4.0),
        (205.0, -3.0),
        (45.0, -54.0),
        (-140.0, 98.0),
    ];
    let ships = (2..).zip(offsets.map(Vec2::from));
    view.ships = ships.map(|(n, at)| ship(n, view.centre + at)).collect();
    draw(&mut scene, &view);

    let frame = scene.frame();
    // The station's F, and every name but one: three ships in a heap have room for two.
    assert_eq!(frame.world.texts.len(), 5);
    assert_nothing_is_overprinted(&scene, CANVAS);
}

#[test]
fn what_spins_goes_on_from_step_to_step() {
    let mut scene = scene_of(40, true, &[(ivec2(16, 22), Block::ItemConcentrator)]);
    let mut angle = |index, t| {
        let mut view = view();
        view.step = xpilot_pilot::Pace::new(4).unwrap().step(index);
        draw(&mut scene, &view);
        let mut instances = scene.frame().world.instances.iter();
        let spinning = instances.find(|it| it.spin != 0.0).unwrap();
        Vec2::from_angle(spinning.angle + spinning.spin * t)
    };
    assert!(angle(1, 0.25).abs_diff_eq(angle(2, 0.0), 1e-5));
}

#[test]
fn a_pilot_who_is_not_flying_is_told_why() {
    let mut scene = scene_of(40, true, &[]);
    let mut view = view();
    draw(&mut scene, &view);
    assert!(!says(&scene, "DESTROYED"));
    view.hud.flying = false;
    draw(&mut scene, &view);
    assert!(says(&scene, "DESTROYED"));
    view.hud.paused = true;
    draw(&mut scene, &view);
    assert!(says(&scene, "PAUSED") && !says(&scene, "DESTROYED"));
}

#[test]
fn each_pilot_is_told_the_truth_about_the_end_of_a_round_or_a_game() {
    use Status::{Dead, Paused, Playing, Robot, Waiting};
    const OURS: &str = " < Game over: the time is up >";
    const RESET: &str = " < Total reset by Pilot2! >";
    let win = ["YOU WIN", "The game is over"];
    let loss = ["Pilot2 WINS", win[1]];
    let out = ["OUT OF THIS ROUND", "You fly in the next round"];
    for (statuses, score, news, sign) in [
        ([Dead, Robot], 9.0, &[][..], out),
        ([Waiting, Playing], 0.0, &[], ["WAITING", out[1]]),
        ([Dead, Dead], 9.0, &[], win),
        ([Dead, Dead], 1.0, &[], loss),
        ([Dead, Dead], 5.0, &[], ["NOBODY WINS", win[1]]),
        ([Waiting, Dead], 0.0, &[], loss),
        ([Paused, Dead], 0.0, &[], loss),
        (
            [Paused, Paused],
            0.0,
            &[],
            ["PAUSED", "The game goes on without you"],
        ),
        ([Playing, Robot], 9.0, &[OURS], win),
        (
            [Playing, Robot],
            1.0,
            &["Game over...", "bye [Pilot2]"],
            loss,
        ),
        ([Dead, Playing], 9.0, &["Game over... [Pilot2]"], out),
        ([Dead, Playing], 9.0, &[OURS, RESET], out),
    ] {
        let (mut scene, mut view, mut players) = (scene_of(40, true, &[]), view(), players(2));
        view.hud.flying = false;
        (view.hud.paused, view.hud.game_over) = (statuses[0] == Paused, statuses[0] != Paused);
        for ((player, status), score) in players.iter_mut().zip(statuses).zip([score, 5.0]) {
            (player.standing.status, player.standing.score) = (status, score);
        }
        let line = |text: &&str| Message {
            text: text.to_string(),
            tick: 99,
        };
        let messages: Vec<_> = news.iter().map(line).collect();
        let mut situation = Situation::new(&view, ME, &players);
        (situation.messages, situation.show_messages) = (&messages, false);
        scene.draw(&situation, &Layout::new(CANVAS));
        let texts = &scene.frame().hud.texts;
        assert_eq!(
            [&*texts[0].text, &texts[1].text],
            sign,
            "{statuses:?}, {news:?}"
        );

        // Nobody was shot on the way from there to a new game.
        (view.hud.paused, view.hud.game_over) = (false, false);
        draw(&mut scene, &view);
        assert!(says(&scene, "RETURNING"));
    }
}

#[test]
fn a_team_game_is_won_by_the_team_with_the_top_score() {
    let grid = Grid::new(IVec2::splat(40), true).unwrap();
    let map = Map::new(
        String::new(),
        String::new(),
        Mode::Teams,
        grid,
        GravityField::default(),
    );
    let (mut scene, mut view, mut players) = (Scene::new(Arc::new(map)), view(), players(3));
    (view.hud.flying, view.hud.game_over) = (false, true);
    for (player, (team, score)) in players.iter_mut().zip([(1, 4.0), (1, 4.0), (2, 7.0)]) {
        (player.team, player.standing.score) = (Team::new(team), score);
        player.standing.status = Status::Dead;
    }
    let kept = [(1, 0.0), (2, 3.0)].map(|(team, score)| (Team::new(team).unwrap(), score));
    for (scores, words) in [(&[][..], "YOUR TEAM WINS"), (&kept, "TEAM 2 WINS")] {
        let mut situation = Situation::new(&view, ME, &players);
        situation.team_scores = scores;
        scene.draw(&situation, &Layout::new(CANVAS));
        assert!(says(&scene, words), "{words}");
    }
}

#[test]
fn the_winner_of_a_round_is_named_to_everyone_for_a_while() {
    let (mut scene, mut view, mut players) = (scene_of(40, true, &[]), view(), players(2));
    (view.hud.flying, players[0].team) = (false, Team::new(1));
    let [us, them] = [1, 2].map(|team| Winner::Team(Team::new(team).unwrap()));
    let [me, other] = [1, 2].map(|n| Winner::Pilot(PilotId(n), format!("Pilot{n}")));
    let spectator = Watching::default();
    for (winner, watching, tick, title) in [
        (&me, None, 99, "YOU WIN"),
        (&me, Some(&spectator), 99, "Pilot1 WINS"),
        (&other, None, 99, "Pilot2 WINS"),
        (&us, None, 99, "YOUR TEAM WINS"),
        (&us, Some(&spectator), 99, "TEAM 1 WINS"),
        (&them, None, 99, "TEAM 2 WINS"),
        (&me, None, 20, "DESTROYED"),
        (&me, Some(&spectator), 20, "No ship to watch"),
    ] {
        let (contest, winner, tallies) = (Contest::Round, winner.clone(), Vec::new());
        let results = Results {
            contest,
            winner,
            tallies,
            tick,
        };
        let mut situation = Situation::new(&view, ME, &players);
        (situation.results, situation.watching) = (Some(&results), watching);
        scene.draw(&situation, &Layout::new(CANVAS));
        assert_eq!(scene.frame().hud.texts[0].text, title);
    }
}

#[test]
fn a_racer_is_told_the_lap_of_how_many_and_never_one_beyond_the_last() {
    let mut grid = Grid::new(IVec2::splat(40), true).unwrap();
    grid[CELL] = Block::Checkpoint(0);
    let map = Map::new(
        String::new(),
        String::new(),
        Mode::Race,
        grid,
        GravityField::default(),
    );
    let (mut scene, mut view, mut players) = (Scene::new(Arc::new(map)), view(), players(2));
    for (laps, is_out, words) in [
        ([0, 0], false, "Lap 1 of 3"),
        ([3, 3], false, "Lap 3 of 3"),
        ([4, 3], true, "YOU WIN"),
        ([3, 4], true, "OUT OF THIS RACE"),
        ([4, 4], true, "FINISHED: PLACE 2"),
    ] {
        (view.hud.flying, view.hud.game_over) = (!is_out, is_out);
        [players[0].standing.lap, players[1].standing.lap] = laps;
        let mut situation = Situation::new(&view, ME, &players);
        situation.laps = Some(3);
        scene.draw(&situation, &Layout::new(CANVAS));
        assert!(says(&scene, words) && !says(&scene, "4A"), "{words}");
    }
}

#[test]
fn blinding_is_a_steady_veil() {
    let mut scene = scene_of(40, true, &[]);
    let mut view = view();
    view.blinded = 9;
    let veils = [100, 101].map(|tick| {
        view.tick = tick;
        draw(&mut scene, &view);
        scene.frame().hud.instances[0]
    });
    assert_eq!(veils[0], veils[1]);
    assert_eq!(veils[0].scale, Vec2::splat(768.0));
}

#[test]
fn messages_wrap_stay_text_and_expire() {
    let mut scene = scene_of(40, true, &[]);
    let mut view = view();
    let text = format!("\u{1b}{} end [Pilot2]", "word ".repeat(30));
    let messages = [Message { text, tick: 100 }];
    for (tick, shown) in [(100, true), (2000, false)] {
        view.tick = tick;
        let mut situation = Situation::new(&view, ME, &[]);
        situation.messages = &messages;
        scene.draw(&situation, &Layout::new(CANVAS));
        assert_eq!(says(&scene, "end [Pilot2]"), shown);
        assert!(!says(&scene, "\u{1b}"));
        let fits = |text: &Text| text.position.x + text.width() <= CANVAS.x;
        assert!(scene.frame().hud.texts.iter().all(fits));
    }
}

#[test]
fn a_score_that_rounds_to_nothing_has_no_sign() {
    let mut scene = scene_of(40, true, &[]);
    let mut players = players(1);
    players[0].standing.score = -0.01;
    scene.draw(&Situation::new(&view(), ME, &players), &Layout::new(CANVAS));
    assert!(says(&scene, "0.0") && !says(&scene, "-0.0"));
}

#[test]
fn a_full_score_list_shows_the_leader_and_oneself() {
    let mut scene = scene_of(40, true, &[]);
    let mut players = players(60);
    for player in &mut players {
        player.standing.score = player.id.0.into();
    }
    scene.draw(&Situation::new(&view(), ME, &players), &Layout::new(CANVAS));
    let mut names = scene.frame().hud.texts.clone();
    names.retain(|text| text.text.starts_with("Pilot"));
    assert_eq!(names[0].text, "Pilot60");
    assert_eq!(names[names.len() - 1].text, "Pilot1");
    assert!(says(&scene, &format!("and {} more", 60 - names.len())));
    assert!(
        scene
            .frame()
            .hud
            .texts
            .iter()
            .all(|text| text.position.y > 0.0)
    );
}

#[test]
fn any_canvas_gives_finite_numbers() {
    let mut scene = scene_of(1, true, &[]);
    for canvas in [Vec2::ZERO, vec2(5000.0, 3.0), vec2(7680.0, 4320.0)] {
        scene.draw(
            &Situation::new(&view(), ME, &players(2)),
            &Layout::new(canvas),
        );
        assert!(scene.frame().world.origin.is_finite());
        assert!(ink(&scene).iter().all(|point| point.is_finite()));
    }
}

fn assert_nothing_is_overprinted(scene: &Scene, canvas: Vec2) {
    let mut boxes = Vec::new();
    for layer in [&scene.frame().world, &scene.frame().hud] {
        for text in &layer.texts {
            let size = vec2(text.width(), text.size) * layer.zoom;
            let min = layer.locate(text.position, Vec2::ZERO, 0.0) - size.with_x(0.0) / 2.0;
            let max = min + size;
            let clear = |&(low, high): &(Vec2, Vec2)| min.cmpge(high).any() || max.cmple(low).any();
            assert!(boxes.iter().all(clear), "{} is overprinted", text.text);
            assert!(
                min.min_element() >= 0.0 && max.cmple(canvas).all(),
                "{} is cut",
                text.text
            );
            boxes.push((min, max));
        }
    }
}

#[test]
fn a_page_of_the_help_fits_the_panel_and_leaves_the_view_as_it_is() {
    use xpilot_scene::HelpRow;
    let (mut scene, view, players) = (scene_of(40, true, &[]), view(), players(6));
    let row = HelpRow::Key(KeyHint::new(
        "LeftCtrl".to_owned(),
        "Hold to store a bank or lock",
    ));
    for canvas in [vec2(640.0, 480.0), vec2(1280.0, 768.0)] {
        let layout = Layout::new(canvas);
        let page = vec![row.clone(); layout.help_rows()];
        let [without, with] = [&[][..], &page].map(|page| {
            let mut situation = Situation::new(&view, ME, &players);
            (situation.guide.help_page, situation.guide.help_footer) = (page, "1/3");
            scene.draw(&situation, &layout);
            let (hud, left) = (&scene.frame().hud, layout.view_left());
            let texts = hud
                .texts
                .iter()
                .filter(|it| it.position.x + it.width() > left);
            let shapes = hud
                .instances
                .iter()
                .filter(|it| it.position.x + it.scale.x / 2.0 > left);
            (texts.count(), shapes.count())
        });
        assert_eq!(with, without);
        assert!(says(&scene, "LeftCtrl") && says(&scene, "1/3"));
        assert_nothing_is_overprinted(&scene, canvas);
    }
}

#[test]
fn the_sheet_of_the_help_fits_any_window() {
    let (mut scene, view, players) = (scene_of(40, true, &[]), view(), players(6));
    let keys = vec![KeyHint::new("LeftCtrl".to_owned(), "take the ball"); 12];
    let help = vec![("Flying", keys); 8];
    for canvas in [vec2(640.0, 480.0), vec2(800.0, 600.0), vec2(3840.0, 2160.0)] {
        let mut situation = Situation::new(&view, ME, &players);
        (situation.guide.help, situation.guide.goal) = (&help, Some("To win: fly"));
        scene.draw(&situation, &Layout::new(canvas));
        assert_nothing_is_overprinted(&scene, canvas);
        assert!(says(&scene, "FLYING") && says(&scene, "To win"));
    }
}
