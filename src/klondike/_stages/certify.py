"""`make certify`: show that edited code still makes the same records, and say so in the lock."""

import argparse
import json
import sys
import tempfile
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path

from klondike._io.files import save_text
from klondike._stages import ENGINES, STAGES
from klondike._stages.stage import Stage
from klondike._store.identity import LOCK, Certificate, read_lock


def sample_tasks() -> dict[str, tuple[Stage, int]]:
    """By its name in the lock, each sampled task and its number of deals, from seed 1."""
    return {
        f"{task} on stream {task.random_stream}" if task.random_stream else str(task): (task, deals)
        for stage in STAGES
        for task, deals in stage.certifying_sample()
    }


def sample_hash(task: Stage, deals: int) -> str:
    """Today's content hash of its records: traces, verdicts, nodes and all."""
    from klondike._stages.compute import record_seeds

    with tempfile.TemporaryDirectory() as scratch:
        return record_seeds(task, range(1, deals + 1), Path(scratch, "sample"))[:16]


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
    known = {(n, f) for n in lock for entry in lock[n].values() for f in entry["fingerprints"]}
    lacking = [n for n in given.engines or ENGINES if (n, ENGINES[n].fingerprint) not in known]
    due = list(dict.fromkeys([*lacking, *given.new]))
    print(f"Recomputing the sample of: {', '.join(due)}" if due else "Every engine is certified.")
    with ProcessPoolExecutor() as pool:
        hashes: dict[str, dict[str, Future[str]]] = {engine: {} for engine in due}
        for name, (task, deals) in sample_tasks().items():
            if task.engine.name in due:
                hashes[task.engine.name][name] = pool.submit(sample_hash, task, deals)
        for engine in due:
            sample = {name: future.result() for name, future in hashes[engine].items()}
            certified, fingerprint = lock.setdefault(engine, {}), ENGINES[engine].fingerprint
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
