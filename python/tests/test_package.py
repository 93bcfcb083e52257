"""What the installed package brings beside its environments."""

import signal
import subprocess
import sys
import sysconfig
import urllib.request
from importlib.metadata import distribution
from pathlib import Path
from re import search

import pytest

import xpilot


def test_it_is_typed_and_has_its_notices():
    files = {file.name for file in distribution("xpilot").files}
    assert {"py.typed", "_native.pyi", "LICENSE"} <= files
    assert distribution("xpilot").version == xpilot.__version__


def test_it_has_one_command_and_no_bill_of_materials():
    assert [it.name for it in distribution("xpilot").entry_points] == ["xpilots"]
    assert not any("sboms" in file.parts for file in distribution("xpilot").files)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_the_server_shows_its_page_and_stops_cleanly(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    program = Path(sysconfig.get_path("scripts"), "xpilots")
    command = [program, "-serverHost", "127.0.0.1", "-port", "0", "-webPort", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            assert "Listening on 127.0.0.1" in server.stdout.readline()
            link = search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(link, timeout=30) as page:
                assert b"<canvas" in page.read()
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate(timeout=30)[1]
    assert server.returncode == 0
    assert subprocess.run([program, "-no-such-flag"], **pipes).returncode == 2
