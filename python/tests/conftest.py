import subprocess
import sysconfig
from pathlib import Path

import pytest


@pytest.fixture
def command(tmp_path):
    """Runs the installed `reversi` command in a temporary folder."""

    def run(*args, check=True, **options):
        program = Path(sysconfig.get_path("scripts"), "reversi")
        return subprocess.run(
            [program, *map(str, args)], cwd=tmp_path, capture_output=True, text=True, check=check, **options
        )

    return run
