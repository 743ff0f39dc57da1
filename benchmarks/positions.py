"""What apps and bots pay for a position, with a warm cache."""

import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import klondike
from klondike._deals.files import WRITERS
from klondike._game.position import Position

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "klondike"]


def cost(folder, *arguments):
    """Seconds, CPU seconds and megabytes of a command."""
    start = time.perf_counter()
    command = subprocess.Popen(
        [*COMMAND, *map(str, arguments)], cwd=folder, stdout=subprocess.DEVNULL
    )
    _, status, used = os.wait4(command.pid, 0)
    assert status == 0
    return time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def stopped_games(variant, count):
    random_state = random.Random(0)
    for seed in range(1, count + 1):
        game = klondike.play(klondike.deal(seed), variant, "guide")
        yield game.table(random_state.randint(0, len(game.moves)))


def median_verdict_ms(variant):
    times = []
    for table in list(stopped_games(variant, 500)):
        start = time.perf_counter()
        klondike.solve(table)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def moves_a_second():
    games = [klondike.play(klondike.deal(seed), "turn1", "guide") for seed in range(1, 201)]
    start = time.process_time()
    for game in games:
        table = game.table(0)
        for move in game.moves:
            assert move in table.legal_moves
            table = table.play(move)
    return sum(len(game.moves) for game in games) / (time.process_time() - start)


def advice_seconds(folder, variant):
    """Fresh deals with their stocks known, which take longest."""
    times = []
    for seed in range(1, 11):
        (folder / "game").write_text(WRITERS["text"](Position.of(klondike.deal(seed))))
        times.append(cost(folder, "advise", "--deal", "game", "--variant", variant)[0])
    return times


def file_costs(folder, deals):
    with (folder / "deals").open("w") as file:
        for seed in range(deals):
            print(WRITERS["json"](Position.of(klondike.deal(seed))), file=file)
    return cost(folder, "simulate", "--deal", "deals", "--out", f"{deals}.parquet")


def own_games_a_second(folder):
    guide = (ROOT / "docs/add-a-player.md").read_text()
    (player := folder / "eager.py").write_text(re.findall(r"```python\n(.*?)```", guide, re.S)[0])
    deals = [klondike.deal(seed) for seed in range(1, 101)]
    klondike.play(deals[0], "turn1", player)  # imports are not timed
    start = time.process_time()
    games = [klondike.play(deal, "turn1", player) for deal in deals]
    return len(games) / (time.process_time() - start)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        cost(folder, "advise", 1)
        for variant in ("turn1", "turn3", "vegas3"):
            times = advice_seconds(folder, variant)
            print(
                f"{variant}: a verdict takes {median_verdict_ms(variant):.2f} ms at the median. "
                f"advise takes {statistics.median(times):.1f} s, and at most {max(times):.1f} s"
            )
        print(f"A move and the legal moves: {moves_a_second():,.0f} a second")
        print(f"The guide's player: {own_games_a_second(folder):.0f} games a second")
        file_costs(folder, 1)
        (_, seconds, memory), (_, more_seconds, more_memory) = (
            file_costs(folder, deals) for deals in (8_000, 80_000)
        )
        print(
            f"Ten times the deals in a file: {more_seconds / seconds:.1f} times the CPU time, and "
            f"{more_memory / memory:.1f} times the memory"
        )


if __name__ == "__main__":
    main()
