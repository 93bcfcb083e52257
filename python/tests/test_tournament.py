import contextlib
import random
import sys

import numpy as np
import pytest

import xpilot
from xpilot._ratings import rate

BRIEF = {"rounds": 20, "max_episode_steps": 60}


def idle(observation):
    return [2, 0, 0]


def gunner(observation):
    """Turns to where its shots will meet the nearest foe, and fires."""
    aim = xpilot.parts(observation)["foes"][0, 8]
    return [4 - np.digitize(aim, [-0.5, -0.1, 0.1, 0.5]), 0, 1]


def record(standing):
    return standing.won, standing.drawn, standing.lost


def test_each_pair_plays_both_sides_of_the_same_seeds():
    results = xpilot.tournament({"a": idle, "b": 1, "c": 9}, rounds=20, max_episode_steps=1)
    pairs = ["ab", "ac", "ba", "bc", "ca", "cb"]
    played = [("".join(game.sides), game.seed) for game in results.games]
    assert played == [(pair, seed) for pair in pairs for seed in range(20)]
    assert [sum(record(it)) for it in results.standings.values()] == [80] * 3


def test_hiding_behind_the_shield_earns_no_draw():
    standings = xpilot.tournament({"hider": lambda _: [2, 0, 2], "robot": 4}, rounds=20).standings
    assert standings["robot"].low > standings["hider"].high


def test_when_time_runs_out_rewards_count_first_and_then_fuel():
    def winners(rival, task):
        results = xpilot.tournament(
            {"idle": idle, "rival": rival}, task, rounds=20, max_episode_steps=20
        )
        return {game.winner for game in results.games}

    assert winners(idle, "Duel") == {None}
    assert winners(lambda _: [2, 0, 2], "Duel") == {"idle"}
    assert winners(9, "Race") == {"rival"}


def test_an_entrant_cannot_reach_the_other_s_observation():
    bases = []

    def spy(observation):
        bases.append(observation.base)
        return idle(observation)

    xpilot.tournament({"spy": spy, "idle": idle}, rounds=20, max_episode_steps=2)
    assert [it is None for it in bases] == [True] * 80


def test_a_policy_is_level_with_itself_however_the_starts_fall():
    one, two = xpilot.tournament({"one": gunner, "two": gunner}, **BRIEF).standings.values()
    assert one.won == one.lost == two.won > 0
    assert (one.rating, two.rating) == pytest.approx((1000, 1000), abs=0.01)


@pytest.mark.parametrize("task", ["Duel", "Race"])
def test_the_better_pilot_is_rated_clearly_higher(task):
    standings = xpilot.tournament({"idle": idle, "robot": 7}, task, rounds=20).standings
    assert list(standings) == ["robot", "idle"]
    assert standings["robot"].low > standings["idle"].high


def test_results_repeat_in_any_order_of_entry_and_leave_the_global_dice_alone():
    def gambler(observation):
        return [random.randrange(5), np.random.randint(2), 1]  # noqa: NPY002

    entrants = {"gambler": gambler, "gunner": gunner}
    state = random.getstate()
    results = xpilot.tournament(entrants, **BRIEF)
    assert random.getstate() == state
    random.random(), np.random.random()  # noqa: NPY002
    assert xpilot.tournament(dict(reversed(entrants.items())), **BRIEF) == results
    others = xpilot.tournament(entrants, seed=20, **BRIEF)
    assert [it.winner for it in others.games] != [it.winner for it in results.games]


class Unreadable:
    def __array__(self, *args, **kwargs):
        raise RuntimeError("it is on another device")

    def __repr__(self):
        return "tensor"


@pytest.mark.parametrize(
    ("policy", "reason"),
    [
        (lambda _: 1 / 0, f"raised ZeroDivisionError('division by zero') at {__file__}:"),
        (lambda _: sys.exit(3), "raised SystemExit(3)"),
        (lambda: [2, 0, 0], "raised TypeError("),
        (lambda _: None, "returned None, which is no action"),
        (lambda _: "left", "returned 'left', which is no action"),
        (lambda _: [2, 0], "returned [2, 0], which"),
        (lambda _: [5, 0, 0], "returned [5, 0, 0], which"),
        (lambda _: [2, -1, 0], "returned [2, -1, 0], which"),
        (lambda _: [2, 0, float("nan")], "returned [2, 0, nan], which"),
        (lambda _: ([2, 0, 0], None), "returned ([2, 0, 0], None), which"),
        (lambda _: Unreadable(), "returned tensor, which"),
    ],
)
def test_a_faulty_policy_forfeits_with_its_reason(policy, reason):
    results = xpilot.tournament({"faulty": policy, "idle": idle}, **BRIEF)
    faulty, idler = results.standings["faulty"], results.standings["idle"]
    ((found, count),) = faulty.forfeits.items()
    assert found.startswith(reason)
    assert (count, record(faulty), record(idler), idler.forfeits) == (
        40,
        (0, 0, 40),
        (40, 0, 0),
        {},
    )


def test_an_endless_loop_is_waited_for_once_and_loses_every_game():
    calls = []

    def looper(observation):
        calls.append(observation)
        while True:
            with contextlib.suppress(Exception):
                int("again")

    results = xpilot.tournament({"looper": looper, "robot": 4}, patience=0.1, **BRIEF)
    ((reason, count),) = results.standings["looper"].forfeits.items()
    assert reason.startswith("had no answer after 0.1 s, at ")
    assert (len(calls), count, record(results.standings["robot"])) == (1, 40, (40, 0, 0))


def test_faulty_policies_leave_the_others_games_and_gap_as_they_were():
    sound = {"gunner": gunner, "idle": idle}
    alone = xpilot.tournament(sound, **BRIEF)
    beside = xpilot.tournament(sound | {"x": lambda _: None, "y": lambda _: None}, **BRIEF)
    assert [it for it in beside.games if not it.forfeits] == alone.games
    assert record(beside.standings["x"]) == (0, 40, 80)

    def gap(results):
        return results.standings["gunner"].rating - results.standings["idle"].rating

    assert gap(beside) == pytest.approx(gap(alone), rel=0.05)


def test_ctrl_c_stops_the_tournament():
    def interrupted(observation):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        xpilot.tournament({"a": interrupted, "b": idle})


def test_the_table_has_a_row_for_each_and_names_the_forfeits():
    results = xpilot.tournament({"Ada {1}": idle, "Bo": lambda _: None}, **BRIEF)
    ada = results.standings["Ada {1}"]
    head, first, second, _, note = str(results).splitlines()
    assert head == "Pilot    Rating  95% interval    Won  Drawn   Lost"
    assert first == f"Ada {{1}}    1343  {ada.low:.0f} to {ada.high:.0f}     40      0      0"
    assert second.startswith("Bo          657 ")
    assert note.startswith("Bo forfeited 40 of its games. In the first, it returned None")


@pytest.mark.parametrize(
    ("entrants", "settings", "message"),
    [
        ([idle, idle], {}, "must be a dictionary"),
        ({"a": idle}, {}, "at least two entrants"),
        ({"a": idle, 2: idle}, {}, "name must be a string, not 2"),
        ({"a": idle, "b": "robot"}, {}, "the entrant 'b' must be a function"),
        ({"a": idle, "b": 10}, {}, "the robot 'b' must be from 1 to 9"),
        ({"a": idle, "b": 4}, {"rounds": 3}, "at least 20"),
        ({"a": idle, "b": 4}, {"seed": -1}, "seed cannot be negative"),
        ({"a": idle, "b": 4}, {"teams": 1}, "no setting 'teams'"),
        ({"a": idle, "b": 4}, {"task": "Dual"}, "did you mean `Duel`"),
    ],
)
def test_a_mistake_of_the_organiser_is_named(entrants, settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        xpilot.tournament(entrants, **settings)


def chances(ratings):
    return 1 / (1 + 10 ** ((ratings[None, :] - ratings[:, None]) / 400))


def simulated_points(dice, ratings, seeds, sides_alike):
    """If `sides_alike`, a seed's second game ends as its first did, and so tells nothing new."""
    size = (seeds, len(ratings), len(ratings))
    if sides_alike:
        won = 2 * dice.binomial(1, chances(ratings), size)
    else:
        won = dice.binomial(2, chances(ratings), size)
    return (np.triu(won, 1) + np.triu(2 - won, 1).transpose(0, 2, 1)).astype(float)


@pytest.mark.parametrize("sides_alike", [False, True])
def test_the_intervals_cover_known_strengths(sides_alike):
    dice, truth = np.random.default_rng(1), np.array([700, 950, 1050, 1300])
    covered, widths = [], []
    for _ in range(100):
        _, low, high = rate(simulated_points(dice, truth, 50, sides_alike))
        covered.append((low < truth) & (truth < high))
        widths.append(high - low)
    assert 0.91 < np.mean(covered) < 0.98
    assert np.mean(widths) < (130 if sides_alike else 95)


def test_many_games_give_the_known_strengths():
    truth = np.array([400, 900, 1000, 1100, 1600])
    points = 1000 * (chances(truth) - np.eye(5) / 2)
    ratings, _, _ = rate(np.tile(points, (20, 1, 1)))
    assert ratings == pytest.approx(truth, abs=1)


def test_perfect_records_get_finite_ratings_in_order_and_no_false_certainty():
    each_beats_the_earlier = 2 * np.tri(12, k=-1)
    ratings, low, high = rate(np.tile(each_beats_the_earlier, (50, 1, 1)))
    assert np.isfinite([low, high]).all()
    assert (np.diff(ratings) > 0).all()
    assert (high - low > 100).all()
