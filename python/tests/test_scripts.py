"""Whole scripts for libpyAI, started as their users start them."""

import ast
import os
import signal
import subprocess
import sys
import textwrap

import pytest

from libpyAI import _dialect

FIGHTER = """
    import random
    import libpyAI as ai

    def loop():
        ai.thrust(random.random() < 0.3)
        ai.turnToDeg(ai.aimdir(0))
        ai.fireShot()
        print(ai.selfX(), ai.selfY(), ai.selfScore(), ai.shotAlert(0), file=log)

    log = open(__import__("sys").argv[1], "w")
    ai.start(loop, ["-name", "Twin", "-join", "localhost", "-showHUD", "no"])
    log.close()
"""
LOCKSTEP = ["-m", "libpyAI", "-map", "citadel", "-maxRobots", "0"]


@pytest.fixture
def python(tmp_path):
    def run(*words, wait=True, **scripts):
        for name, text in scripts.items():
            (tmp_path / f"{name}.py").write_text(textwrap.dedent(text))
        process = subprocess.Popen(
            [sys.executable, "-u", *words],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        return (*process.communicate(timeout=120), process.returncode) if wait else process

    return run


@pytest.mark.parametrize(
    ("source", "dialect"),
    [
        ("ai.selfX()", "connecticut"),
        ("ai.turnToRad(enemySpeed)", "liu"),
        ("ai.aimdir(self.itemX)  # ai.turnToRad", "connecticut"),
        ("import libpyAI as x\nx.shipX(0)", "liu"),
        ("from libpyAI import *\ndef aimdir(): 0\naimdir()\nitemX(0)", "liu"),
        ("self.ai.thrust()", "liu"),
        ("ai.thrust(1); ai.start(f, ['-turnResistance', '0'])", "connecticut"),
        ("ai.turnToDeg(9); ai.start(f, ['-turnResistance', '0'])", "liu"),
    ],
)
def test_the_dialect_is_told_from_the_source(source, dialect):
    assert _dialect.of_source([ast.parse(source)]) is _dialect.NAMES[dialect]


def test_an_imported_helper_tells_the_dialect_unless_the_user_does(python):
    scripts = {
        "helper": "import libpyAI as ai\ndef aim(): ai.turnToRad(0)",
        "bot": "import helper, libpyAI\nprint(libpyAI.radToDeg(1))\nlibpyAI.turnToRad",
    }
    assert python("bot.py", **scripts)[0].startswith("57.29")
    out, errors, _ = python(*LOCKSTEP, "--dialect", "Connecticut", "bot.py")
    assert out == "57\n"
    assert "turnToRad is only in the dialect liu" in errors


def test_a_seed_repeats_a_game_of_several_scripts(python, tmp_path):
    def game(seed):
        words = ["--seed", seed, "--frames", "300", "--with", "bot.py b", "bot.py", "a"]
        assert python(*LOCKSTEP, "-maxRobots", "4", *words, bot=FIGHTER)[2] == 0
        return [(tmp_path / name).read_text().splitlines() for name in "ab"]

    first = game("1")
    assert len(first[0]) == 300
    assert len(set(first[1])) > 100
    assert first == game("1")
    assert first != game("2")


def test_a_teacher_gives_an_order_and_the_game_is_recorded(python, tmp_path):
    teacher = """
        import libpyAI as ai
        def tick():
            if ai.scanTalkMsg(0) == "start-mission 7 [Stub]:[Teacherbot]":
                ai.removeTalkMsg(0)
                ai.talk("Stub:move-to-pass 10 20")
        ai.start(tick, ["-name", "Teacherbot"])
    """
    pupil = """
        import libpyAI as ai
        said = False
        def tick():
            global said
            try:
                said = said or not ai.talk("teacherbot:start-mission 7")
                if "[Teacherbot]:[Stub]" in ai.scanTalkMsg(0):
                    print(ai.scanTalkMsg(0))
                    ai.quitAI()
            except:
                pass
        ai.start(tick, ["-name", "Stub", "-join", "-turnResistance", "0"])
        print("quitAI returned")
    """
    words = ["--frames", "99", "-recordFile", "game.xpr", "--with", "teacher.py", "pupil.py"]
    out, _, status = python(*LOCKSTEP, *words, teacher=teacher, pupil=pupil)
    assert (out, status) == ("move-to-pass 10 20 [Teacherbot]:[Stub]\n", 0)
    verify = "import sys, xpilot._native as it; sys.exit(it.xp_replay(sys.argv))"
    assert python("-c", verify, "--verify", "game.xpr")[1:] == ("", 0)


def test_connecticut_s_bot_shows_an_error_once_and_flies_on_to_its_quit(python):
    bot = """
        import libpyAI as ai
        frames = []
        def loop():
            frames.append(ai.selfHeadingDeg())
            if len(frames) < 4:
                ai.turnLeft(1)
                1 / 0
            if len(frames) == 9:
                ai.quitAI()
        print(ai.start(loop, []), len(frames), len(set(frames)))
    """
    out, errors, status = python(*LOCKSTEP, "bot.py", bot=bot)
    assert (out, errors.count("ZeroDivisionError"), status) == ("0 9 1\n", 1, 1)
    assert "failed in 3 frames" in errors


@pytest.mark.parametrize(
    ("words", "line", "complaint"),
    [
        ([], "ai.start(lambda: ai.shipX(9))", "no entry 9"),
        ([], "ai.start(lambda: ai.wallFeller(ai.aimdir(0)))", "did you mean wallFeeler?"),
        ([], "ai.start(print, ['-nmae', 'x'])", "did you mean `-name`?"),
        (["-gravty", "0"], "ai.start(print)", "did you mean `-gravity`?"),
        (["-map", "nowhere"], "ai.start(print)", "nowhere"),
        (["--with", "missing.py"], "", "there is no file 'missing.py'"),
        (["--with", "bad.py"], "ai.start(print)", "bad.py ended with status 3"),
    ],
)
def test_mistakes_are_named(python, words, line, complaint):
    bot = f"import libpyAI as ai\n{line}"
    _, errors, status = python(*LOCKSTEP, *words, "bot.py", bot=bot, bad="raise SystemExit(3)")
    assert status != 0
    assert complaint in errors


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_live_script_that_catches_everything_is_stopped_by_ctrl_c(python, server):
    port = server("-switchBase 1 -noQuit +reportToMetaServer -maxClientsPerIP 500 -fps 32")
    bot = f"""
        import time
        import libpyAI as ai
        def tick():
            try:
                print(ai.getOption("switchBase"), ai.getOption("framesPerSecond"), ai.selfName())
                time.sleep(60)
            except:
                pass
        ai.start(tick, ["-name", "Stub", "-join", "-port", "{port}"])
    """
    process = python("bot.py", wait=False, bot=bot)
    try:
        assert process.stdout.readline() == "1.0 32 Stub\n"
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=30)[1]
    finally:
        process.kill()
