"""A receipt says that an output, as it is now, came from today's code and today's inputs.

File times cannot: they miss an edit to code or to the output, and mean nothing after a clone.
"""

from pathlib import Path

from klondike._fingerprints import bytes_digest, digest
from klondike._game.errors import MismatchError
from klondike._io.files import atomically, save_text
from klondike._pipeline.outputs import Output, output_named
from klondike._pipeline.work import RECEIPTS, TRAINED, check_run_is_latest
from klondike._records.study import Study


def make_output(study: Study, name: str) -> None:
    output = output_named(study, name)
    for file in output.files:
        if not (file.startswith(TRAINED) or is_as_written(study.results, file)):
            raise MismatchError(f"{study.results / file} is not as its job left it. Run again")
    sources = _sources_of(study, output)
    with atomically(study.results / name) as draft:
        output.make(draft)
        check_run_is_latest(study.results)
        save_text(study.results / RECEIPTS / name, f"{sources} {bytes_digest(draft.read_bytes())}")


def is_fresh(study: Study, output: Output) -> bool:
    try:
        return _receipt(study.results, output.name) == [
            _sources_of(study, output),
            bytes_digest((study.results / output.name).read_bytes()),
        ]
    except FileNotFoundError:
        return False


def is_as_written(results: Path, name: str) -> bool:
    has_receipt = (results / RECEIPTS / name).exists()
    return has_receipt and bytes_digest((results / name).read_bytes()) in _receipt(results, name)


def _receipt(results: Path, name: str) -> list[str]:
    return (results / RECEIPTS / name).read_text("utf-8", "replace").split()


def _sources_of(study: Study, output: Output) -> str:
    """A shard's content is checked before a run starts, so here its size and time will do."""
    stats = {shard.name: shard.path.stat() for series in output.series for shard in series.shards}
    shards = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()]
    files = [(name, bytes_digest((study.results / name).read_bytes())) for name in output.files]
    return digest(output.maker, output.settings, shards, files)
