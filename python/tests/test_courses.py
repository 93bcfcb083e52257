"""The calls of libpyAI. Each test is a generator that yields once for each frame."""

import csv
import math
import random
import threading
from pathlib import Path

import pytest

from libpyAI import _dialect, _foresight, _lockstep, liu
from libpyAI import connecticut as ai
from libpyAI._bot import bot

TABLE = Path(__file__).parents[3] / "shared/spec/xpilot-ai.tsv"
DROPPED = {"nextCheckPoint", "checkPointX", "checkPointY", "numTargetServer"} | {
    f"angle{kind}{unit}" for kind in ("Diff", "Add") for unit in ("Xdeg", "Deg", "Rad")
}
EXACT = ["-turnSpeed", "64", "-turnResistance", "0"]
OPTIONS = "gravity: 0\nallowShields: no\nplayerStartsShielded: no\nmaxRobots: 0\nshotSpeed: 20\n"
# The ship is at (122, 122), and faces up.
ROOM = """\
xxxxxxxxxxxxxx
xx         xxx
x           xx
x            x
x            x
x  !         x
x            x
x            x
x  _    q  # x
x            x
x            x
xxxxxxxxxxxxxx
"""


@pytest.fixture
def fly(tmp_path, monkeypatch):
    monkeypatch.setattr(liu, "_max_turn", 16)
    monkeypatch.setattr(bot, "kept_messages", 8)

    def run(script, flags="", args=(), grid=ROOM, others=()):
        path = tmp_path / "room.xp"
        path.write_text(f"{OPTIONS}mapData: \\multiline: END\n{grid}END\n")
        monkeypatch.setenv(_lockstep.PLAN_VARIABLE, "")
        _lockstep.Plan(["-map", str(path), *flags.split()], 1, 2000, list(others)).publish()
        frames = script()

        def loop():
            bot.wants_to_quit = next(frames, "done") == "done"

        bot.play(loop, args, forgives=False)
        assert bot.wants_to_quit

    return run


def wait(frames):
    yield from [None] * frames


@pytest.fixture
def other(tmp_path):
    """A further script, with this line for its loop."""

    def write(line):
        path = tmp_path / "other.py"
        path.write_text(f"import libpyAI as ai\nai.start(lambda: {line}, ['-name', 'Other'])\n")
        return [[str(path)]]

    return write


@pytest.fixture
def table():
    if not TABLE.exists():
        pytest.skip("needs ../shared")
    with TABLE.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("dialect", _dialect.NAMES)
def test_the_calls_are_those_of_the_table_and_give_its_types(dialect, table, fly, other):
    rows = {row["name"]: row for row in table if row["dialect"] == dialect}
    calls = _dialect.calls(_dialect.NAMES[dialect])
    assert rows.keys() <= calls.keys()
    assert calls.keys() - rows.keys() == (DROPPED if dialect == "liu" else set())
    ends_the_game = {"start", "switchLoop", "quitAI", "pauseAI", "selfDestruct"}
    counts = {"wallBetween": 4, "mapData": 2, "angleDiff": 2, "angleAdd": 2}
    words = {"talk": ["hello"], "getOption": ["shotLife"], "setTurnResistance": [0]}
    left_out, answered = set(), set()

    def script():
        for _ in range(30):
            ai.fireShot()
            yield
        for name in sorted(rows.keys() - ends_the_game):
            wanted = rows[name]["arguments"]
            count = counts.get(name, 2 if "Feeler" in name else int(wanted != "none"))
            value = 5 if name.startswith("set") else int("bank" in wanted)
            try:
                result = calls[name](*words.get(name, [value] * count))
            except NotImplementedError:
                left_out.add(name)
            except IndexError:
                assert "Error" in rows[name]["result"], name
            else:
                answered.add(name)
                kind = "None" if result is None else type(result).__name__
                # The original cuts this one to whole radians by mistake.
                assert kind in rows[name]["result"] or name == "missileHeadingRad", name

    fly(script, "-itemProbMult 50", grid=ROOM.replace("!", "_"), others=other("0"))
    assert all(rows[name]["used_by"] == "0" for name in left_out)
    assert len(left_out) == {"connecticut": 0, "liu": 5}[dialect]
    assert len(answered) > 150


def test_connecticut_s_turns_are_weak(fly):
    def turned(press, frames):
        before = ai.selfHeadingDeg()
        for _ in range(frames):
            press()
            yield
        ai.turnLeft(0)
        yield from wait(3)
        return (ai.selfHeadingDeg() - before) % 360 / frames

    def script():
        assert (yield from turned(lambda: ai.turnLeft(1), 20)) == pytest.approx(13.4, abs=0.2)
        assert (yield from turned(lambda: ai.turn(64), 20)) == pytest.approx(4.6, abs=0.2)
        for degrees in (3, 20.9):
            gone = yield from turned(lambda d=degrees: ai.turn(d), 20)
            assert gone == pytest.approx(1.5, abs=0.2)
        assert (yield from turned(lambda: ai.turn(2), 5)) == 0
        for _ in range(60):
            ai.turnToDeg(200)
            yield
        assert ai.selfHeadingDeg() == pytest.approx(200, abs=3)

    fly(script)


def test_connecticut_s_keys_latch_and_only_a_frame_s_last_word_counts(fly):
    def script():
        ai.turnLeft(1)
        ai.turnLeft(0)
        ai.setPower(1)
        ai.thrust(1)
        yield from wait(10)
        assert (ai.selfHeadingDeg(), ai.getPower(), ai.selfVelY()) == (90, 5, 2)
        assert (ai.selfSpeed(), ai.selfTrackingDeg()) == (2, 90)

    fly(script)


def test_a_held_key_follows_a_new_turn_speed(fly):
    def script():
        ai.turnLeft(1)
        yield from wait(3)
        ai.setTurnSpeedDeg(6)
        yield from wait(3)
        before = ai.selfHeadingDeg()
        yield from wait(20)
        assert (ai.selfHeadingDeg() - before) % 360 == pytest.approx(6.14 * 20, abs=3)

    fly(script)


def test_liu_s_keys_last_a_frame_and_its_turns_arrive(fly):
    def script():
        liu.thrust()
        yield
        speed = liu.selfSpeed()
        assert speed == pytest.approx(45 / 25, abs=0.01)
        liu.turnToDeg(180)
        yield
        assert (liu.selfHeadingDeg(), liu.selfSpeed()) == (135, speed)
        liu.turnDeg(-45)
        liu.turnRad(-math.pi / 4)
        yield
        assert liu.selfHeadingDeg() == 45
        liu.setMaxTurnRad(2 * math.pi)
        liu.turnToRad(-math.pi / 2)
        yield
        assert (liu.selfHeadingXdeg(), liu.selfTrackingDeg()) == (96, pytest.approx(90))
        assert liu.selfMass() == pytest.approx(20.02, abs=0.005)

    fly(script, args=EXACT)


def test_a_shot_leaves_along_the_heading_that_was_read(fly):
    def script():
        yield from wait(3)
        liu.turnDeg(-45)
        liu.fireShot()
        yield
        assert (liu.shotCountScreen(), liu.shotTrackingDeg(0)) == (1, pytest.approx(90))
        assert (ai.shotAlert(0), ai.shotAlert(1), ai.shotVel(0)) == (30000, -1, 20)
        with pytest.raises(IndexError, match="no entry 1 in a list of 1"):
            liu.shotX(1)

    fly(script, args=EXACT)


def test_a_new_ship_s_shield_is_down_only_for_shots_until_the_script_takes_it(fly):
    def script():
        yield from wait(40)
        assert ai.selfShield() == 1
        ai.fireShot()
        yield from wait(5)
        assert (liu.shotCountScreen(), ai.selfShield()) == (1, 1)
        liu.shield()
        yield from wait(2)
        assert ai.selfShield() == 0
        ai.shield(1)
        yield from wait(5)
        assert ai.selfShield() == 1

    fly(script, "-allowShields")


def test_connecticut_s_shield_takes_any_arguments(fly):
    def script():
        for arguments, is_up in [(("up", 2), 1), ((None,), 0), ((1,), 1), ((), 0)]:
            ai.shield(*arguments)
            yield from wait(3)
            assert ai.selfShield() == is_up

    fly(script, "-allowShields")


@pytest.mark.parametrize(
    "press",
    [
        liu.refuel,
        liu.connector,
        lambda: (ai.refuel(0), ai.refuel(1)),
        lambda: (ai.connector(0), ai.connector(1)),
    ],
)
def test_a_ship_that_keeps_pressing_refuels_once_it_comes_near_a_station(fly, press):
    def script():
        yield from wait(3)
        for _ in range(70):
            press()
            yield
        assert liu.selfFuel() > 320

    shaft = ".._..\n" + ".....\n" * 6 + "...#.\n" + ".....\n" * 12
    fly(script, "-gravity -0.15 -initialFuel 300", grid=shaft)


@pytest.mark.parametrize("press", [liu.refuel, liu.connector, lambda: ai.refuel(1)])
def test_the_same_key_takes_a_ball_in_tow(fly, press):
    def script():
        for _ in range(60):
            press()
            yield
        assert ai.ballY() > 150

    shaft = ".......\n" * 16 + ".1.*2..\n" + ".......\n"
    fly(script, "-teamPlay -gravity 0.2", ["-team", "1"], grid=shaft)


def test_liu_s_lock_moves_once_in_a_frame_and_connecticut_s_with_each_call(fly, other):
    def script():
        yield from wait(10)
        for call, moves in [(liu.lockNext, True), (liu.lockPrev, True), (ai.lockNext, False)]:
            before = liu.getLockId()
            call()
            call()
            yield from wait(3)
            assert (liu.getLockId() != before) == moves

    grid = ROOM.replace("!", "_").replace("q", "_")
    fly(script, grid=grid, others=other("0") * 2)


def test_absent_things_give_connecticut_s_sentinels(fly):
    def script():
        yield
        assert ai.closestShipId() == ai.aimdir(0) == ai.closestRadarX() == ai.closestItemX() == -1
        assert ai.enemyDistance(0) == ai.enemyDistanceId(-1) == 9999
        assert ai.enemyDistanceId(7) == ai.enemySpeed(-1) == ai.screenEnemyXId(7) == -1
        assert (ai.enemyTrackingDegId(-1), ai.enemyName(0), ai.enemyShield(0)) == (None, "", 255)

    fly(script)


def test_a_motionless_enemy_can_be_aimed_at_and_its_death_is_told(fly, other):
    def script():
        yield from wait(3)
        foe, bearing = ai.closestShipId(), 90 if ai.selfY() < 200 else 270
        assert (ai.enemyDistance(0), ai.aimdir(0), ai.enemyNameId(foe)) == (105, bearing, "Other")
        assert math.isnan(ai.enemyTrackingDegId(foe))
        assert ai.enemyTrackingDeg(0) == 90
        assert [liu.playerName(0), liu.playerName(1)] == ["Me", "Other"]
        while ai.selfHeadingDeg() != bearing:
            liu.turnToDeg(bearing)
            yield
        ai.fireShot()
        yield from wait(10)
        assert ai.scanGameMsg(0) == "Other was killed by a shot from Me."
        assert (ai.selfScore(), ai.hudScore(0), ai.enemyLivesId(foe)) == (10, "10.00", 1)

    fly(script, args=["-name", "me", *EXACT], grid=ROOM.replace("!", "_"), others=other("0"))


def test_an_enemy_s_reload_is_counted_from_its_shot(fly, other):
    def script():
        seen = []
        for _ in range(26):
            seen.append(ai.enemyReload(0))
            yield
        start = seen.index(9)
        assert seen[start : start + 11] == [9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 9]

    grid = ROOM.replace("q", "_")
    fly(script, "-fireRepeatRate 10", grid=grid, others=other("ai.fireShot()"))


def test_the_predictions():
    assert _foresight.alert((100, 30), (-10, 0)) == 30 + 5 * 10
    assert _foresight.alert((100, 30), (10, 0)) == _foresight.alert((5, 0), (-10, 0)) == 30000
    assert _foresight.lead((100, 0), (0, 10), 20) == 30
    assert _foresight.lead((0, -100), (-10, -3), 20) == 240
    assert _foresight.lead((100, 0), (0, 21), 20) == _foresight.lead((9, 0), (21, 0), 20) == -1
    assert [ai.angleDiff(0, it) for it in (180, -180, 190, 540, 10.9)] == [180, -180, -170, 180, 10]
    assert (liu.angleDiffDeg(10, 350), liu.angleAddXdeg(100, 64)) == (20, 36)
    assert (ai.angleAdd(-350, -20), ai.angleAdd(350, 20)) == (-10, 10)


def test_the_map_and_its_walls(fly):
    def script():
        yield
        assert (ai.selfX(), ai.selfY()) == (122, 122)
        # The target is no wall, and the slant is a whole one.
        assert [ai.wallFeeler(500, it) for it in (0, 90, 180, -90.0)] == [158, 263, 88, 88]
        assert (ai.wallFeeler(50, 0, 1, 1), liu.wallFeelerDeg(50, 0)) == (50, -1)
        assert (ai.wallBetween(0, -5, 0, -50), liu.wallBetween(0, -5, 0, -50)) == (-1, 1)
        cells = [(1, 1), (0, 1), (12, 10), (11, 3), (3, 3), (3, 6)]
        assert [liu.mapData(*it) for it in cells] == [0, 1, 2, 3, 30, 70]
        assert (liu.targetX(0), liu.targetY(0), liu.targetDamage(0)) == (122, 227, 10)
        assert (liu.fuelstationBlockX(0), liu.fuelstationFuel(0)) == (11, 20)
        assert (liu.getOption("MAPWIDTH"), liu.getOption("shotmass")) == (14, 0.1)
        with pytest.raises(TypeError, match="did you mean gravity"):
            liu.getOption("gravty")

    fly(script)


@pytest.mark.parametrize("flags", ["-edgeWrap", "+edgeWrap"])
@pytest.mark.parametrize("far", [1e6, 1e12, 1e15])
def test_a_line_may_have_any_finite_length(fly, flags, far):
    def script():
        yield
        for feel in (ai.wallFeeler, liu.wallFeelerDeg):
            assert [feel(far, 0), feel(far, 90), feel(-far, 0)] == [158, 263, 88]
        for feel in (ai.wallFeelerRad, liu.wallFeelerRad):
            assert feel(far, math.pi / 2) == 263
            with pytest.raises(ValueError, match="finite"):
                feel(100, math.nan)
        for between in (ai.wallBetween, liu.wallBetween):
            assert between(122, 122, far, 122) == 158
            assert between(far, -far, far, -far) == -1
            assert between(122, 122, -1.7e308, 1.7e308) == pytest.approx(88 * 2**0.5, abs=2)
            with pytest.raises(ValueError, match="finite"):
                between(0, 0, math.inf, 0)
        if flags == "+edgeWrap":
            assert ai.wallBetween(-far, 122, far, 122) == pytest.approx(far)
            assert (ai.wallBetween(-5, 122, -far, 122), liu.wallBetween(far, 0, 0, 0)) == (-1, 1)

    fly(script, flags)


@pytest.mark.parametrize("flags", ["-edgeWrap", "+edgeWrap"])
def test_a_feeler_meets_what_a_walk_over_every_pixel_meets(fly, flags):
    dice = random.Random(1)
    rows = [dice.choices(" xq", [20, 1, 1], k=14) for _ in range(12)]
    rows[5][5] = "_"

    def walk(x1, y1, x2, y2):
        steps = max(abs(x2 - x1), abs(y2 - y1))
        for step in range(1, steps + 1):
            x, y = (
                a + int(math.copysign((abs(b - a) * step + steps // 2) // steps, b - a))
                for a, b in ((x1, x2), (y1, y2))
            )
            is_there = flags == "-edgeWrap" or (0 <= x < 14 * 35 and 0 <= y < 12 * 35)
            if is_there and rows[11 - y // 35 % 12][x // 35 % 14] in "xq":
                return math.hypot(x - x1, y - y1)
        return -1

    def script():
        yield
        for _ in range(500):
            ends = [dice.choice([dice.randint(-200, 700), 35 * dice.randint(0, 9)]) for _ in "xyxy"]
            assert ai.wallBetween(*ends) == pytest.approx(walk(*ends)), ends

    fly(script, flags, grid="".join("".join(row) + "\n" for row in rows))


def test_feelers_find_the_walls_of_a_polygon_map(fly):
    def script():
        yield
        down, up = ai.wallFeeler(5000, 270), ai.wallFeeler(5000, 90)
        assert 0 < down < 35 < up < 5000
        assert ai.wallFeeler(up - 1, 90) == up - 1
        columns = range(liu.mapWidthBlocks())
        assert {liu.mapData(it, ai.selfY() // 35 + 1) for it in columns} == {0, 1, 2}

    fly(script, "-map grotto")


def test_chat_commands_and_changes_of_option(fly):
    def script():
        for number in range(10):
            liu.talk(f"me:line {number}")
        yield from wait(40)
        assert [liu.scanTalkMsg(it) for it in (0, 7, 8)] == [
            "line 9 [Me]:[Me]",
            "line 2 [Me]:[Me]",
            "",
        ]
        liu.removeTalkMsg(0)
        assert (liu.scanTalkMsg(0), liu.scanTalkMsg(1)) == ("", "line 8 [Me]:[Me]")
        liu.talk("/set shotSpeed 33")
        liu.talk("/get shotspeed")
        yield from wait(20)
        assert ai.scanMsg(0) == "The value of shotspeed is 33. [*Server reply*]"
        assert liu.getOption("shotSpeed") == 33

    fly(script, args=["-name", "Me"])


def test_the_rounds_of_a_course_s_server_end_and_can_be_reset(fly, other):
    def script():
        yield from wait(120)
        assert bot.news.count("Time is up.") == 1
        ai.talk("/password test")
        ai.talk("/reset all")
        yield from wait(10)
        assert ai.scanMsg(1) == "You are an operator now. [*Server reply*]"
        assert ai.scanMsg(0) == " < Total reset by Bot! >"

    flags = "-limitedLives -worldLives 0 -maxRoundTime 5 -roundsToPlay 2 -password test -fps 20"
    fly(script, flags, grid=ROOM.replace("!", "_"), others=other("0"))


def test_a_bot_that_waits_is_not_taken_for_absent(fly, other):
    def script():
        yield from wait(200)
        assert (liu.pausedCountServer(), ai.selfAlive()) == (0, 1)

    fly(script, "-maxIdleTime 10", grid=ROOM.replace("!", "_"), others=other("0"))


def test_another_thread_can_make_calls_while_the_game_waits(fly, monkeypatch):
    exchange, answers = _lockstep.Game.exchange, []

    def meddle():
        liu.talk("hello")
        answers.append((liu.getOption("mapWidth"), liu.mapData(0, 1), liu.playerCountServer()))

    def exchange_beside_a_thread(game, sent):
        if bot.has_joined:
            thread = threading.Thread(target=meddle)
            thread.start()
            thread.join()
        return exchange(game, sent)

    def script():
        yield from wait(8)
        assert (answers[-1], liu.scanTalkMsg(0)) == ((14, 1, 1), "hello [Bot]")

    monkeypatch.setattr(_lockstep.Game, "exchange", exchange_beside_a_thread)
    fly(script)


def test_a_call_that_is_left_out_says_so():
    with pytest.raises(NotImplementedError, match="radarType is left out"):
        liu.radarType(0)
