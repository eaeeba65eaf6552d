"""Data sets."""

import json
import pickle

import numpy as np
import pytest

import reversi_engine as rv

GAMES = """black,white,date,moves
Ann Lee,Bo,2020,d3c3b3d2e1d6d7e3f4
Bo,Ann Lee,2024,f5d6c3
"""


def test_self_play_gives_varied_whole_games_with_their_labels():
    data = rv.self_play(games=200, level=2, seed=1)
    after = rv.step(data.boards, data.actions)
    last = np.append(np.diff(data.game) == 1, True)
    assert (after[~last] == data.boards[1:][~last[:-1]]).all()
    assert not rv.legal(after[last]).any()
    assert (data.outcomes[last] == -rv.solve(after[last])).all()
    assert (data.scores[last] == data.outcomes[last]).all() and np.isfinite(data.scores).all()
    assert (data.outcomes[:-1] == -data.outcomes[1:])[~last[:-1]].all()
    assert len({data.actions[data.game == game].tobytes() for game in range(200)}) == 200


def test_a_seed_gives_the_same_games_on_any_threads(tmp_path):
    few, more = rv.self_play(6, 4, seed=7, threads=1), rv.self_play(9, 4, seed=7, threads=4)
    np.savez(tmp_path / "few.npz", **few)
    for name, array in np.load(tmp_path / "few.npz").items():
        assert (more[name][: len(few)] == array).all()
    assert rv.self_play(1, 4, seed=8).actions.tolist() != few.actions[few.game == 1].tolist()


def test_games_are_selected_as_on_the_command_line(tmp_path):
    path = tmp_path / "games.csv"
    path.write_text(GAMES)
    data = rv.read_positions(path)
    assert data.game.tolist() == [0] * 9 + [1] * 3
    assert data.outcomes[:2].tolist() == [64, -64] and np.isnan(data.outcomes[9:]).all()
    assert data.actions[9:].tolist() == [37, 43, 18]
    assert len(rv.read_positions(path, player="lee", color="white")) == 3
    assert len(rv.read_positions(path, years=(2019, 2021))) == 9
    assert len(rv.read_positions(str(path), reaches="d3c5")) == 3
    assert len(rv.read_positions([path, path], empties=(59, 60), unique=True)) == 2
    assert rv.read_positions([path, path]).game.max() == 3


def test_a_bad_game_is_an_error_or_a_warning_that_names_its_line(tmp_path):
    path = tmp_path / "games.csv"
    path.write_text(GAMES + "Cy,Bo,2024,f5f5\n")
    with pytest.raises(ValueError, match="games.csv, line 4"):
        rv.read_positions(path)
    with pytest.warns(UserWarning, match="line 4"):
        assert len(rv.read_positions(path, skip_errors=True)) == 12
    with pytest.raises(FileNotFoundError):
        rv.read_positions(tmp_path / "absent")


@pytest.mark.parametrize("to", ["jsonl", "csv"])
def test_positions_keep_their_games_through_the_commands(command, tmp_path, to):
    command("match", "easy", "random", "--games", 4, "--seed", 1, "--concurrency", 1, "--out", "match")
    (tmp_path / "set").write_text(command("convert", "match", "--positions", "--empties", "5-6", "--to", to).stdout)
    whole, exported = rv.read_positions(tmp_path / "match", empties=(5, 6)), rv.read_positions(tmp_path / "set")
    for name in ["boards", "actions", "outcomes", "game"]:
        assert (exported[name] == whole[name][whole.actions != rv.PASS]).all()
    solved = [json.loads(line) for line in command("solve", "set", "--json").stdout.splitlines()]
    assert [it["game"] for it in solved] == exported.game.tolist()
    assert [it["score"] for it in solved] == rv.solve(exported.boards).tolist()


def test_the_random_moves_of_self_play_are_marked():
    data = rv.self_play(20, 1, seed=1, random_moves=7)
    ply = np.arange(len(data)) - np.searchsorted(data.game, data.game)
    assert (data.random == (ply < 7)).all()
    chosen = data[~data.random]
    scores = rv.score_moves(chosen.boards, level=1)
    assert (scores[np.arange(len(chosen)), chosen.actions] == np.nanmax(scores, axis=1)).all()


def test_rows_are_picked_as_from_an_array():
    data = rv.self_play(4, 1, seed=1)
    for index in [slice(10), slice(None, None, -3), data.game < 3, [5, 0, 5], np.int64(-1), []]:
        picked = data[index]
        for name in data:
            assert picked[name].tobytes() == data[name][index].tobytes() and len(picked[name]) == len(picked)
    with pytest.raises(IndexError):
        data[len(data)]
    with pytest.raises(IndexError):
        data[None]


def test_a_data_set_that_was_stored_without_random_opens():
    data = rv.self_play(1, 1, seed=1)
    del vars(data)["random"]
    for opened in [rv.Positions(**vars(data)), pickle.loads(pickle.dumps(data))]:
        assert opened.random.tolist() == [False] * len(data) and len(opened[:3]) == 3


@pytest.mark.parametrize(("seed", "fraction"), [(1, 0.1), (2, 0.5), (3, 0.9)])
def test_a_split_has_no_position_on_both_sides_under_any_symmetry(seed, fraction):
    data = rv.self_play(200, 1, seed=seed, random_moves=4)
    train, test = data.split(fraction, seed=seed)
    assert len(train) + len(test) == len(data) and len(test) / len(data) == pytest.approx(fraction, abs=0.02)
    images = [np.rot90(boards, turns, (1, 2)) for boards in [test.boards, test.boards[:, ::-1]] for turns in range(4)]
    assert {it.tobytes() for it in train.boards}.isdisjoint(it.tobytes() for it in np.vstack(images))
    # What a test game leaves in the training set is there anyway, from a training game.
    is_held_out = np.isin(train.game, test.game)
    others = {it.tobytes() for k in range(8) for it in rv.transform(train.boards[~is_held_out], k)}
    assert all(it.tobytes() in others for it in train.boards[is_held_out])
    assert (data.split(fraction, seed=seed)[1].game == test.game).all()


def test_a_split_that_cannot_be_made_is_refused():
    data = rv.self_play(1, 1, seed=1)
    for few in [data, data[:0]]:
        with pytest.raises(ValueError, match="too few different games"):
            few.split()
    with pytest.raises(ValueError, match="between 0 and 1, not 10"):
        data.split(10)
