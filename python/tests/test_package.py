"""The command that the wheel installs, and the guide."""

import re
import runpy
from importlib.metadata import version
from pathlib import Path

from gymnasium.utils.env_checker import check_env

import reversi_engine as rv

GUIDE = Path(__file__).parents[2] / "docs/guide/train-an-agent.md"


def test_the_command_plays_matches_serves_a_pipe_and_reports_errors(command):
    assert "hard against medium" in command("match", "hard", "medium", "--games", 4).stdout
    assert command(input="moves\n").stdout == "ok moves=d3,c4,f5,e6\n"
    assert "easy is fit for a match" in command("check", "easy").stdout
    assert command("match", "hard", check=False).returncode == 2
    assert command("solve", "absent", check=False).returncode == 1


def test_everything_public_has_a_docstring():
    members = [getattr(rv, name) for name in rv.__all__ if name != "PASS"]
    members += [value for kind in (rv.Game, rv.Engine) for name, value in vars(kind).items() if name[0] != "_"]
    assert [member for member in members if not member.__doc__] == []


def test_the_guide_runs_and_its_model_learns(tmp_path):
    script = tmp_path / "guide.py"
    script.write_text("".join(re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)))
    names = runpy.run_path(script)
    assert names["rating"].low > 400
    assert names["mcts_rating"].games == 32
    assert names["duel"].low > 0
    check_env(names["Reversi"](), skip_render_check=True)


def test_the_version_is_the_commands(command):
    assert command("--version").stdout.split()[1] == rv.__version__ == version("reversi-engine")
