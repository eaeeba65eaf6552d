"""The rules on batches, and what happens to bad arguments."""

import copy
import pickle
from xml.etree import ElementTree

import numpy as np
import pyspiel
import pytest

import reversi_engine as rv


def test_ten_thousand_random_games_agree_with_open_spiel():
    random, othello = np.random.default_rng(1), pyspiel.load_game("othello")
    states = [othello.new_initial_state() for _ in range(10_000)]
    boards, sign = rv.start(len(states)), np.ones(len(states), int)
    while True:
        mask, expected = rv.legal(boards), np.zeros((len(states), 65), bool)
        for row, state in zip(expected, states, strict=True):
            row[state.legal_actions()] = True
        assert (mask == expected).all()
        playing = mask.any(axis=1)
        if not playing.any():
            break
        actions = (random.random(mask.shape) + mask).argmax(axis=1)
        for row in np.flatnonzero(playing):
            states[row].apply_action(actions[row])
        boards = rv.step(boards, actions)
        sign[playing] *= -1
    results = [state.returns()[0] for state in states]
    assert (np.sign(boards.sum(axis=(1, 2))) * sign == results).all()
    assert (np.sign(rv.solve(boards)) * sign == results).all()
    done, margin = rv.result(boards)
    assert done.all() and (margin == rv.solve(boards)).all()


def test_other_integer_types_and_layouts_work():
    boards = rv.self_play(3, 1, seed=1).boards
    mask = rv.legal(boards)
    actions = mask.argmax(axis=1)
    expected = rv.step(boards, actions)
    for same in [boards.astype(">i8"), np.asfortranarray(boards), boards.repeat(2, axis=0)[::2], boards.tolist()]:
        assert (rv.legal(same) == mask).all()
        assert (rv.step(same, actions.astype(np.uint8)[::-1][::-1]) == expected).all()
    assert rv.step(rv.start(0), []).shape == (0, 8, 8)
    assert rv.score_moves(rv.start(0)).shape == (0, 65)


def with_square(value, dtype, row=2, count=3):
    boards = rv.start(count).clip(0, 1).astype(dtype)
    boards[row:, 0, 0] = value
    return boards


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: rv.legal(rv.start(1)[0]), ValueError, "batch of one"),
        (lambda: rv.legal(np.zeros((2, 64), int)), ValueError, r"\(N, 8, 8\), not \(2, 64\)"),
        (lambda: rv.legal([rv.start(1)[0], [[0] * 8] * 7]), ValueError, "row 1"),
        (lambda: rv.legal(rv.start(2) * 0.5), TypeError, "float64"),
        (lambda: rv.legal(with_square(2, np.int8)), ValueError, "row 2: a square holds 2"),
        (lambda: rv.solve(with_square(-128, np.int8)), ValueError, "row 2: a square holds -128"),
        (lambda: rv.legal(with_square(255, np.uint8)), ValueError, "row 2: a square holds 255"),
        (lambda: rv.legal(with_square(256, np.int64)), ValueError, "row 2: a square holds 256"),
        (lambda: rv.legal(with_square(3, np.int8, 9000, 50_000)), ValueError, "row 9000:"),
        (lambda: rv.step(rv.start(2), [19, 0]), ValueError, r"row 1: the action 0 \(a1\) is illegal"),
        (lambda: rv.step(rv.start(2), [19, 64]), ValueError, "row 1: .* has a move"),
        (lambda: rv.step(rv.start(2), [19, -1]), ValueError, "row 1: the action -1 is not from 0 to 64"),
        (lambda: rv.step(rv.start(2), [19]), ValueError, "2 boards, but 1 actions"),
        (lambda: rv.step(rv.start(1), [19.0]), TypeError, "integers"),
        (lambda: rv.score_moves(rv.start(1), level=61), ValueError, "level must be from 1 to 60"),
        (lambda: rv.legal(rv.start(1), threads=0), ValueError, "threads"),
        (lambda: rv.self_play(1.5), TypeError, "games must be an integer"),
        (lambda: rv.Game("f5f5"), ValueError, "f5 is already taken"),
        (lambda: rv.step(rv.start(2), ["f5", "z9"]), ValueError, "row 1: .*z9"),
        (lambda: rv.step(rv.start(1), [True]), TypeError, "integers"),
        (lambda: rv.transform(rv.start(1), 8), ValueError, "k must be from 0 to 7, not 8"),
        (lambda: rv.transform(rv.start(3), [1, 2]), ValueError, "one for each row"),
        (lambda: rv.transform([3, 65], 1), ValueError, "row 1: the action 65"),
        (lambda: rv.transform(np.zeros((2, 64)), 1), ValueError, r"shape \(2, 64\)"),
        (lambda: rv.Game(rv.start(1)), ValueError, r"shape \(8, 8\), not \(1, 8, 8\)"),
        (lambda: rv.Game("f5", turn="white"), ValueError, "only for a board"),
        (lambda: rv.Game().play(65), ValueError, "not from 0 to 64"),
        (lambda: rv.Game().play(19.0), TypeError, "text or an action number"),
        (lambda: rv.Engine().choose("f5"), TypeError, r"Game\(text\)"),
        (lambda: rv.agent(2.5), TypeError, "a number or a name"),
        (lambda: rv.Engine("strongest"), ValueError, "is not a level"),
    ],
)
def test_a_bad_argument_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_game_is_played_with_squares_as_text():
    game = rv.Game("d3c3b3b2f5a3a1c1")
    assert (game.turn, game.legal_moves(), game.margin) == ("black", ["pass"], None)
    game.play("pass")
    assert pickle.loads(pickle.dumps(game)) == copy.deepcopy(game) == game
    assert rv.Game(game.position).board.tolist() == game.board.tolist()
    game.undo()
    assert game.moves[-1] == "a1"
    engines = {"black": rv.Engine("easy", seed=1), "white": rv.Engine(4, seed=1)}
    while not game.is_over:
        game.play(engines[game.turn].choose(game))
    assert game.margin < 0 and game.discs[0] < game.discs[1]
    with pytest.raises(ValueError, match="the game is over"):
        engines["white"].choose(game)


def test_a_board_shows_as_a_picture():
    game = rv.Game("f5")
    assert rv.Board(game.board, "white")._repr_svg_() == game._repr_svg_()
    assert repr(rv.Board(game.board, "white")) == str(game)
    circles = ElementTree.fromstring(game._repr_svg_()).findall("{*}circle")
    assert sorted(it.get("fill") for it in circles if it.get("r") == "12") == ["black"] * 4 + ["white"]


def test_only_a_finished_game_has_a_result():
    games = [rv.Game(moves) for moves in ["f5", "d3c3b3b2f5a3a1c1", "d3c3b3d2e1d6d7e3f4"]]
    done, margin = rv.result([game.board for game in games])
    assert (done.tolist(), margin.tolist()) == ([False, False, True], [0, 0, -64])


def test_the_rules_commute_with_every_symmetry():
    data = rv.self_play(20, 1, seed=1, random_moves=60)
    assert (data.actions == rv.PASS).any()
    for k in [*range(8), np.random.default_rng(1).integers(8, size=len(data))]:
        boards, actions = rv.transform(data.boards, k), rv.transform(data.actions, k)
        assert (rv.legal(boards) == rv.transform(rv.legal(data.boards), k)).all()
        assert (rv.step(boards, actions) == rv.transform(rv.step(data.boards, data.actions), k)).all()
        planes = np.stack([data.boards == 1, data.boards == -1], axis=1)
        assert (rv.transform(planes, k)[:, 0] == (boards == 1)).all()


def test_the_symmetries_are_numbered_as_documented():
    board = np.arange(64).reshape(8, 8)
    expected = [board, board[:, ::-1], board[::-1], board[::-1, ::-1], board.T]
    expected += [np.rot90(board), np.rot90(board, -1), board[::-1, ::-1].T]
    assert [rv.transform(board, k).tolist() for k in range(8)] == [it.tolist() for it in expected]
    assert rv.transform([0, -1, rv.PASS], 1).tolist() == [7, -1, rv.PASS]


def test_arrays_and_games_work_together():
    data, game = rv.self_play(1, 1, seed=4, random_moves=60), rv.Game()
    for board, action in zip(data.boards, data.actions, strict=True):
        assert rv.Game(board, game.turn).position == game.position
        assert game.legal_actions() == np.flatnonzero(rv.legal([board])).tolist()
        game.play(action)
        assert (rv.step([board], game.moves[-1:]) == game.board).all()
    assert game.actions == data.actions.tolist()
    board = data.boards[-8]
    assert rv.Engine(4).solve(board) == rv.Engine(4).solve(rv.Game(board, "white"))


def test_a_game_from_any_board_can_be_pickled():
    for board in np.random.default_rng(1).integers(-1, 2, (50, 8, 8)):
        game = rv.Game(board, "white")
        for action in game.legal_actions()[:1]:
            game.play(action)
        assert pickle.loads(pickle.dumps(game)) == game
