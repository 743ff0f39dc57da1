"""`klondike deal` and `klondike list`."""

import sys
from itertools import islice
from typing import Annotated

from typer import Option

from klondike._cli.options import (
    ConfigFile,
    DealFile,
    Effort,
    MaxNodes,
    NumberingName,
    Place,
    RuleOptions,
    Seed,
    config_from,
    effort_from,
    node_budget,
    one_deal,
    with_rule_options,
)
from klondike._deals.files import WRITERS, read_deals
from klondike._deals.solvitaire import LAST_SEED, deal_from_seed
from klondike._game.errors import pick_name
from klondike._numbers import seed_range, whole_number
from klondike._players.catalogue import PLANNER

_LIST_NODES = 5_000_000
_CONDITIONS = (
    "winnable",
    "unbeaten",
    "unwinnable",
    "unknown",
    "easy",
    "medium",
    "hard",
    "expert",
    "any",
)


def deal(
    seed: Seed = None,
    numbering: NumberingName = None,
    deal: DealFile = None,
    place: Place = None,
    format: Annotated[str, Option(metavar="NAME", help=", ".join(WRITERS) + ".")] = "text",
    config: ConfigFile = None,
) -> None:
    """Print a deal, face-down cards and all, or convert a file of deals."""
    if config:
        config_from(config)
    write = WRITERS[pick_name("format", format, WRITERS)]
    if deal and (seed, numbering, place) == (None, None, None):
        texts = list(map(write, read_deals(deal)))
    else:
        texts = [write(one_deal(seed, numbering, deal, place).deal)]
    print(*texts, sep="\n\n" if "\n" in texts[0] else "\n")


@with_rule_options
def list_deals(
    *,
    seeds: Annotated[str, Option(metavar="FIRST-LAST", help="Where to look.")] = "1-1000",
    chosen_rules: RuleOptions,
    where: Annotated[str, Option(metavar="WORD", help=", ".join(_CONDITIONS) + ".")] = "winnable",
    limit: Annotated[str | None, Option(metavar="N", help="Stop after this many.")] = None,
    format: Annotated[str, Option(metavar="NAME", help="csv, or seeds alone.")] = "csv",
    effort: Effort = None,
    max_nodes: MaxNodes = None,
) -> None:
    """List the deals that meet a condition, with their grades.

    An unbeaten deal is winnable, but lost by every player.
    """
    settings, variant = chosen_rules.config_and_variant()
    rules = settings.variants[settings.variant_named(variant)].rules
    looked_at, budget = seed_range(seeds, 0, LAST_SEED), node_budget(max_nodes, _LIST_NODES)
    condition = pick_name("condition", where, _CONDITIONS)
    is_csv = pick_name("format", format, ("csv", "seeds")) == "csv"
    most = None if limit is None else whole_number("--limit", limit, 1, LAST_SEED + 1)
    planner = PLANNER.at_effort(effort_from(effort))

    from klondike._audit.grades import Graded, graded_seeds
    from klondike._players.games import play_game
    from klondike._solver.solver import Solver

    def meets(row: Graded) -> bool:
        if row.verdict == "unknown" and condition not in ("unknown", "any"):
            print(f"Seed {row.seed} is left out: it is unknown at this budget.", file=sys.stderr)
        if condition == "unbeaten" and row.verdict == "winnable" and not row.won_by:
            game = play_game(deal_from_seed(row.seed), rules, planner, settings.random_stream)
            return game.ending != "won"
        return condition in ("any", row.verdict, row.grade)

    solver = Solver(rules, budget, settings.solver_memory_mb)
    if is_csv:
        print(*Graded._fields, sep=",")
    for row in islice(filter(meets, graded_seeds(looked_at, solver, settings.random_stream)), most):
        print(*(row if is_csv else [row.seed]), sep=",")
