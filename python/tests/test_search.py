"""Solving, scoring and rating."""

import json
import signal
import sys
import threading
import time

import numpy as np
import pytest

import reversi_engine as rv

END = "--XOOOOX-OOOOOX-XOXOOOX-XOOXXOXXOOOOXOX--OOXOXX---OXXXX---OOOOO- X"


def first_move(boards, mask):
    return mask.argmax(axis=1)


def test_the_solver_and_the_scores_of_the_moves_agree():
    data = rv.self_play(10, 2, seed=1)
    boards = data.boards[(data.boards == 0).sum(axis=(1, 2)) <= 12]
    scores = rv.score_moves(boards, level=60)
    assert scores.dtype == np.float32 and (np.isnan(scores) == ~rv.legal(boards)).all()
    assert (np.nanmax(scores, axis=1) == rv.solve(boards)).all()
    assert rv.solve([rv.Game(END).board]).tolist() == [2]
    assert rv.Engine().solve(rv.Game(END)) == ("a1", 2) == rv.Engine("hard").hint(rv.Game(END), 1)[0]


def test_scores_do_not_depend_on_the_threads_or_the_order():
    boards = rv.self_play(3, 2, seed=2).boards
    order = np.random.default_rng(1).permutation(len(boards))
    expected = rv.score_moves(boards, level=6, threads=1)
    np.testing.assert_array_equal(rv.score_moves(boards[order], level=6, threads=3), expected[order])


@pytest.mark.parametrize(
    "endless",
    [
        lambda: rv.solve(rv.start(5)),
        lambda: rv.score_moves(rv.start(5), level=60),
        lambda: rv.self_play(5, level=60),
        lambda: rv.Engine().solve(rv.Game()),
        lambda: rv.solve(rv.start(1), threads=1),
        lambda: rv.agent(60)(rv.start(3)),
        lambda: rv.match(60, first_move),
        lambda: rv.rate(60),
    ],
)
def test_ctrl_c_ends_a_search_during_which_other_threads_run(endless):
    def interrupt():
        time.sleep(0.2)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        endless()


def test_progress_is_shown_or_passed_to_a_function(capsys):
    calls = []
    rv.score_moves(rv.start(3), 1, progress=lambda *counts: calls.append(counts))
    assert calls[-1] == (3, 3)
    rv.self_play(2, 1, progress=True)
    assert capsys.readouterr().err.endswith("2 of 2 games\n")


def test_an_agent_gets_the_rating_that_the_command_gives_the_same_bot(command, tmp_path):
    sizes = []

    def agent(boards, mask):
        sizes.append(len(boards))
        return first_move(boards, mask)

    rating = rv.rate(agent, seed=1)
    assert max(sizes) == 32 and rating.low < rating.elo < rating.high
    assert rv.rate(first_move, seed=1, threads=1) == rating
    (tmp_path / "bot.py").write_text("import sys\nfor line in sys.stdin: print(line.split()[3], flush=True)")
    printed = json.loads(command("rate", f"bot:'{sys.executable}' bot.py", "--seed", 1, "--json").stdout)
    for name in ["elo", "low", "high", "games", "nearest", "scale"]:
        assert getattr(rating, name) == printed[name]


def test_an_agent_can_be_given_each_games_history():
    def agent(boards, mask, histories):
        replayed = rv.start(1)
        for action in histories[0]:
            replayed = rv.step(replayed, [action])
        assert (replayed[0] == boards[0]).all()
        return first_move(boards, mask)

    assert rv.rate(agent, games=4, seed=1, history=True).games == 4


def test_an_agents_faults_reach_the_caller():
    with pytest.raises(ZeroDivisionError):
        rv.rate(lambda boards, mask: 1 / 0)
    with pytest.raises(ValueError, match=r"row 0: the action 27 \(d4\) is illegal.* on the board [-XO]{64} [XO]"):
        rv.rate(lambda boards, mask: [27] * len(boards))
    with pytest.raises(ValueError, match="16 boards, but 1 actions from the agent"):
        rv.rate(lambda boards, mask: [19])


def test_a_bound_is_not_given_as_a_rating():
    rating = rv.rate(first_move, games=1, seed=1)
    assert (rating.elo, rating.nearest) == (None, None) and [rating.low, rating.high].count(None) == 1
    assert str(rating).startswith(("at most", "at least"))


def test_a_progress_function_may_raise_or_search():
    boards = rv.self_play(2, 1, seed=1).boards
    with pytest.raises(ZeroDivisionError):
        rv.score_moves(boards, level=60, progress=lambda done, total: 1 / 0)
    inner = []
    outer = rv.score_moves(boards, 8, threads=1, progress=lambda *_: inner.append(rv.score_moves(boards[:1], 8)))
    np.testing.assert_array_equal(inner[0], outer[:1])


def test_one_board_at_a_time_gets_the_scores_of_the_batch():
    boards = rv.self_play(2, 2, seed=3).boards
    for level in (1, 5):
        singles = np.vstack([rv.score_moves(board[None], level) for board in boards])
        np.testing.assert_array_equal(singles, rv.score_moves(boards, level))


def test_the_hints_of_a_named_level_come_from_the_level_that_the_docstring_names():
    game = rv.Game("f5d6c3")
    assert "level 8 judges" in rv.Engine.hint.__doc__
    assert rv.Engine("hard", seed=1).hint(game) == rv.Engine(8, seed=1).hint(game) != rv.Engine(2, seed=1).hint(game)
