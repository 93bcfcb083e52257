import os
import re
import signal
import subprocess
import sys

import pytest

# A shell's background job starts with Ctrl-C ignored, and two tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Starts `xpilots` on loopback with these flags, and gives its port."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    processes = []

    def start(flags):
        program = "import xpilot._programs as it; it.xpilots()"
        words = [sys.executable, "-c", program, "-serverHost", "127.0.0.1", "-port", "0"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        process = subprocess.Popen(
            [*words, *flags.split()], env=environment, stdout=subprocess.PIPE, text=True
        )
        processes.append(process)
        return int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])

    yield start
    for process in processes:
        process.terminate()
        process.communicate()
