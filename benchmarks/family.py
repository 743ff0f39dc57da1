"""The general solver beside Solvitaire, on one core and the deals that Solvitaire decides."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from klondike._game.verdicts import Verdict
from klondike._general.bridge import shuffle_for
from klondike._general.solver.solver import ColumnSolver
from klondike._study.config import load_config

GRID = Path(__file__).parents[1] / "workflow/configs/house-rules.yaml"
PRESETS = {"double": "gargantua-redeal", "easthaven": "east-haven"}
BUILDS = {"alternate-colours": "red-black", "same-suit": "same-suit", "any-suit": "any-suit"}
SPACES = {"kings": "kings", "any": "any", "none": "no-build"}
VERDICTS = {"solved": "winnable", "unsolvable": "unwinnable"}


def peers_rules(program, rules, folder):
    if rules.game in PRESETS:
        return ["--type", PRESETS[rules.game]]
    text = subprocess.check_output([program, "--describe-game-rules", "klondike"], text=True)
    settings = json.loads(text[text.index("{") : text.rindex("}") + 1])
    house = {"build policy": BUILDS[rules.build], "spaces policy": SPACES[rules.spaces]}
    settings["tableau piles"] |= house
    (file := Path(folder, "rules.json")).write_text(json.dumps(settings))
    return ["--custom-rules", str(file)]


def peer(program, rules, deals, timeout_ms):
    """By seed, its verdict and its own count of milliseconds, in the mode of its paper."""
    with tempfile.TemporaryDirectory() as folder:
        limits = "--solvability", str(deals), "--timeout", str(timeout_ms), "--cores", "1"
        command = [program, *peers_rules(program, rules, folder), *limits]
        lines = subprocess.check_output(command, text=True).splitlines()
    rows = [[cell.strip() for cell in line.split(",")] for line in lines if line[:1].isdigit()]
    return {
        int(row[0]): (VERDICTS[row[-1]], int(row[2]) + int(row[13] or 0))
        for row in rows
        if row[-1] in VERDICTS
    }


def ours(rules, seeds):
    solver = ColumnSolver(rules)
    solver.solve_deals(shuffle_for(rules.patience, np.arange(1)))  # compiling is not timed
    start = time.process_time()
    rows = solver.solve_deals(shuffle_for(rules.patience, np.array(seeds)))
    return [list(Verdict)[index] for index in rows.verdict], time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peer", required=True, help="the path of Solvitaire, which you have built"
    )
    parser.add_argument("--deals", type=int, default=150, help="from seed 0")
    parser.add_argument("--timeout-ms", type=int, default=500, help="Solvitaire's, for each deal")
    parser.add_argument("variants", nargs="*", help="by default, all that both can play")
    given, config = parser.parse_args(), load_config([GRID])
    both = [*(name for name in config.selected("all") if name != "turn3"), *PRESETS]
    print(
        "| Variant | Deals | It decides | Its CPU seconds | Ours | Ratio | Verdicts that differ |"
    )
    for variant in given.variants or both:
        rules = config.rules_of(variant)
        theirs = peer(given.peer, rules, given.deals, given.timeout_ms)
        verdicts, seconds = ours(rules, list(theirs))
        differing = [s for s, ours in zip(theirs, verdicts, strict=True) if theirs[s][0] != ours]
        their_seconds = sum(milliseconds for _, milliseconds in theirs.values()) / 1000
        times = f"{their_seconds:.2f} | {seconds:.4f} | {their_seconds / seconds:.0f}"
        print(
            f"| `{variant}` | {given.deals:,} | {len(theirs):,} | {times} | {differing or 0} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
