"""`make certify`: show that edited code still makes the same records, and say so in the lock."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from klondike._config.model import ENGINES
from klondike._game.rules import Build, Rules, Spaces, scoring_scheme
from klondike._game.verdicts import DEFAULT_MEMORY_MB, HASTY_SOLVERS, Goal
from klondike._io.files import save_text
from klondike._players.catalogue import HEADLINE_EFFORT, PLAYERS, SIMPLE
from klondike._players.own_files import source_named
from klondike._records.identity import LOCK, Certificate, engine_fingerprint, read_lock
from klondike._records.tasks import Kind, Task


def _rules(draw: int, passes: int | None, returns: bool, scoring: str) -> Rules:
    return Rules(draw, passes, returns, scoring_scheme(scoring, draw))


# The lock holds hashes of these tasks. Add to them freely, but a change starts new record IDs.
_MAIN = {
    "turn1": _rules(1, None, True, "standard"),
    "turn3": _rules(3, None, True, "standard"),
    "vegas1": _rules(1, 1, True, "vegas"),
    "vegas3": _rules(3, 3, True, "vegas"),
}
_OTHERS = {
    "turn1-no-return": _rules(1, None, False, "standard"),
    "turn4-no-return": _rules(4, None, False, "basic"),
    "turn1-two-passes": _rules(1, 2, False, "basic"),
    "turn2-one-pass": _rules(2, 1, False, "vegas"),
}
_FAMILY = {
    "double": replace(_MAIN["turn1"], game="double"),
    "double-vegas": replace(_MAIN["vegas3"], game="double", spaces=Spaces.ANY),
    "easthaven": replace(_MAIN["turn1"], game="easthaven", spaces=Spaces.ANY),
    "yukon": replace(_MAIN["turn1"], game="yukon"),
    "same-suit-any": replace(_OTHERS["turn4-no-return"], build=Build.SAME_SUIT, spaces=Spaces.ANY),
    "any-suit-none": replace(_MAIN["turn3"], build=Build.ANY_SUIT, spaces=Spaces.NONE),
}
_OPENINGS, _QUICK_DEALS, _SLOW_DEALS, _OWN_GAMES = 100_000, 1000, 300, 40
_GOAL_DEALS = {Goal.MOST_HOME: 100, Goal.FEWEST_MOVES: 25}  # in each variant
_NODES, _FAMILY_NODES = 100_000, 10_000


def sample_tasks() -> Iterator[tuple[Task, int]]:
    """Each with its number of deals, from seed 1."""
    yield Task(Kind.OPENINGS), _OPENINGS
    own = source_named(str(Path(__file__).with_name("sample_player.py")))
    for variant, rules in (_MAIN | _OTHERS).items():
        for player in PLAYERS.values():
            if player.effort is not None:
                effort = HEADLINE_EFFORT if variant in _MAIN else 1
                yield Task(Kind.GAMES, variant, rules, player.name, effort), _SLOW_DEALS
            elif player.can_play(rules):
                yield Task(Kind.GAMES, variant, rules, player.name), _QUICK_DEALS
        yield Task(Kind.GAMES, variant, rules, "sampler", source=own), _OWN_GAMES
        for solver in ("",) if rules.passes else ("", *HASTY_SOLVERS):
            task = Task(Kind.SOLVES, variant, rules, solver, _NODES, memory_mb=DEFAULT_MEMORY_MB)
            yield task, _SLOW_DEALS if solver else _QUICK_DEALS
    for variant, rules in (_MAIN | _OTHERS | _FAMILY).items():
        for goal, deals in _GOAL_DEALS.items():
            yield (
                Task(
                    Kind.SOLVES,
                    variant,
                    rules,
                    goal.value,
                    _FAMILY_NODES,
                    memory_mb=DEFAULT_MEMORY_MB,
                ),
                deals,
            )
    for variant, rules in _FAMILY.items():
        yield Task(Kind.OPENINGS, variant, rules), _QUICK_DEALS
        yield Task(Kind.GAMES, variant, rules, SIMPLE.name), _QUICK_DEALS
        yield Task(Kind.GAMES, variant, rules, "sampler", source=own), _OWN_GAMES
        yield (
            Task(Kind.SOLVES, variant, rules, "", _FAMILY_NODES, memory_mb=DEFAULT_MEMORY_MB),
            _SLOW_DEALS,
        )


def sample_of(engine: str) -> dict[str, str]:
    """Today's content hash of each task's records: traces, verdicts, nodes and all."""
    from klondike._records.compute import record_seeds

    with tempfile.TemporaryDirectory() as scratch:
        return {
            str(task): record_seeds(task, range(1, deals + 1), Path(scratch, "sample"))[:16]
            for task, deals in sample_tasks()
            if task.engine == engine
        }


def certify(
    certified: dict[str, Certificate], fingerprint: str, sample: dict[str, str], afresh: bool
) -> list[str]:
    """Enter the fingerprint under the newest ID whose sample it gives, or else under its own.

    Returns the tasks that differ from the newest ID's, if it had to start one.
    """
    for name, certificate in [] if afresh else reversed(certified.items()):
        if certificate["sample"].items() <= sample.items():
            certified[name] = {
                "fingerprints": [*certificate["fingerprints"], fingerprint],
                "sample": sample,
            }
            return []
    newest = next(reversed(certified.values()))["sample"] if certified and not afresh else {}
    for certificate in certified.values():
        certificate["fingerprints"] = [f for f in certificate["fingerprints"] if f != fingerprint]
    certified[fingerprint] = {"fingerprints": [fingerprint], "sample": sample}
    return [task for task in newest if sample.get(task) != newest[task]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*", help="by default, all that the lock lacks")
    parser.add_argument("--new", nargs="*", default=[], choices=ENGINES, help="start their new IDs")
    given, lock, is_refused = parser.parse_args(), read_lock(), False
    if unknown := set(given.engines) - set(ENGINES):
        parser.error(f"unknown engine {unknown.pop()}. Allowed: {', '.join(ENGINES)}")
    known = {f for ids in lock.values() for entry in ids.values() for f in entry["fingerprints"]}
    lacking = [e for e in given.engines or ENGINES if engine_fingerprint(e) not in known]
    due = list(dict.fromkeys([*lacking, *given.new]))
    print(f"Recomputing the sample of: {', '.join(due)}" if due else "Every engine is certified.")
    with ProcessPoolExecutor() as pool:
        for engine, sample in zip(due, pool.map(sample_of, due), strict=True):
            certified, fingerprint = lock.setdefault(engine, {}), engine_fingerprint(engine)
            differing = certify(certified, fingerprint, sample, engine in given.new)
            save_text(LOCK, json.dumps(lock, indent=2) + "\n")
            is_refused |= bool(differing)
            if differing:
                print(f"{engine}: REFUSED. Its records differ in {', '.join(differing)}.")
            if fingerprint in certified:
                print(f"{engine}: starts the new record ID {fingerprint}.", flush=True)
            else:
                print(f"{engine}: certified. It keeps its records.", flush=True)
    sys.exit(is_refused)


if __name__ == "__main__":
    main()
