import subprocess
import sysconfig
from pathlib import Path

import pytest


@pytest.fixture
def command(tmp_path):
    """Runs the installed `reversi` command in a temporary folder."""

    def run(*args, **options):
        program = Path(sysconfig.get_path("scripts"), "reversi")
        options = {"cwd": tmp_path, "capture_output": True, "text": True, "check": True} | options
        return subprocess.run([program, *map(str, args)], **options)

    return run
