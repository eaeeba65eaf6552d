"""Matches, levels as agents, and the size of an agent's batches."""

import json
import pickle

import numpy as np
import pytest

import reversi_engine as rv


class FirstMove:
    def __init__(self):
        self.sizes = []

    def __call__(self, boards, mask):
        self.sizes.append(len(boards))
        assert not mask[:, rv.PASS].any()
        return mask.argmax(axis=1)


def last_move(boards, mask):
    return 64 - mask[:, ::-1].argmax(axis=1)


@pytest.mark.parametrize("levels", [("skill-6", "medium"), ("hard", "skill-14")])
def test_a_match_of_levels_is_the_commands_match(command, levels):
    flags = ["--games", 41, "--seed", 5, "--openings", "balanced"]
    printed = json.loads(command("match", *levels, *flags, "--json").stdout)["pairings"][0]
    result = rv.match(*levels, games=41, seed=5)
    for name in ["games", "wins", "draws", "losses", "elo", "los", "mean_margin"]:
        assert getattr(result, name) == pytest.approx(printed[name])
    assert [result.low, result.high] == pytest.approx(printed["elo_interval"])
    assert rv.match(*map(rv.agent, levels), games=41, seed=5, batch=7, threads=3) == result


def test_a_level_gets_the_rating_that_the_command_gives_it(command):
    printed = json.loads(command("rate", "skill-19", "--games", 40, "--seed", 2, "--json").stdout)
    rating = rv.rate("skill-19", games=40, seed=2)
    assert [rating.elo, rating.low, rating.high] == [printed[name] for name in ["elo", "low", "high"]]


def test_openings_are_paired_so_that_an_agent_ties_with_itself():
    result = rv.match(last_move, last_move, games=60)
    assert (result.wins, result.elo, result.mean_margin) == (result.losses, 0, 0)
    assert rv.match(last_move, last_move, games=60, seed=result.seed) == result
    assert "last_move against last_move-2" in str(result)


def test_a_match_is_the_same_at_any_batch_size_and_mirrored_for_the_other_side():
    agent = FirstMove()
    result = rv.match(agent, last_move, games=50, seed=1, batch=3, threads=8)
    assert max(agent.sizes) == 3 and rv.match(agent, last_move, games=50, seed=1) == result
    mirrored = rv.match(last_move, agent, games=50, seed=1)
    assert (mirrored.losses, mirrored.draws, -mirrored.high) == (result.wins, result.draws, pytest.approx(result.low))


def test_an_agent_can_get_512_boards_at_once():
    rated, matched = FirstMove(), FirstMove()
    assert rv.rate(rated, games=600, seed=1, batch=512).games == 600
    assert rv.match(matched, "easy", games=600, seed=1, batch=512).games == 600
    assert max(rated.sizes) == max(matched.sizes) == 512


def test_a_small_batch_does_not_change_a_rating():
    agent = FirstMove()
    assert rv.rate(agent, games=70, seed=1, batch=5) == rv.rate(FirstMove(), games=70, seed=1)
    assert max(agent.sizes) == 5


def test_one_agent_of_a_match_can_ask_for_histories():
    def replaying(boards, mask, histories):
        game = rv.Game()
        for action in histories[-1]:
            game.play(action)
        assert (game.board == boards[-1]).all()
        return last_move(boards, mask)

    assert rv.match(last_move, replaying, games=4, history=(False, True)).games == 4


def test_a_fault_in_a_match_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        rv.match("easy", lambda boards, mask: 1 / 0)
    with pytest.raises(ValueError, match=r"row 0: the action 27 \(d4\) is illegal"):
        rv.match(last_move, lambda boards, mask: [27] * len(boards))
    with pytest.raises(ValueError, match="is not a level"):
        rv.match("easy", "strongest")
    with pytest.raises(TypeError, match="b must be a level, or a function"):
        rv.match("easy", None)
    with pytest.raises(ValueError, match="batch must be from 1"):
        rv.match("easy", "easy", batch=0)


@pytest.mark.parametrize("level", ["random", "easy", "medium", "hard", "minmax", "skill-5", 3])
def test_a_level_plays_whole_games_as_an_agent_and_a_seed_repeats_them(level):
    agent, twin, boards = rv.agent(level, seed=1), rv.agent(level, seed=1, threads=1), rv.start(6)
    while not rv.result(boards)[0].all():
        actions = agent(boards, rv.legal(boards))
        twin = pickle.loads(pickle.dumps(twin))
        assert (twin(boards) == actions).all()
        boards = rv.step(boards, actions)
    assert (agent(boards) == rv.PASS).all()


def test_a_level_as_an_agent_plays_as_that_level_does():
    boards = rv.self_play(1, 1, seed=1).boards
    engine = rv.Engine("hard")
    assert (rv.step(boards, rv.agent("hard")(boards)) == rv.step(boards, [engine.choose(it) for it in boards])).all()
    varied = rv.agent("random", seed=1)
    first, second = varied(rv.start(100)), varied(rv.start(100))
    assert len(set(first)) == 4 and (first != second).any()
    with pytest.raises(ValueError, match="mask must be legal"):
        varied(rv.start(1), np.zeros((1, 65), bool))
