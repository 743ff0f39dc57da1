"""`klondike deal` and `klondike list`."""

import json
import sys
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from typer import Option

from klondike._cli.options import (
    Cores,
    DealFile,
    Effort,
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
    with_rule_options,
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
from klondike._players.catalogue import PLANNER

if TYPE_CHECKING:
    from klondike._audit.lists import Looked, Query

_USUAL_SEEDS = "1-1000"
_LIST_NODES = 5_000_000
_GRADES = ("easy", "medium", "hard", "expert")
_CONDITIONS = ("winnable", "unbeaten", "unwinnable", "unknown", *_GRADES, "any")


@with_rule_options
def deal(
    *,
    seed: Seed = None,
    numbering: NumberingName = None,
    deal: DealFile = None,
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
            position = replay(position, rules, saved.moves if saved else []).position
        texts.append(written(position, form, rules))

    if deal and (seed, numbering, place, moves) == (None, None, None, None):
        read_positions(deal, write, rules)  # so that a refusal says which deal it is about
    else:
        write(one_deal(seed, numbering, deal, place, rules, saved).position)
    print(*texts, sep="\n\n" if "\n" in texts[0] else "\n")


@with_rule_options
def list_deals(
    *,
    seeds: Annotated[
        str | None, Option(metavar="FIRST-LAST", help=f"Where to look.  [default: {_USUAL_SEEDS}]")
    ] = None,
    numbering: NumberingName = None,
    deal: DealFile = None,
    chosen_rules: RuleOptions,
    where: Annotated[str, Option(metavar="WORD", help=", ".join(_CONDITIONS) + ".")] = "winnable",
    limit: Annotated[str | None, Option(metavar="N", help="Stop after this many.")] = None,
    format: Annotated[
        str, Option(metavar="NAME", help="csv; seeds alone; or json, with layouts and solutions.")
    ] = "csv",
    effort: Effort = None,
    max_nodes: MaxNodes = None,
    cores: Cores = "1",
) -> None:
    """List the deals that meet a condition, with their grades.

    An unbeaten deal is winnable, but lost by every player.
    """
    settings, variant = chosen_rules.config_and_variant()
    rules, form = settings.rules_of(variant), pick_name("format", format, ("csv", "seeds", "json"))

    def check(position: Position) -> None:
        position.fresh_deal("list")
        position.check_fits(rules)

    seeds = _USUAL_SEEDS if (seeds, deal) == (None, None) else seeds
    deals = many_deals(seeds, numbering, deal, check, rules)
    condition, workers = pick_name("condition", where, _CONDITIONS), workers_from(cores)
    if condition in _GRADES:
        rules.check_classic("a grade")
    if effort is not None and not (condition == "unbeaten" and rules.is_classic):
        raise InputError(
            "--effort has no effect here: the planner plays only for --where unbeaten, under "
            "classic rules"
        )
    most = None if limit is None else whole_number("--limit", limit, 1, LAST_SEED + 1)
    budget, planner = node_budget(max_nodes, _LIST_NODES), PLANNER.at_effort(effort_from(effort))

    from klondike._audit.lists import Query

    memory_mb, stream = settings.solver_memory_mb, settings.random_stream
    sight, in_detail = settings.sight_of(variant), form == "json"
    query = Query(rules, sight, condition, budget, memory_mb, planner, stream, most, in_detail)
    with progress_bar("Listing", most or len(deals.seeds)) as advance:
        _print_list(islice(_listed(query, deals, workers, advance), most), form)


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


def _print_list(listed: Iterator["Looked"], form: str) -> None:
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
