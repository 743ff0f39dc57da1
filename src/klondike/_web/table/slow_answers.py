"""The answers that take a search, which run in worker processes.

Each imports what it needs there, since the server's own process loads no kernel.
"""

import secrets
from itertools import groupby
from pathlib import Path, PurePath

from klondike._audit.narration import play_in_words
from klondike._deals.choice import ChosenPosition, numbered_deals, position_in_text
from klondike._deals.forms import Dealing
from klondike._game.cards import UNKNOWN
from klondike._game.errors import InputError
from klondike._game.moves import Move, StockMove
from klondike._game.outcome import replay
from klondike._game.sight import Shows
from klondike._game.table import RefereeTable
from klondike._io.text import decoded
from klondike._players.advice.knowledge import as_seen
from klondike._players.catalogue import PLANNER, strongest_under
from klondike._stages.settings import Config
from klondike._web.table.answers import Answer
from klondike._web.table.deals import keep, resumed
from klondike._web.table.requests import (
    MOST_FILE_BYTES,
    GameSoFar,
    LastMoves,
    Nothing,
    ReplayWish,
    Upload,
    Wish,
)

_WISH_NODES = 50_000  # for each deal that is tried
_WISH_DEALS = 50_000
_WISH_SEEDS = 1_000_000  # the search starts among these, whose numbers are easy to pass on
_NO_RESULTS = Path("/dev/null")  # a game at the table has no stored record to be checked against


def advice(asked: GameSoFar, config: Config) -> Answer:
    from klondike._audit.hints import fair_hint

    _, game = resumed(asked, config)
    hint = fair_hint(game.table, config)
    known = hint.known or game.table
    return {
        "adviser": hint.adviser,
        "chance": hint.chance,
        "odds": hint.odds,
        "note": hint.note,
        "assumed": hint.assumed,
        "plan": _steps_in_words(known, hint.moves),
        "rivals": [
            {"plan": _steps_in_words(known, moves), "odds": odds, "why": why}
            for moves, odds, why in hint.rivals
        ],
        "try": _try_in_words(known, hint.tries[0]) if hint.tries else None,
    }


def coaching(asked: LastMoves, config: Config) -> Answer:
    """What the last moves cost, apart from what the cards then did."""
    from klondike._audit.reviewing import coached
    from klondike._players.review import Judging

    table = resumed(asked, config)[1].table
    if asked.count > len(table.moves):
        raise InputError("so many moves have not been made")
    before = replay(table.start, table.rules, table.moves[: -asked.count], table.sight)
    judging = Judging(None, config.random_stream, config.solver_memory_mb)
    return coached(before, table.moves[-asked.count :], judging)._asdict()


def verdict(asked: GameSoFar, config: Config) -> Answer:
    """The solver's, with only the first move of a win, since the rest would give cards away."""
    from klondike._audit.hints import solvers_hint

    table = resumed(asked, config)[1].table
    if count := table.start.unknown_count:
        raise InputError(f"The solver needs every card, and {count} are unknown")
    hint = solvers_hint(table, config)
    plan = _steps_in_words(as_seen(table), hint.moves[:1])
    return {"verdict": hint.verdict, "note": hint.note, "plan": plan}


def replay_page(asked: ReplayWish, config: Config) -> Answer:
    from klondike._audit.hints import HINT_NODES
    from klondike._audit.story import Story
    from klondike._players.review import Judging, review_of
    from klondike._web.replay.page import review_as_page, story_as_page

    chosen, game = resumed(asked, config)
    table, address, variant = game.table, asked.address, config.variant_named(asked.address.variant)
    if table.start.unknown_count:
        judging = Judging(None, config.random_stream, config.solver_memory_mb)
        start = RefereeTable(table.start, table.rules, table.sight)
        return {
            "page": review_as_page(
                chosen.title, table, review_of(start, table.moves, False, judging)
            )
        }

    story = Story(chosen._replace(position=table.start), config, variant, _NO_RESULTS, HINT_NODES)
    story.sight = table.sight
    if table.moves:
        story.add_moves(table.moves)
    story.add_reviews(None, story.games if asked.review else [])
    story.add_player(strongest_under(table.rules))
    story.add_solver()
    story.add_best_payoff()
    numbering = ["--numbering", address.numbering] if address.numbering else []
    shows = ["--shows", Shows.TOP] if table.sight != config.sight_of(variant) else []
    deal = [address.deal, *numbering] if address.deal else ["--deal", "FILE"]
    return {"page": story_as_page(story, [*deal, "--variant", variant, *shows], "serve")}


def study_rates(_asked: Nothing, config: Config) -> Answer:
    """For each variant, how the full study's players did under its rules."""
    from klondike._audit.forecast import rates_under

    return {
        name: [
            {"player": row.player, "rate": row.rate, "dollars": row.dollars}
            for row in rates_under(each.rules, each.sight)
        ]
        for name, each in config.variants.items()
    }


def winnable_deal(wish: Wish, config: Config) -> Answer:
    from klondike._audit.lists import Query

    rules = config.rules_of(wish.variant)
    if wish.grade != "winnable":
        rules.check_classic("a grade")
    limits = _WISH_NODES, config.solver_memory_mb
    sight = config.sight_of(wish.variant)
    query = Query(rules, sight, [wish.grade], *limits, PLANNER, config.random_stream, 1, False)
    first, piece = 1 + secrets.randbelow(_WISH_SEEDS), 16
    for start in range(first, first + _WISH_DEALS, piece):
        last = query.look_at(numbered_deals(f"{start}-{start + piece - 1}", None, rules))[-1]
        if last.is_listed:
            return {"deal": str(last.graded.seed)}
    raise InputError(f"none of {_WISH_DEALS:,} deals was {wish.grade}. Choose another kind")


def uploaded_deal(upload: Upload, config: Config) -> Answer:
    if len(upload.content) > MOST_FILE_BYTES:
        raise InputError(f"{upload.name} is larger than the limit of {MOST_FILE_BYTES:,} bytes")
    rules, text = config.rules_of(upload.variant), decoded(upload.content, upload.name)
    dealing = Dealing.named(upload.dealt, upload.drawn)
    chosen = position_in_text(
        text, PurePath(upload.name), upload.place, "its place", rules, dealing
    )
    if dealing.is_used:
        how = f"dealt in {upload.dealt} with the {upload.drawn} card drawn first"
        chosen = chosen._replace(title=f"{chosen.title}, {how}")
    if not chosen.position.unknown_count:
        # Whoever plays a whole deal at the table has not seen its stock.
        chosen = ChosenPosition(chosen.position.as_dealers(), chosen.title, None)
    return {"kept": keep(chosen, rules)}


def _steps_in_words(known: RefereeTable, moves: list[Move]) -> list[Answer]:
    """Each move of a plan, in words that name no unseen card. A draw has the card to stop at."""
    steps: list[Answer] = []
    played = known.copy()
    for move, same in groupby(moves):
        words = [play_in_words(played, each).partition(", turning up")[0] for each in same]
        if move is StockMove.DRAW:
            top = [str(card) for card in played.waste[-1:] if card != UNKNOWN]
            steps += [{"step": move, "words": "Draw", "to": "".join(top)}] * len(words)
        else:
            steps += [{"step": str(move), "words": each} for each in words]
    return steps


def _try_in_words(known: RefereeTable, moves: list[Move]) -> Answer:
    """A plan to try at the real table, and the column in which it turns up a card."""
    played = replay(known.start, known.rules, moves)
    column = next(n for n, each in enumerate(played.columns, 1) if UNKNOWN in each.face_up)
    return {"plan": _steps_in_words(known, moves), "column": column}
