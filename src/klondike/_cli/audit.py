"""`klondike audit`, `advise` and `play`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from klondike._cli.options import (
    AdviceEffort,
    AsJson,
    Effort,
    FileOptions,
    GoalName,
    MaxNodes,
    MovesFile,
    NumberingName,
    Place,
    RuleOptions,
    Seed,
    as_options,
    effort_from,
    node_budget,
    one_deal,
    results_folder,
    with_shared_options,
)
from klondike._game.errors import InputError, MismatchError, pick_name
from klondike._game.outcome import replay
from klondike._game.rules import TURN1
from klondike._game.verdicts import DEFAULT_MAX_NODES, goal_named
from klondike._io.files import check_replaceable, save_text
from klondike._io.terminal import printable
from klondike._players.catalogue import Knowledge, strongest_under

# A player's audit should answer at once; the whole story may take a few seconds.
_NODES_FOR_A_PLAYER, _NODES_FOR_A_STORY = 300_000, 5_000_000
_PAGE_MARK = b'content="klondike audit"'


@with_shared_options
def audit(
    *,
    seed: Seed = None,
    numbering: NumberingName = None,
    file: FileOptions,
    place: Place = None,
    chosen_rules: RuleOptions,
    player: Annotated[
        str | None, Option(metavar="NAME", help="A player, FILE.py, or solver.")
    ] = None,
    moves: MovesFile = None,
    goal: GoalName = None,
    effort: Effort = None,
    max_nodes: MaxNodes = None,
    review: Annotated[
        bool, Option("--review", help="Split each result into skill and luck, with no hindsight.")
    ] = False,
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
    from klondike._audit.saved_games import read_game

    if player is not None and moves:
        raise InputError("give --player or --moves, not both")
    saved = read_game(moves)
    settings, variant = chosen_rules.config_and_variant(saved)
    if goal is not None:
        player = "solver" if player is None else player
        if moves or player.strip().lower() != "solver":
            raise InputError("--goal is the solver's. Give it with --player solver")
    aim = goal_named(goal)
    if results and not results.is_dir():
        raise InputError(f"--results must name a folder, and {results} is not one")
    if html:
        # A page from the card table may be the only copy of a game, and has another mark.
        check_replaceable(html, "a page that audit wrote", lambda start: _PAGE_MARK in start[:200])
    folder = results_folder(results)
    stored = [each.name for each in folder.glob("records/[gs]*/*")]
    variant = pick_name("variant", variant, dict.fromkeys([*settings.variants, *stored]))
    rules = settings.rules_of(variant) if variant in settings.variants else TURN1
    chosen = one_deal(seed, numbering, file, place, rules, saved)
    chosen.position.check_known("audit")
    if results and chosen.seed is None and not (chosen.position.deal and rules.is_classic):
        raise InputError("--results has no effect here: this game has no record and no forecast")
    name = None if player is None else player.strip().lower()
    seated = None if player is None or name == "solver" else settings.player_named(player)
    thinking = effort_from(effort)
    reviewing = None
    if review and (name or moves) and (seated is None or seated.effort is None):
        thinking, reviewing = None, thinking
    if seated:
        seated.at_effort(thinking)
    elif thinking is not None and (name or moves):
        raise InputError("--effort has no effect here: neither the planner nor lookahead plays")
    else:
        strongest_under(rules).at_effort(thinking)
    usual = {None: _NODES_FOR_A_STORY, "solver": DEFAULT_MAX_NODES}.get(name, _NODES_FOR_A_PLAYER)
    budget = node_budget(max_nodes, usual)

    from klondike._audit.story import Story
    from klondike._audit.telling import story_as_json, story_as_text

    story = Story(chosen, settings, variant, folder, budget, max_nodes is not None, aim)
    if moves:
        story.add_moves(saved.moves)  # first, so that no stored record's rules replace its own
    if hasty:
        story.add_hasty_solvers()  # before the players, since it may be refused
    if seated:
        story.add_player(seated, thinking)
    elif not (name or moves):
        story.add_everyone(thinking)
    if name == "solver" or (html and (name or moves)):
        story.add_solver()
    if html or not (name or moves):
        story.add_best_payoff()

    in_detail = bool(name or moves)
    if review:
        fair = [game for game in story.games if game.knowledge != Knowledge.THOUGHTFUL]
        story.add_reviews(reviewing, story.games[:1] if in_detail else fair)
    if html:
        from klondike._web.replay.page import story_as_page

        given = {"numbering": numbering, **vars(file), "place": place} | vars(chosen_rules)
        if saved.title:
            given["moves"] = moves  # Its heading may be all that gives the deal and the rules.
        options = [seed.strip(), *as_options(given)] if seed else list(as_options(given))
        save_text(html, story_as_page(story, options, "audit"))
    if as_json:
        print(json.dumps(story_as_json(story, in_detail)))
    else:
        print(printable(story_as_text(story, in_detail) + (f"\nThe page: {html}" if html else "")))
    if wrong := [str(check.path) for check in story.checks if check.differences]:
        raise MismatchError(f"seed {chosen.seed} differs from its record in {', '.join(wrong)}")


@with_shared_options
def advise(
    *,
    seed: Seed = None,
    numbering: NumberingName = None,
    file: FileOptions,
    place: Place = None,
    chosen_rules: RuleOptions,
    moves: MovesFile = None,
    known: Annotated[
        bool, Option("--known", help="You know every card that the deal or the file names.")
    ] = False,
    tried: Annotated[
        str | None,
        Option("--try", metavar="MOVES", help='Price your own plan too, as "8S:4 draw".'),
    ] = None,
    effort: AdviceEffort = None,
    as_json: AsJson = False,
) -> None:
    """Give the best plan in a position, and its chance of a win.

    Write ?? for a card that you do not know. With none, no face-down card is used without --known.
    """
    from klondike._audit.saved_games import plan_in, read_game

    plan = None if tried is None else plan_in(tried)
    saved = read_game(moves)
    settings, variant = chosen_rules.config_and_variant(saved)
    variant, rules = settings.variant_named(variant), settings.rules_of(variant)
    chosen = one_deal(seed, numbering, file, place, rules, saved)
    start, thinking = chosen.position.as_known() if known else chosen.position, effort_from(effort)
    table = replay(start, rules, saved.moves, settings.sight_of(variant))

    from klondike._players.advice.weighing import adviser_at

    adviser = adviser_at(table, thinking, settings.random_stream, settings.solver_memory_mb)
    advice = adviser.advice(plan)
    if as_json:
        print(json.dumps(asdict(advice)))
        return
    from klondike._audit.drawing import show_table
    from klondike._audit.hints import advice_as_text

    show_table(f"{chosen.title}, at {variant}", table)
    print(f"\n{advice_as_text(table, adviser.known, advice)}")


@with_shared_options
def play(
    *,
    seed: Seed = None,
    numbering: NumberingName = None,
    file: FileOptions,
    place: Place = None,
    chosen_rules: RuleOptions,
    moves: MovesFile = None,
    effort: AdviceEffort = None,
) -> None:
    """Play a deal in the terminal, or go on with a saved game."""
    from klondike._audit.saved_games import read_game
    from klondike._audit.terminal import Sitting, play_in_terminal

    saved = read_game(moves)
    settings, variant = chosen_rules.config_and_variant(saved)
    variant, rules = settings.variant_named(variant), settings.rules_of(variant)
    chosen = one_deal(seed, numbering, file, place, rules, saved)
    chosen.position.check_known("play")
    play_in_terminal(Sitting(chosen, settings, variant, effort_from(effort), saved.moves))
