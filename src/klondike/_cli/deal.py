"""`klondike deal` and `klondike list`."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from typer import Option

from klondike._cli.options import (
    Cores,
    Effort,
    FileOptions,
    MaxNodes,
    MovesFile,
    NumberingName,
    Place,
    RuleOptions,
    Seed,
    effort_from,
    many_deals,
    node_budget,
    one_deal,
    with_shared_options,
    workers_from,
)
from klondike._deals.choice import DealList
from klondike._deals.solvitaire import LAST_SEED
from klondike._game.errors import InputError, pick_name
from klondike._game.outcome import replay
from klondike._game.position import Position
from klondike._game.rules import TURN1
from klondike._io.numbers import whole_number
from klondike._io.processes import in_order
from klondike._io.terminal import progress_bar
from klondike._players.catalogue import strongest_under

if TYPE_CHECKING:
    from klondike._audit.lists import Looked, Query

_NOT_FOR_KSOLVE = (
    "KSolve reads these digits with hearts and spades swapped. Give it --format pysol."
)
_USUAL_SEEDS = "1-1000"
_LIST_NODES = 5_000_000
_GRADES = ("easy", "medium", "hard", "expert")
_ORDERS = ("seed", "difficulty", "nodes", "jury_wins")
_CONDITIONS = ("winnable", "fair", "unbeaten", "unwinnable", "unknown", *_GRADES, "any")


@with_shared_options
def deal(
    *,
    seed: Seed = None,
    numbering: NumberingName = None,
    file: FileOptions,
    place: Place = None,
    format: Annotated[
        str, Option(metavar="NAME", help="text, json, solvitaire, pysol or klondike-solver.")
    ] = "text",
    moves: MovesFile = None,
    chosen_rules: RuleOptions,
) -> None:
    """Print a deal or a position, or convert a file of them.

    Face-down cards are shown. With --moves it prints where they lead, under the variant's rules.
    """
    from klondike._deals.files import WRITERS, read_positions, written

    form, saved, rules = pick_name("format", format, WRITERS), None, TURN1
    if moves:
        from klondike._audit.saved_games import read_game

        saved = read_game(moves)
    has_rules = moves or chosen_rules != RuleOptions(chosen_rules.config)
    if has_rules or chosen_rules.config:
        settings, variant = chosen_rules.config_and_variant(saved)
        rules = settings.rules_of(variant)
        chosen_rules.note_if_sight_is_given("every card is printed")

    texts = []

    def write(position: Position) -> None:
        if has_rules:
            position = position if moves else replace(position, rules=None)  # no move is made
            position = replay(position, rules, saved.moves if saved else []).position
        texts.append(written(position, form, rules))

    if file.deal and (seed, numbering, place, moves) == (None, None, None, None):
        with file.dealing() as dealing:
            read_positions(file.deal, write, rules, dealing)  # so that a refusal names its deal
    else:
        write(one_deal(seed, numbering, file, place, rules, saved).position)
    print(*texts, sep="\n\n" if "\n" in texts[0] else "\n")
    if form == "klondike-solver":
        print(_NOT_FOR_KSOLVE, file=sys.stderr)


@with_shared_options
def list_deals(
    *,
    seeds: Annotated[
        str | None,
        Option(
            metavar="FIRST-LAST",
            help=f"Where to look; or a file of seeds.  [default: {_USUAL_SEEDS}]",
        ),
    ] = None,
    numbering: NumberingName = None,
    file: FileOptions,
    chosen_rules: RuleOptions,
    where: Annotated[
        list[str] | None,
        Option(
            metavar="WORDS",
            help=f"{', '.join(_CONDITIONS)}; or several, as fair,hard.  [default: winnable]",
        ),
    ] = None,
    sort: Annotated[
        str | None,
        Option(
            metavar="COLUMN", help=f"Order the list by {', '.join(_ORDERS)}. The least is first."
        ),
    ] = None,
    limit: Annotated[str | None, Option(metavar="N", help="Stop after this many.")] = None,
    format: Annotated[
        str, Option(metavar="NAME", help="csv; seeds alone; or json, with layouts and solutions.")
    ] = "csv",
    effort: Effort = None,
    max_nodes: MaxNodes = None,
    cores: Cores = "1",
) -> None:
    """List the deals that meet some conditions, with their grades.

    The planner wins a fair deal. An unbeaten one is winnable, but lost by every player.
    """
    settings, variant = chosen_rules.config_and_variant()
    rules, form = settings.rules_of(variant), pick_name("format", format, ("csv", "seeds", "json"))

    def check(position: Position) -> None:
        position.fresh_deal("list")
        position.check_fits(rules)

    seeds = _USUAL_SEEDS if (seeds, file.deal) == (None, None) else seeds
    deals = many_deals(seeds, numbering, file, check, rules)
    words = re.split(r"[\s,+&]+", " ".join(where or ["winnable"]).strip())
    conditions = [
        pick_name("condition", word, _CONDITIONS) for word in words if word.lower() != "and"
    ]
    order, workers = sort and pick_name("column", sort, _ORDERS), workers_from(cores)
    _check_conditions(set(conditions))
    if set(_GRADES) & set(conditions) or order == "difficulty":
        rules.check_classic("a grade or a difficulty")
    if effort is not None and not {"fair", "unbeaten"} & set(conditions):
        raise InputError(
            "--effort has no effect here: the planner plays only for --where fair or unbeaten"
        )
    most = None if limit is None else whole_number("--limit", limit, 1, LAST_SEED + 1)
    budget = node_budget(max_nodes, _LIST_NODES)
    player = strongest_under(rules).at_effort(effort_from(effort))

    from klondike._audit.lists import Query

    memory_mb, stream = settings.solver_memory_mb, settings.random_stream
    sight, in_detail = settings.sight_of(variant), form == "json"
    query = Query(rules, sight, conditions, budget, memory_mb, player, stream, most, in_detail)
    with progress_bar("Listing", most or len(deals.seeds)) as advance:
        listed: Iterable[Looked] = islice(_listed(query, deals, workers, advance), most)
        _print_list(sorted(listed, key=partial(_place_by, order)) if order else listed, form)


def _check_conditions(conditions: set[str]) -> None:
    """Refuse a mix that no deal can meet, before a long search for one."""
    if not conditions:
        raise InputError(f"--where needs a condition. Allowed: {', '.join(_CONDITIONS)}")
    verdicts = {word if word in ("unwinnable", "unknown") else "" for word in conditions - {"any"}}
    if (
        len(verdicts) > 1
        or len(conditions & set(_GRADES)) > 1
        or {"fair", "unbeaten"} <= conditions
    ):
        raise InputError(
            f"no deal is {' and '.join(sorted(conditions))}: every condition must hold"
        )


def _place_by(column: str, looked: "Looked") -> tuple[bool, float]:
    """A deal with no difficulty comes last."""
    value = getattr(looked.graded, column)
    return value is None, value or 0


def _listed(
    query: "Query", deals: DealList, cores: int, advance: Callable[[int], None]
) -> Iterator["Looked"]:
    """The deals that meet the query, in order, as they are found."""
    size = query.piece_size
    pieces = (deals.part(slice(start, start + size)) for start in range(0, len(deals.seeds), size))
    for piece in in_order(query.look_at, pieces, cores):
        advance(sum(looked.is_listed for looked in piece) if query.limit else len(piece))
        for looked in piece:
            if looked.is_listed:
                yield looked
            elif looked.graded.verdict == "unknown":
                seed = looked.graded.seed
                print(f"Seed {seed} is left out: it is unknown at this budget.", file=sys.stderr)


def _print_list(listed: Iterable["Looked"], form: str) -> None:
    from klondike._audit.lists import Graded

    if form == "json":
        separator = "["  # each deal gets a line, and is printed as soon as it is found
        for looked in listed:
            print(separator + json.dumps(looked.details))
            separator = ","
        print("[]" if separator == "[" else "]")
        return
    if form == "csv":
        print(*Graded._fields, sep=",")
    for graded, *_ in listed:
        row = graded if form == "csv" else [graded.seed]
        print(*("" if value is None else value for value in row), sep=",")
