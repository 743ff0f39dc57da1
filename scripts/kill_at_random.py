"""Kills a small study at random moments. Every resumed run must give byte-identical tables."""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TINY = Path(__file__).parents[1] / "workflow/configs/tiny.yaml"
KLONDIKE = [sys.executable, "-m", "klondike"]


def start(config, folder):
    command = [*KLONDIKE, "study", "--config", config, "--out", folder]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, start_new_session=True, preexec_fn=hear_ctrl_c, **quiet)


def hear_ctrl_c():
    """A script in the background starts with it ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def tables_after_a_whole_run(config, folder):
    if start(config, folder).wait():
        sys.exit(max((folder / ".snakemake/log").iterdir()).read_text())
    subprocess.run([*KLONDIKE, "verify", folder], check=True, stdout=subprocess.DEVNULL)
    return {path.name: path.read_bytes() for path in (folder / "tables").iterdir()}


def shard_times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.parquet")}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--config", type=Path, default=TINY)
    parser.add_argument("--ctrl-c", action="store_true", help="interrupt it instead")
    given, random_state = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        tables_after_a_whole_run(given.config, Path(scratch, "to compile"))
        began = time.monotonic()
        expected = tables_after_a_whole_run(given.config, Path(scratch, "undisturbed"))
        duration = time.monotonic() - began
        for trial in range(given.kills):
            folder, moment = Path(scratch, str(trial)), random_state.uniform(0, 0.9 * duration)
            run = start(given.config, folder)
            time.sleep(moment)
            os.killpg(run.pid, signal.SIGINT if given.ctrl_c else signal.SIGKILL)
            run.wait()
            shards = shard_times(folder)
            found = tables_after_a_whole_run(given.config, folder)
            if differing := {name for name, _ in found.items() ^ expected.items()}:
                sys.exit(f"After a kill at {moment:.1f} s these differ: {', '.join(differing)}")
            redone = len(shards.items() - shard_times(folder).items())
            print(f"Killed at {moment:4.1f} s: equal tables; {redone} of {len(shards)} redone.")


if __name__ == "__main__":
    main()
