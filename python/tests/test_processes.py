"""Child processes, pickling, and limits on memory."""

import multiprocessing
import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest

import reversi_engine as rv

OBJECTS = {}


def use_everything(objects, path):
    """Calls every function and class, and returns results that do not vary."""
    objects = objects or OBJECTS
    engine, game, data = objects["engine"], objects["game"], objects["data"]
    many, ending = data.boards.repeat(100, axis=0), data.boards[43:46]
    return [
        engine.solve(ending[0])[1],
        engine.choose(game) in game.legal_moves(),
        len(engine.hint(game)),
        objects["agent"](ending).tolist(),
        rv.legal(many, threads=2).sum(),
        rv.result(rv.step(many, data.actions.repeat(100), threads=2))[1].sum(),
        rv.transform(rv.start(1), 5).tolist(),
        rv.solve(ending, threads=2).tolist(),
        np.nansum(rv.score_moves(data.boards, 2, threads=2)),
        rv.self_play(4, 1, seed=1, threads=2).split(0.3, seed=1)[1].actions.tolist(),
        rv.read_positions(path).actions.tolist(),
        rv.rate("easy", games=4, seed=1, threads=2),
        rv.match(rv.agent("easy", seed=1), 2, games=4, seed=1, threads=2),
        repr(objects["board"]),
    ]


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_everything_works_in_a_child_after_the_parent_has_used_it(method, tmp_path):
    path = tmp_path / "game.txt"
    path.write_text("f5d6c3")
    game = rv.Game("f5d6c3d3c4")
    OBJECTS.update(engine=rv.Engine(10, threads=3, book=False), game=game, board=rv.Board(game.board))
    OBJECTS.update(data=rv.self_play(3, 1, seed=1), agent=rv.agent("hard"))
    expected = use_everything(OBJECTS, path)
    # A forked child also inherits the very objects, with the threads of the engine missing.
    tasks = [(OBJECTS, path)] + [(None, path)] * (2 if method == "fork" else 0)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.starmap_async(use_everything, tasks).get(timeout=120) == [expected] * len(tasks)
    assert use_everything(OBJECTS, path) == expected


def random_games(queue):
    engine, agent = OBJECTS["engine"], OBJECTS["agent"]
    queue.put((tuple(engine.choose(rv.Game()) for _ in range(40)), tuple(agent(rv.start(40)))))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
def test_forked_workers_play_different_games_even_while_the_parent_is_searching():
    OBJECTS.update(engine=rv.Engine("random"), agent=rv.agent("random"))
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    searching = threading.Thread(target=OBJECTS["engine"].solve, args=[rv.self_play(1, 1, seed=1).boards[36]])
    searching.start()
    workers = [context.Process(target=random_games, args=[queue], daemon=True) for _ in range(2)]
    for worker in workers:
        worker.start()
    first, second = (queue.get(timeout=60) for _ in workers)
    searching.join()
    assert first[0] != second[0] and first[1] != second[1]


def test_a_pickled_engine_starts_again_from_its_arguments():
    def moves(engine):
        return [engine.choose(rv.Game()) for _ in range(30)]

    engine = rv.Engine("skill-2", seed=2**63, book=False)
    assert moves(engine) == moves(pickle.loads(pickle.dumps(engine))) != moves(rv.Engine("skill-2", seed=1))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
@pytest.mark.parametrize(
    "call",
    [
        "rv.score_moves(boards)",
        "[rv.legal(boards) for _ in range(9)]",
        "[rv.step(boards, np.full(len(boards), 19)) for _ in range(9)]",
        "rv.self_play(10**6, 1)",
    ],
)
def test_a_lack_of_memory_is_an_exception(call):
    script = f"""
import resource, numpy as np, reversi_engine as rv
boards = rv.start(2 * 10**6)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 300 * 2**20,) * 2)
try:
    {call}
except MemoryError:
    print(np.isfinite(rv.score_moves(boards[:100], 2)).sum())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "400\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_hundreds_of_games_against_a_level_need_little_memory():
    script = """
import resource, reversi_engine as rv
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 400 * 2**20,) * 2)
print(rv.match(lambda boards, mask: mask.argmax(axis=1), 2, games=512, batch=512, threads=2).games)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "512\n"
