"""One deal's story: its layout, the games played on it, and the solver's verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from klondike._audit.forecast import forecast
from klondike._audit.lists import Grade, difficulties, grade_of
from klondike._audit.warm_up import PLANNING, SHORTENING, compiling
from klondike._best_play.goals import (
    AnySolver,
    most_home,
    pursue,
    short_moves,
    solver_under,
)
from klondike._best_play.losses import (
    REASON_NODES,
    Blame,
    Block,
    OutOfReach,
    explain_block,
    find_blame,
    out_of_reach,
    verdicts_if_freer,
)
from klondike._classic.bridge import deal_rows
from klondike._deals.choice import ChosenPosition
from klondike._game.deal import Deal
from klondike._game.errors import InputError, MismatchError, PlayerError
from klondike._game.moves import Move
from klondike._game.opening import opening_of
from klondike._game.outcome import STOPPED, Ending, Outcome, outcome_of, replay
from klondike._game.position import Position
from klondike._game.rules import Rules, payoff
from klondike._game.sight import USUAL_SIGHT
from klondike._game.table import RefereeTable
from klondike._game.verdicts import HASTY_SOLVERS, SOLVER, Best, Goal, Proof, SearchResult, Verdict
from klondike._io.terminal import progress_bar
from klondike._players.advice import Review
from klondike._players.advice.knowledge import played_on
from klondike._players.advice.weighing import adviser_at
from klondike._players.catalogue import MAIN_PLAYERS, PLANNER, Knowledge, Player, strongest_under
from klondike._players.games import play_game
from klondike._players.review import Judgement, Judging, review_of
from klondike._stages.best_play import contradiction
from klondike._stages.games import Games
from klondike._stages.openings import Openings, openings_task
from klondike._stages.settings import Config
from klondike._stages.solves import Solves, solver_for
from klondike._stages.stage import Stage
from klondike._study.loading import StoredRecord, find_record

YOU = "you"

# Finding a fatal move takes several solves, so each gets less than the deal's own verdict.
_BLAME_NODES = 100_000
_SECOND_OPINION_NODES = 1_000_000

_ONLY_CLASSIC = "Our other players, the grade and the forecast need classic rules."


class RecordCheck(NamedTuple):
    path: Path
    differences: list[str]


@dataclass
class Played:
    """One game of a story, and where it was lost if it could have been won."""

    player: str
    knowledge: str
    moves: list[Move]
    outcome: Outcome
    ending: str
    blame: Blame | None
    effort: int | None
    fatal: Judgement | None = None
    review: Review | None = None


@dataclass
class Story:
    """All that an audit finds out about a deal. Each `add_` method adds games or verdicts to it.

    Where the results hold the deal, the settings in its records are used, not the config's.
    """

    chosen: ChosenPosition
    config: Config
    variant: str
    results: Path
    max_nodes: int
    is_budget_given: bool = False
    goal: Goal = Goal.WIN

    games: list[Played] = field(default_factory=list)
    checks: list[RecordCheck] = field(default_factory=list)
    unrecorded: list[str] = field(default_factory=list)  # players whose game is not stored
    notes: list[str] = field(default_factory=list)
    grade: Grade | None = None
    hasty_verdicts: dict[str, Verdict] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._rules: Rules | None = None
        is_listed = self.variant in self.config.variants
        self.sight = self.config.sight_of(self.variant) if is_listed else USUAL_SIGHT
        self._shared = self.config.shared([self.variant])[0] if is_listed else self.variant

    @property
    def rules(self) -> Rules:
        if self._rules is None:
            self.variant = self.config.variant_named(self.variant)
            return self._settle(self.config.variants[self.variant].rules)
        return self._rules

    def _settle(self, rules: Rules) -> Rules:
        """Fix the rules, which decide the deal, and check its opening against the stored one."""
        self._rules = rules
        stored = self._find(Openings, openings_task(self._shared, rules).variant)
        if self.deal and stored and (rules.is_classic or stored.task.rules == rules):
            self.checks.append(_check_record(stored, opening_of(self.deal, rules)._asdict()))
        return rules

    @cached_property
    def position(self) -> Position:
        return self.chosen.in_game(self.rules.patience).position

    @cached_property
    def deal(self) -> Deal | None:
        """The fresh deal, or None if the game has begun."""
        return self.position.deal

    @cached_property
    def _table(self) -> RefereeTable:
        return RefereeTable(self.position, self.rules)

    @cached_property
    def solution(self) -> SearchResult:
        """The solver's result. Its line is not made short, since blame has no use for that."""
        if self.goal is not Goal.WIN:
            return self.best.result
        return self._solver(self.max_nodes).solve(self._table)

    @cached_property
    def best(self) -> Best:
        solver = self._solver(self.max_nodes)
        return pursue(self.goal, solver, self._table, self.config.solver_memory_mb)

    @cached_property
    def block(self) -> Block | None:
        is_blocked = self.verdict is Verdict.UNWINNABLE and self.solution.proof is Proof.BLOCKED
        return explain_block(self._table) if is_blocked else None

    @cached_property
    def freer_verdicts(self) -> dict[str, Verdict]:
        """The verdict under each freer rule, for a loss that no stuck cards explain."""
        if self.verdict is not Verdict.UNWINNABLE or self.block:
            return {}
        return verdicts_if_freer(self.position, self.rules, self.config.solver_memory_mb)

    @cached_property
    def most_home(self) -> Best | None:
        """The most cards home, where that is asked for or paid for, or the deal is lost."""
        if self.goal is Goal.MOST_HOME:
            return self.best
        if self.verdict is not Verdict.UNWINNABLE and payoff(self.rules.scoring, 0) is None:
            return None
        if self.verdict is Verdict.WINNABLE:
            every_card = self.rules.patience.cards
            return Best(Goal.MOST_HOME, self.solution, every_card, every_card)
        loss = self.solution if self.verdict is Verdict.UNWINNABLE else None
        return most_home(self._explaining_solver(), self._table, loss)

    @cached_property
    def out_of_reach(self) -> OutOfReach | None:
        is_lost = self.verdict is Verdict.UNWINNABLE
        return out_of_reach(self._table, self._explaining_solver()) if is_lost else None

    def _explaining_solver(self) -> AnySolver:
        return self._solver(self.max_nodes if self.is_budget_given else REASON_NODES)

    @cached_property
    def second_opinion(self) -> SearchResult | None:
        """The general solver's verdict on a loss of the classic one's."""
        if self.verdict is not Verdict.UNWINNABLE or not self.rules.is_classic:
            return None
        from klondike._general.solver.solver import ColumnSolver

        memory_mb = self.config.solver_memory_mb
        found = ColumnSolver(self.rules, _SECOND_OPINION_NODES, memory_mb).solve(self._table)
        if found.verdict is Verdict.WINNABLE:
            moves = " ".join(map(str, found.moves()))
            raise MismatchError(f"the two solvers disagree. The general one wins by: {moves}")
        return found

    @cached_property
    def forecast(self) -> dict[str, float]:
        deal = self.deal if self.rules.is_classic else None
        if deal is None:
            return {}
        chances = forecast(deal, self.rules, self.sight, self.results)
        if self.sight != USUAL_SIGHT:
            players = self.config.every_player
            for who, chance in forecast(deal, self.rules, USUAL_SIGHT, self.results).items():
                if who == SOLVER or (who in players and not players[who].uses_sight):
                    chances.setdefault(who, chance)
        return dict(sorted(chances.items(), key=lambda entry: entry[1]))

    @property
    def verdict(self) -> Verdict:
        won = any(game.outcome.won for game in self.games)
        return Verdict.WINNABLE if won else self.solution.verdict

    def _solver_won(self) -> bool:
        return self.solution.verdict is Verdict.WINNABLE

    def add_everyone(self, effort: int | None) -> None:
        everyone = [*MAIN_PLAYERS, *map(self.config.player_named, self.config.players)]
        self._settle_by(self._find(Games, self._shared, everyone[0].name))
        able = [player for player in everyone if player.can_play(self.rules)]
        with compiling(SHORTENING, self._solver_won):
            if self.rules.is_classic:
                with compiling(PLANNING):
                    self._add_players(able[: able.index(PLANNER)], effort)
                able = able[able.index(PLANNER) :]
            else:
                self.notes.append(_ONLY_CLASSIC)
            self._add_players(able, effort)
        self.add_solver()
        if self.deal and self.rules.is_classic:
            (difficulty,) = difficulties(deal_rows([self.deal]), self.rules)
            self.grade = grade_of(self.verdict, difficulty)

    def _add_players(self, players: list[Player], effort: int | None) -> None:
        """Efforts differ in meaning, so this one is only for the strongest."""
        for player in players:
            self.add_player(player, effort if player == strongest_under(self.rules) else None)

    def add_player(self, player: Player, effort: int | None = None) -> None:
        """Its effort is by default the stored one, or else its own."""
        stored = self._find_under_our_rules(Games, player.name, player.uses_sight)
        player.check_can_play(self.variant, self.rules)
        if stored and stored.task.source != player.source:
            self.notes.append(f"{player.name} has been edited since its record was stored.")
            stored = None
        if stored and not stored.task.is_current:
            self.notes.append(_from_earlier_player(stored))
            stored = None
        if stored and player.uses_sight and stored.task.sight != self.sight:
            self.sight = stored.task.sight
            self.notes.append(f"This is the stored sight of {self.variant}, not the config's.")
        stream = stored.task.random_stream if stored else self.config.random_stream
        if player.effort is not None:
            if stored and effort not in (None, stored.task.budget):
                self.notes.append(f"The stored {player.name} game has effort {stored.task.budget}.")
                stored = None
            player = player.at_effort(stored.task.budget if stored else effort)
        try:
            moves, ending = play_game(self.position, self.rules, player, stream, self.sight)
        except PlayerError as error:
            raise PlayerError(f"{self.chosen.title}, {error}") from error
        game = self._add(player.name, player.knowledge, moves, ending, player.effort)
        if stored:
            check = _check_record(stored, game.outcome._asdict() | {"ending": ending})
            if check.differences and not stored.task.is_repeatable:
                self.notes.append(f"{player.name} played otherwise when its record was stored.")
            else:
                self.checks.append(check)

    def add_moves(self, moves: list[Move]) -> None:
        won = replay(self.position, self.rules, moves).won
        self._add(YOU, "a list of moves", moves, Ending.WON if won else STOPPED)

    def add_solver(self) -> None:
        if self.goal is Goal.WIN:
            stored = self._find_under_our_rules(Solves)
            with compiling(SHORTENING, self._solver_won):
                if stored:
                    self._check_solution(stored, self.solution)
            moves = short_moves(self._table, self.solution)
        else:
            if stored := self._find_under_our_rules(Solves, self.goal):
                fault = contradiction(stored.record, self.best)
                self.checks.append(RecordCheck(stored.path, [fault] if fault else []))
            moves = self.solution.moves()
        ending = Ending.WON if self._solver_won() else STOPPED
        self._add(SOLVER, Knowledge.THOUGHTFUL, moves, ending)

    def add_best_payoff(self) -> None:
        """Add the line that pays the most, where that is no win."""
        is_wanted = self.goal is not Goal.MOST_HOME and self.verdict is not Verdict.WINNABLE
        if is_wanted and payoff(self.rules.scoring, 0) is not None and self.most_home:
            self._add(Goal.MOST_HOME, Knowledge.THOUGHTFUL, self.most_home.result.moves(), STOPPED)

    def add_hasty_solvers(self) -> None:
        records = {name: self._find_under_our_rules(Solves, name) for name in HASTY_SOLVERS}
        if self.rules.passes:
            raise InputError(f"--hasty needs unlimited passes, which {self.variant} lacks")
        for name, ranks in HASTY_SOLVERS.items():
            solver = solver_under(self.rules, self.max_nodes, self.config.solver_memory_mb, ranks)
            solution = solver.solve(self._table)
            self.hasty_verdicts[name] = solution.verdict
            if stored := records[name]:
                self._check_solution(stored, solution)

    def _check_solution(self, stored: StoredRecord, solution: SearchResult) -> None:
        """Compare with a stored solve. If they differ, solve again with the record's budget."""
        if _check_verdict(stored, solution).differences:
            solution = solver_for(stored.task).solve(self._table)
        self.checks.append(_check_verdict(stored, solution))

    def _add(
        self, player: str, knowledge: str, moves: list[Move], ending: str, effort: int | None = None
    ) -> Played:
        start, blame = self.position, None
        outcome = outcome_of(replay(start, self.rules, moves))
        if not outcome.won and self._solver_won():
            budget = self.max_nodes if self.is_budget_given else _BLAME_NODES
            blame = find_blame(start, moves, self._solver(budget), self.solution)
        self.games.append(Played(player, knowledge, moves, outcome, ending, blame, effort))
        return self.games[-1]

    def add_reviews(self, effort: int | None, games: list[Played]) -> None:
        """A game that only stopped keeps its chance, and a player that ends one gives it up."""
        with progress_bar("Reviewing moves", sum(len(game.moves) for game in games)) as advance:
            for game in games:
                about = game.moves, game.ending != STOPPED, self._judging(effort), advance
                game.review = review_of(self._players_table(), *about)

    def _judging(self, effort: int | None) -> Judging:
        return Judging(effort, self.config.random_stream, self.config.solver_memory_mb)

    def _players_table(self) -> RefereeTable:
        return RefereeTable(self.position, self.rules, self.sight)

    def judged_fatal_move(self, game: Played) -> Judgement | None:
        """By what its player had seen."""
        if game.fatal is None and game.blame and (number := game.blame.fatal_move):
            before = played_on(self._players_table(), game.moves[: number - 1])
            game.fatal = Judgement(
                adviser_at(before, *self._judging(None)), [game.moves[number - 1]]
            )
        return game.fatal

    def _solver(self, max_nodes: int) -> AnySolver:
        return solver_under(self.rules, max_nodes, self.config.solver_memory_mb)

    def _find(self, stage: type[Stage], *names: str) -> StoredRecord | None:
        seed = self.chosen.seed
        return None if seed is None else find_record(self.results, seed, stage, *names)

    def _settle_by(self, stored: StoredRecord | None) -> None:
        """The first record that is found settles the rules."""
        if stored and self._rules is None:
            rules = self._settle(stored.task.played_rules)
            variant = self.config.variants.get(self.variant)
            if variant and variant.rules != rules:
                self.notes.append(
                    f"These are the stored rules of {self.variant}, not the config's."
                )

    def _find_under_our_rules(
        self, stage: type[Stage], player: str = "", uses_sight: bool = False
    ) -> StoredRecord | None:
        stored = self._find(stage, self.variant if uses_sight else self._shared, player)
        self._settle_by(stored)
        if stored and stored.task.rules == self.rules:
            return stored
        if self.deal:
            self.unrecorded.append(player or SOLVER)
        return None


def _from_earlier_player(stored: StoredRecord) -> str:
    result = "won" if stored.record["won"] else f"brought {stored.record['cards_home']} cards home"
    return (
        f"The stored {stored.task.player} game came from an earlier player, which {result}. "
        "The game here is today's, so the two are not compared."
    )


def _check_verdict(stored: StoredRecord, solution: SearchResult) -> RecordCheck:
    found = {"verdict": solution.verdict, "nodes": solution.nodes, "proof": solution.proof}
    if stored.task.is_current:
        return _check_record(stored, found)
    # Another version of the solver may take other paths, but never to the opposite verdict.
    both_decided = Verdict.UNKNOWN not in (solution.verdict, stored.record["verdict"])
    return _check_record(stored, {"verdict": solution.verdict} if both_decided else {})


def _check_record(stored: StoredRecord, found: Mapping[str, Any]) -> RecordCheck:
    differences = [
        f"{column} is stored as {stored.record.get(column)}, but comes out as {value}"
        for column, value in found.items()
        if stored.record.get(column) != value
    ]
    return RecordCheck(stored.path, differences)
