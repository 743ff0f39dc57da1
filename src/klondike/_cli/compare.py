"""`klondike compare`."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from klondike._analysis import Difference
from klondike._cli.options import TRIAL, AsJson, ConfigFile, as_options
from klondike._deals.choice import IN_FILE
from klondike._deals.solvitaire import STUDY_NUMBERING
from klondike._io.terminal import printable


def compare(
    a: Annotated[Path, Argument(help="A Parquet file from simulate or solve.")],
    b: Annotated[Path, Argument(help="Another, under the same rules.")],
    as_json: AsJson = False,
    config: ConfigFile = None,
) -> None:
    """Compare two files of records, on the deals that they share."""
    from klondike._analysis.comparing import difference_between

    found = difference_between(a, b)
    lines = _in_words(found, a, b, config)
    print(json.dumps(asdict(found)) if as_json else printable("\n".join(lines)))


def _in_words(found: Difference, a: Path, b: Path, config: Path | None) -> Iterator[str]:
    from klondike._report.words import counted, dollars, p_value, percent, points, span
    from klondike._statistics import LEVEL
    from klondike._store.parquet import read_metadata

    yield f"The two share {counted(found.deals, 'deal')}."
    sides = (
        ("A", a, found.rate_a, found.only_a, found.seeds_a),
        ("B", b, found.rate_b, found.only_b, found.seeds_b),
    )
    for name, path, rate, alone, seeds in sides:
        yield f"{name}, {path}, wins {percent(rate)}, and {alone:,} that the other loses."
        if seeds:
            yield f"  The first are {' '.join(map(str, seeds))}."
            yield f"  To see one: {_audit_command(read_metadata(path), seeds[0], config)}"
    if found.unknown:
        yield f"The solver left {found.unknown:,} unknown, which count for neither."
    is_shown = found.p < LEVEL
    leader = f"{'A' if found.difference > 0 else 'B'} wins more"
    yield (
        f"A less B: {points(found.difference)} points, with a 95% interval of {points(found.low)} "
        f"to {points(found.high)}. p {'' if found.p < 0.001 else '= '}{p_value(found.p)}: "
        f"{leader if is_shown else 'neither is shown to win more'}."
    )
    if found.dollars is not None:
        interval = (
            span(found.dollars_low, found.dollars_high, "dollars") or "too few for an interval"
        )
        yield f"In dollars a deal: {dollars(found.dollars)} ({interval})."


def _audit_command(about: dict[str, Any], seed: int, config: Path | None) -> str:
    """From a file's metadata. It has only the names of a player's file and of a file of deals."""
    words, given = [str(seed)], dict[str, object]()
    if about["numbering"] == IN_FILE:
        words, given = [], {"deal": about["deal_file"], "place": seed}
    elif about["numbering"] != STUDY_NUMBERING:
        given["numbering"] = about["numbering"]
    if about["variant"] == TRIAL:
        rules = about["rules"]
        given |= rules | {
            "passes": rules["passes"] or "unlimited",
            "scoring": rules["scoring"]["name"],
        }
        given |= about.get("sight", {})
    else:
        given["variant"] = about["variant"]
    source, is_game = about["source"], about["kind"] == "games"
    own = source and "{path}:{class_name}".format_map(source)
    given |= {"player": own or (about["player"] if is_game else "solver")}
    given |= {"effort": about["budget"] if is_game else None, "config": config and str(config)}
    return shlex.join(["klondike", "audit", *words, *as_options(given)])
