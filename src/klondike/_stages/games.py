"""Games: how each deal came out for a player of ours, or for a user's own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray

from klondike._deals.solvitaire import deal_from_seed
from klondike._fingerprints import PACKAGE
from klondike._game.deal import KLONDIKE, Draws
from klondike._game.errors import IllegalMoveError, MismatchError, PlayerError, pick_name
from klondike._game.outcome import Ending, ending_fits, outcome_of, replay
from klondike._game.position import Position
from klondike._game.rules import Rules
from klondike._game.sight import USUAL_SIGHT
from klondike._players.catalogue import (
    GUIDE,
    GUIDE_WITHOUT,
    HEADLINE_EFFORT,
    LOOKAHEAD,
    MOST_EFFORT,
    PLANNER,
    PLAYERS,
    SIMPLE,
    Player,
    Strategy,
    Tip,
)
from klondike._players.own_files import DEPENDENCIES_MARK, source_named
from klondike._players.planner.settings import TRAININGS, weight_set_for
from klondike._stages import samples
from klondike._stages.series import Series
from klondike._stages.settings import Config, Entry, Names, whole
from klondike._stages.stage import SEED, Check, Planned, Stage, shares
from klondike._store.identity import Engine, Worker
from klondike._store.parquet import Batch, ColumnType, Record, label_column
from klondike._store.tasks import Task

_WITHOUT_A_TIP = [player.name for player in GUIDE_WITHOUT.values()]
_FEW_DEALS = 40

_COLUMNS = SEED | {
    "won": ColumnType("bool"),
    "cards_home": ColumnType("int32"),
    "moves": ColumnType("int32"),
    "passes": ColumnType("int32"),
    "score": ColumnType("int32"),
    "ending": label_column(Ending),
    "trace": ColumnType("uint64"),
}


class GamesEntry(Entry):
    effort: Annotated[int | None, whole(0, MOST_EFFORT, ("default", "null"))] = None
    players: Names


# The engines


def _own_worker(task: Task) -> Worker:
    from klondike._players.games import play_own_games

    assert task.source
    about = task.played_rules, task.sight, task.player, task.source, task.random_stream
    return lambda deals: play_own_games(deals, *about)


def _classic_worker(task: Task) -> Worker:
    from klondike._players.games import play_batch
    from klondike._players.loop import new_batch

    def play(deals: NDArray[Any]) -> NDArray[Any]:
        batch = new_batch(deals, task.played_rules, task.sight, task.random_stream)
        play_batch(batch, PLAYERS[task.player])
        return batch.rows

    return _own_worker(task) if task.source else play


def _general_worker(task: Task) -> Worker:
    from klondike._players.column_loop import play_on_columns
    from klondike._players.column_simple import play_simple

    about = task.played_rules, task.sight, play_simple
    return _own_worker(task) if task.source else lambda deals: play_on_columns(deals, *about)


def _lookahead_worker(task: Task) -> Worker:
    from klondike._players.column_loop import play_on_columns
    from klondike._players.lookahead import playing_as

    about = task.played_rules, task.sight, playing_as(PLAYERS[task.player].at_effort(task.budget))
    return lambda deals: play_on_columns(deals, *about)


def _planner_worker(task: Task) -> Worker:
    from klondike._players.loop import new_batch
    from klondike._players.planner.planning import play_planned

    def play(deals: NDArray[Any]) -> NDArray[Any]:
        batch = new_batch(deals, task.played_rules, task.sight, task.random_stream)
        play_planned(batch, task.played_rules, task.sight, task.budget or 0)
        return batch.rows

    return play


_CLASSIC = Engine("games", _classic_worker, _COLUMNS)
_GENERAL = Engine("column_games", _general_worker, _COLUMNS)
# An own player's, where the stock is dealt onto the columns. Its ID can change while others' stay.
_OWN_DEALT = Engine("own_dealt_games", _own_worker, _COLUMNS, split_from=_GENERAL.name)
_LOOKAHEAD = Engine("lookahead", _lookahead_worker, _COLUMNS)
_WEIGHTS = PACKAGE / "_players/planner/weights"
_PLANNERS = {
    name: Engine(f"planner-{name}", _planner_worker, _COLUMNS, files=(_WEIGHTS / f"{name}.npz",))
    for name in TRAININGS
}


# The stages


@dataclass(frozen=True)
class Games(Stage):
    kind: str = "games"
    name = "games"
    doing = "Playing games"
    columns = _COLUMNS
    engines = (_CLASSIC, *_PLANNERS.values(), _GENERAL, _OWN_DEALT, _LOOKAHEAD)
    sections = {"games": list[GamesEntry]}
    wins_column = "won"

    @classmethod
    def claims(cls, variant: str, player: str) -> bool:
        return player not in _WITHOUT_A_TIP

    @classmethod
    def check_config(cls, config: Config) -> None:
        for entry in config.section("games"):
            named = [] if entry.variants == "all" else entry.variants
            for name in entry.players:
                player = config.every_player[pick_name("player", name, config.every_player)]
                _as_asked(player, entry)
                for variant in (each for each in named if each not in entry.without):
                    player.check_can_play(variant, config.rules_of(variant))

    @classmethod
    def plan(cls, config: Config, earlier: list[Planned]) -> Iterator[Planned]:
        asked: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        players = config.every_player
        for entry, names in _requests(config):
            for player in (players[name] for name in names):
                variants = _variants_for(player, entry, config)
                if entry is config.section("tips") and player == GUIDE_WITHOUT[Tip.WASTE]:
                    variants = {name for name in variants if _waste_tip_acts(config.rules_of(name))}
                for variant in variants if player.uses_sight else config.shared(variants):
                    asked[variant, player.name].append(entry)
        for variant, (name, player) in product(config.variants, players.items()):
            entries = asked.get((variant, name))
            if entries and player.can_play(config.rules_of(variant)) and cls.claims(variant, name):
                seated = max((_as_asked(player, e) for e in entries), key=lambda p: p.effort or 0)
                yield Planned(games_task(seated, variant, config), entries)

    @classmethod
    def certifying_sample(cls) -> Iterator[tuple[Self, int]]:
        sampler = source_named(samples.__file__).player("sampler")
        every_rules = samples.CLASSIC_RULES | samples.FAMILY_RULES
        usual = {variant: (rules, USUAL_SIGHT) for variant, rules in every_rules.items()}
        for variant, (rules, sight) in (usual | samples.SIGHTS).items():
            for player in (*PLAYERS.values(), sampler):
                has_games = player.can_play(rules) and (player.uses_sight or variant in usual)
                if not (has_games and cls.claims(variant, player.name)):
                    continue
                effort, deals = None, _FEW_DEALS if player.source else samples.QUICK_DEALS
                if player.strategy is Strategy.LOOKAHEAD:
                    if player != LOOKAHEAD and variant not in samples.MAIN_RULES:
                        continue
                    effort, deals = player.effort, _FEW_DEALS
                elif player.effort is not None:
                    effort = HEADLINE_EFFORT if variant in samples.MAIN_RULES else 1
                    deals = samples.SLOW_DEALS
                task = cls(
                    cls.kind,
                    variant,
                    rules,
                    player.name,
                    effort,
                    0,
                    None,
                    player.source,
                    sight=sight,
                )
                yield task, deals
                if player.uses_chance:  # code could mishandle every stream but the first
                    yield replace(task, budget=effort and 1, random_stream=1), deals

    @property
    def seated(self) -> Player:
        if self.source:
            return self.source.player(self.player)
        return PLAYERS[self.player].at_effort(self.budget)

    @property
    def engine(self) -> Engine:
        if self.seated.strategy is Strategy.LOOKAHEAD:
            return _LOOKAHEAD
        if self.player == PLANNER.name:
            return _PLANNERS[weight_set_for(self.played_rules, self.sight)]
        if self.source and self.patience.draws is Draws.TO_COLUMNS:
            return _OWN_DEALT
        return _CLASSIC if self.is_classic else _GENERAL

    @property
    def uses_sight(self) -> bool:
        return self.seated.uses_sight

    @property
    def is_repeatable(self) -> bool:
        """An own player may read any file, and use any library, unless its config lists them."""
        return self.source is None or DEPENDENCIES_MARK in self.source.digest

    def rows_from(self, positions: Sequence[Position]) -> NDArray[Any]:
        from klondike._players.games import play_game, write_outcome
        from klondike._players.loop import GameRow

        rows, rules = GameRow.zeros(len(positions)), self.played_rules
        for place, position in enumerate(positions):
            try:
                moves, ending = play_game(
                    position, rules, self.seated, self.random_stream, self.sight
                )
            except PlayerError as error:
                error.place = place
                raise
            write_outcome(rows[place], replay(position, rules, moves), ending)
        return rows

    @property
    def kernels(self) -> str:
        return self.engine.name.partition("-")[0]  # the planners differ only in their weights

    def warm_up(self) -> None:
        if not self.source:
            super().warm_up()

    @property
    def knowledge(self) -> str:
        return self.seated.knowledge

    def won_and_lost(self, batch: Batch) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        return batch["won"], ~batch["won"]

    def summary(self, batches: Iterator[Batch]) -> str:
        counts = [(len(batch["won"]), int(batch["won"].sum())) for batch in batches]
        deals, wins = map(sum, zip(*counts, strict=True))
        return shares(deals, {"won": wins})

    @property
    def referee_group(self) -> str:
        """The planner's games are slow to replay, and an own player's are made in every run."""
        return self.name if self.player in _WITHOUT_A_TIP else f"{self.name}/{self.player}"

    def referee_size(self, sizes: Mapping[str, int]) -> int:
        if (self.variant, self.player) == ("turn1", SIMPLE.name):
            return sizes["original"]
        return sizes["planner" if self.player == PLANNER.name else "others"]

    def referee(self, series: Series, size: int) -> list[Check]:
        records = list(series.sample(size))
        try:
            for record in records:
                self._replay(series, record)
        except MismatchError:
            if self.is_current:
                raise
            return []  # a record holds no moves, so only the player that made it can replay it
        return [series.passed("games replayed", len(records))]

    def _replay(self, series: Series, record: Record) -> None:
        from klondike._players.games import play_game

        seed, rules = record["seed"], self.played_rules
        deal = deal_from_seed(seed, self.patience)
        game = play_game(deal, rules, self.seated, self.random_stream, self.sight)
        try:
            table = replay(deal, rules, game.moves)
        except IllegalMoveError as error:
            raise series.mismatch(seed, str(error)) from error
        if not ending_fits(table, game.ending):
            raise series.mismatch(seed, f"the table does not show {game.ending}")
        series.compare(record, outcome_of(table)._asdict() | {"ending": game.ending})

    @property
    def seconds_a_deal(self) -> float:
        if self.source:
            return 0.5
        if self.engine is _LOOKAHEAD:
            return min((1e-4 if self.is_classic else 2e-3) * 3.0 ** (self.budget or 0), 5)
        if self.budget is not None:
            return 0.02 * (self.budget + 1)
        return 3e-4 if self.seated.needs_unlimited_passes else 1e-5


class Tips(Games):
    """`guide` again, with one of its tips switched off."""

    name = "tips"
    engines = (_CLASSIC,)
    sections = {"tips": Entry}

    @classmethod
    def claims(cls, variant: str, player: str) -> bool:
        return player in _WITHOUT_A_TIP


def games_task(player: Player, variant: str, config: Config) -> Games:
    rules, stage = config.rules_of(variant), Tips if player.name in _WITHOUT_A_TIP else Games
    player.check_can_play(variant, rules)
    stream = config.random_stream if player.uses_chance else 0
    sight = config.sight_of(variant) if player.uses_sight else USUAL_SIGHT
    about = stage.kind, variant, rules, player.name, player.effort, stream
    return stage(*about, source=player.source, sight=sight)


def _as_asked(player: Player, entry: Entry) -> Player:
    """An entry's effort is for those of its players that take one."""
    if isinstance(entry, GamesEntry) and player.effort is not None:
        return player.at_effort(entry.effort)
    return player


def _variants_for(player: Player, entry: Entry, config: Config) -> set[str]:
    """An own player may be written for plain Klondike alone, so others must be asked by name."""
    variants = config.variants_of(entry)
    if not (player.source and entry.variants == config.study_variants == "all"):
        return variants
    plain = (name for name in variants if config.sight_of(name) == USUAL_SIGHT)
    return {name for name in plain if config.rules_of(name).game == KLONDIKE}


def _waste_tip_acts(rules: Rules) -> bool:
    """Under other rules the guide plays the same games without it."""
    return rules.draw == 1 and rules.passes is None


def _requests(config: Config) -> Iterator[tuple[Entry, list[str]]]:
    """Each entry of the config that asks for games, with its players."""
    for entry in config.section("games"):
        yield entry, entry.players
        if set(entry.players) & set(_WITHOUT_A_TIP):
            yield entry, [GUIDE.name]  # a tip's worth is measured against the whole guide
    yield config.section("tips"), [GUIDE.name, *_WITHOUT_A_TIP]
    for name, own in config.players.items():
        yield own, [name]
