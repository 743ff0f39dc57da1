"""The players by name, and what each knows. Importing this compiles nothing."""

from dataclasses import dataclass, field, replace
from enum import Enum, IntFlag, StrEnum, auto

from klondike._game.errors import InputError, Message
from klondike._game.rules import Rules

HEADLINE_EFFORT, MOST_EFFORT = 24, 10_000
USUAL_PLAN, LONGEST_PLAN = 4, 24  # the efforts of `lookahead`, in card moves


class Knowledge(StrEnum):
    FACE_UP = "face-up"
    MEMORY = "memory"
    THOUGHTFUL = "thoughtful"


class Strategy(Enum):
    SIMPLE = auto()
    GUIDE = auto()
    RANDOM = auto()
    GREEDY = auto()
    LOOKAHEAD = auto()
    PLANNER = auto()
    OWN = auto()


class Tip(IntFlag):
    """The advice that `guide` follows, in the order of docs/players.md."""

    ACES = auto()
    TURN_UP = auto()
    LONG_COLUMNS = auto()
    WASTE = auto()
    SPACES = auto()
    IN_STEP = auto()


class Maxim(IntFlag):
    """The rules that `lookahead` follows, in the order of its page."""

    LOOK = auto()
    SAFE = auto()
    PATIENCE = auto()
    TURN_UP = auto()
    RETURNS = auto()
    LONG_COLUMNS = auto()
    COUNT = auto()
    BACK = auto()
    USEFUL = auto()


EVERY_TIP, EVERY_MAXIM = ~Tip(0), ~Maxim(0)


@dataclass(frozen=True)
class Source:
    """A user's own player. Moving its file does not make it another."""

    path: str = field(compare=False)
    class_name: str
    knowledge: str
    digest: str  # of the file. After a "-" may come a digest of what else the player depends on

    def player(self, name: str) -> "Player":
        return Player(name, Knowledge(self.knowledge), Strategy.OWN, uses_chance=True, source=self)


@dataclass(frozen=True)
class Player:
    name: str
    knowledge: Knowledge
    strategy: Strategy
    tips: Tip = EVERY_TIP
    effort: int | None = None  # how long the planner thinks, or how far `lookahead` looks
    uses_chance: bool = False
    needs_unlimited_passes: bool = False
    source: Source | None = None
    maxims: Maxim = EVERY_MAXIM

    def at_effort(self, effort: int | None) -> "Player":
        if effort is None:
            return self
        if self.effort is None:
            raise InputError(f"player {self.name} takes no effort. Only planner and lookahead do")
        if self.strategy is Strategy.LOOKAHEAD and not 1 <= effort <= LONGEST_PLAN:
            raise InputError(
                f"the effort of {self.name} is the most moves in a plan, from 1 to "
                f"{LONGEST_PLAN}, not {effort}"
            )
        return replace(self, effort=effort)

    @property
    def uses_sight(self) -> bool:
        """If not, it plays the same game under every sight."""
        return self.knowledge is not Knowledge.FACE_UP

    @property
    def needs_classic_rules(self) -> bool:
        return self.strategy not in (Strategy.SIMPLE, Strategy.LOOKAHEAD, Strategy.OWN)

    def can_play(self, rules: Rules) -> bool:
        has_its_passes = rules.passes is None or not self.needs_unlimited_passes
        return has_its_passes and (rules.is_classic or not self.needs_classic_rules)

    def check_can_play(self, variant: str | None, rules: Rules) -> None:
        if not self.can_play(rules):
            raise InputError(self._why_not(variant, rules))

    def _why_not(self, variant: str | None, rules: Rules) -> Message:
        variant = variant or "this game"
        able = ", ".join(player.name for player in MAIN_PLAYERS if player.can_play(rules))
        if rules.is_classic:
            need = f"unlimited passes, and {variant} allows {rules.passes}"
        else:
            need = f"classic rules, and {variant} has others ({rules})"
        return f"player {self.name} needs {need}. Players allowed there: {able}"


SIMPLE = Player("simple", Knowledge.FACE_UP, Strategy.SIMPLE)
GUIDE = Player("guide", Knowledge.FACE_UP, Strategy.GUIDE)
LOOKAHEAD = Player("lookahead", Knowledge.MEMORY, Strategy.LOOKAHEAD, effort=USUAL_PLAN)
PLANNER = Player(
    "planner", Knowledge.MEMORY, Strategy.PLANNER, effort=HEADLINE_EFFORT, uses_chance=True
)
MAIN_PLAYERS = (
    SIMPLE,
    GUIDE,
    # Bjarnason's baselines count on drawing being free.
    Player(
        "random", Knowledge.MEMORY, Strategy.RANDOM, uses_chance=True, needs_unlimited_passes=True
    ),
    Player("greedy", Knowledge.MEMORY, Strategy.GREEDY, needs_unlimited_passes=True),
    LOOKAHEAD,
    PLANNER,
)


def strongest_under(rules: Rules) -> Player:
    return PLANNER if PLANNER.can_play(rules) else LOOKAHEAD


def flag_name(flag: Tip | Maxim) -> str:
    return str(flag.name).lower().replace("_", "-")


GUIDE_WITHOUT = {tip: replace(GUIDE, name=f"guide-no-{flag_name(tip)}", tips=~tip) for tip in Tip}
LOOKAHEAD_WITHOUT = {
    maxim: replace(LOOKAHEAD, name=f"lookahead-no-{flag_name(maxim)}", maxims=~maxim)
    for maxim in Maxim
}
PLAYERS = {
    player.name: player
    for player in (*MAIN_PLAYERS, *GUIDE_WITHOUT.values(), *LOOKAHEAD_WITHOUT.values())
}
