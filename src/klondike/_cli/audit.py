"""`klondike audit`, `advise` and `play`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from klondike._cli.options import (
    DealFile,
    Effort,
    GoalName,
    MaxNodes,
    MovesFile,
    NumberingName,
    Place,
    RuleOptions,
    Seed,
    as_options,
    check_replaceable,
    effort_from,
    node_budget,
    one_deal,
    results_folder,
    with_rule_options,
)
from klondike._game.errors import InputError, MismatchError, pick_name
from klondike._game.outcome import replay
from klondike._game.rules import TURN1
from klondike._game.table import RefereeTable
from klondike._game.verdicts import DEFAULT_MAX_NODES, goal_named
from klondike._io.files import atomically
from klondike._io.processes import skip_linear_algebra
from klondike._io.terminal import printable

AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]

# A player's audit should answer at once; the whole story may take a few seconds.
_NODES_FOR_A_PLAYER, _NODES_FOR_A_STORY = 300_000, 5_000_000


@with_rule_options
def audit(
    *,
    seed: Seed = None,
    numbering: NumberingName = None,
    deal: DealFile = None,
    place: Place = None,
    chosen_rules: RuleOptions,
    player: Annotated[
        str | None, Option(metavar="NAME", help="A player, FILE.py, or solver.")
    ] = None,
    moves: MovesFile = None,
    goal: GoalName = None,
    effort: Effort = None,
    max_nodes: MaxNodes = None,
    hasty: Annotated[
        bool, Option("--hasty", help="Also solve it with Aces, twos or threes sent home at once.")
    ] = False,
    results: Annotated[
        Path | None, Option(metavar="DIR", help="The study to check against.  [default: results]")
    ] = None,
    as_json: AsJson = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page to replay it on.")
    ] = None,
) -> None:
    """Tell one deal's story, or one game move by move.

    Exits 1 if a stored record differs.
    """
    from klondike._audit.move_files import read_moves

    settings, variant = chosen_rules.config_and_variant()
    if player is not None and moves:
        raise InputError("give --player or --moves, not both")
    if goal is not None:
        player = "solver" if player is None else player
        if moves or player.strip().lower() != "solver":
            raise InputError("--goal is the solver's. Give it with --player solver")
    aim = goal_named(goal)
    if results and not results.is_dir():
        raise InputError(f"--results must name a folder, and {results} is not one")
    if html:
        check_replaceable(html, b'content="klondike audit"', "an audit page")
    results = results_folder(results)
    stored = [folder.name for folder in results.glob("records/[gs]*/*")]
    variant = pick_name("variant", variant, dict.fromkeys([*settings.variants, *stored]))
    rules = settings.rules_of(variant) if variant in settings.variants else TURN1
    chosen = one_deal(seed, numbering, deal, place, rules)
    chosen.position.check_known("audit")
    name = None if player is None else player.strip().lower()
    seated = None if player is None or name == "solver" else settings.player_named(player)
    samples = effort_from(effort)
    if seated:
        seated.at_effort(samples)
    budget = {None: _NODES_FOR_A_STORY, "solver": DEFAULT_MAX_NODES}.get(name, _NODES_FOR_A_PLAYER)
    budget, saved = node_budget(max_nodes, budget), read_moves(moves) if moves else None

    if seated and not seated.source:
        skip_linear_algebra()
    from klondike._audit.json import story_as_json
    from klondike._audit.story import Story
    from klondike._audit.text import story_as_text

    story = Story(chosen, settings, variant, results, budget, max_nodes is not None, samples, aim)
    if hasty:
        story.add_hasty_solvers()  # first, since it may be refused
    if saved is not None:
        story.add_moves(saved)
    elif seated:
        story.add_player(seated)
    elif name is None:
        story.add_everyone()
    if name == "solver" or (html and (name or moves)):
        story.add_solver()
    if html or not (name or moves):
        story.add_best_payoff()

    in_detail = bool(name or moves)
    if html:
        from klondike._web.replay.page import story_as_page

        given = {"numbering": numbering, "deal": deal, "place": place} | vars(chosen_rules)
        page = story_as_page(story, [*([seed.strip()] if seed else []), *as_options(given)])
        with atomically(html) as draft:
            draft.write_text(page, encoding="utf-8")
    if as_json:
        print(json.dumps(story_as_json(story, in_detail)))
    else:
        print(printable(story_as_text(story, in_detail) + (f"\nThe page: {html}" if html else "")))
    if wrong := [str(check.path) for check in story.checks if check.differences]:
        raise MismatchError(f"seed {chosen.seed} differs from its record in {', '.join(wrong)}")


@with_rule_options
def advise(
    *,
    seed: Seed = None,
    numbering: NumberingName = None,
    deal: DealFile = None,
    place: Place = None,
    chosen_rules: RuleOptions,
    moves: MovesFile = None,
    effort: Effort = None,
    as_json: AsJson = False,
) -> None:
    """Give the best plan in a position, and its chance of a win.

    Write ?? for a card that you do not know. No face-down card is used, even if the file has it.
    """
    from klondike._audit.advice.sight import table_as_seen
    from klondike._audit.move_files import read_moves

    settings, variant = chosen_rules.config_and_variant()
    variant, rules = settings.variant_named(variant), settings.rules_of(variant)
    rules.check_classic("advise")
    chosen = one_deal(seed, numbering, deal, place, rules)
    table = replay(chosen.position, rules, read_moves(moves) if moves else [])
    seen, samples = table_as_seen(table), effort_from(effort)

    skip_linear_algebra()
    from klondike._audit.advice.weighing import advice_at

    advice = advice_at(table, samples, settings.random_stream)
    if as_json:
        print(json.dumps(asdict(advice)))
        return
    from klondike._audit.advice.words import advice_as_text
    from klondike._audit.drawing import show_table

    show_table(f"{chosen.title}, at {variant}", table)
    print(f"\n{advice_as_text(table, seen, advice)}")


@with_rule_options
def play(
    *,
    seed: Seed = None,
    numbering: NumberingName = None,
    deal: DealFile = None,
    place: Place = None,
    chosen_rules: RuleOptions,
    moves: MovesFile = None,
    effort: Effort = None,
) -> None:
    """Play a deal in the terminal, or go on with a saved game."""
    from klondike._audit.hints import Adviser
    from klondike._audit.move_files import read_moves
    from klondike._audit.play import Sitting, play_in_terminal

    settings, variant = chosen_rules.config_and_variant()
    variant, rules = settings.variant_named(variant), settings.rules_of(variant)
    chosen = one_deal(seed, numbering, deal, place, rules)
    chosen.position.check_known("play")
    table = RefereeTable(chosen.position.as_dealers(), rules)
    adviser = Adviser(effort_from(effort), settings.random_stream)
    about, made = f"{chosen.title}, at {variant}", read_moves(moves) if moves else []
    play_in_terminal(Sitting(table, about, adviser, made))
