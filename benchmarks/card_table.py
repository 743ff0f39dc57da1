"""The card table: how soon a move shows in Chromium, twenty tables at once, and its memory."""

import os
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

import klondike
from klondike._game.moves import parse_move
from klondike._game.rules import TURN1
from klondike._game.table import RefereeTable
from klondike._web.frames import frame_of

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from serving import Server

TABLES = 20

# From the key to the first picture that is drawn after the cards have changed.
TIME_A_DRAW = """async () => {
  const { game } = await import("./game.js"), start = performance.now();
  const changed = new Promise((done) => game.addEventListener("changed", done, { once: true }));
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "d", bubbles: true }));
  await changed;
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def spread(milliseconds):
    median, most = statistics.median(milliseconds), max(milliseconds)
    return f"{median:.0f} ms at the median and {most:.0f} at most, of {len(milliseconds):,}"


def draws(page, is_going_on):
    times = []
    while is_going_on(len(times)):
        times.append(page.evaluate(TIME_A_DRAW))
        page.wait_for_timeout(250)
    return times


def time_moves(server):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{server.address}?deal=2&variant=turn3")
        page.wait_for_selector(".spot")
        draws(page, lambda made: made < 2)  # the first also starts the sound
        idle = draws(page, lambda made: made < 40)
        print("A move, with nothing else going on:", spread(idle))

        with ThreadPoolExecutor() as pool:
            for doing, hints in (("a kernel compiles", 1), ("hints are worked out", 30)):
                game = {"address": {"variant": "vegas1", "deal": "2"}}
                asked = [pool.submit(server.ask, "/api/advice", game) for _ in range(hints)]
                busy = draws(page, lambda _, asked=asked: not all(each.done() for each in asked))
                assert all(each.result()["plan"] for each in asked)
                ratio = statistics.median(busy) / statistics.median(idle)
                print(f"While {doing}: {spread(busy)}; {ratio:.1f} times")


def play(server, seed, moves):
    """Each answer must be the table of a referee who has seen only this game."""
    table, times = RefereeTable(klondike.deal(seed), TURN1), []
    game = {"address": {"deal": str(seed)}, "steps": []}
    for move in moves:
        start = time.perf_counter()
        answer = server.ask("/api/turn", game | {"more": [move]})
        times.append(1000 * (time.perf_counter() - start))
        table.play(parse_move(move))
        assert answer["frame"] == frame_of(table, False)
        game["steps"].append(answer["made"][0]["step"])
    return times


def play_at_once(server, seeds):
    games = [klondike.play(klondike.deal(seed), "turn1", "guide").moves for seed in seeds]
    with ThreadPoolExecutor(TABLES) as pool:
        played = pool.map(play, [server] * len(seeds), seeds, games)
        times = [each for game in played for each in game]
    return times, psutil.Process(server.process.pid).memory_info().rss


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NUMBA_CACHE_DIR"] = scratch
        with Server(Path(scratch)) as server:
            time_moves(server)
            times, memory = play_at_once(server, range(1, 41))
            print(f"{TABLES} tables that never pause, and no move lost:", spread(times))
            _, later = play_at_once(server, range(41, 201))
            print(f"Memory after 200 games: {later / memory:.3f} times that after 40")


if __name__ == "__main__":
    main()
