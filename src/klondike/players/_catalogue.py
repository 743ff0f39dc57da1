"""The players by name, and what each knows. Importing this compiles nothing."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag, StrEnum, auto

from klondike.game._errors import InputError, pick_name
from klondike.game._rules import Rules


class Knowledge(StrEnum):
    FACE_UP = "face-up"
    MEMORY = "memory"
    THOUGHTFUL = "thoughtful"


class Strategy(IntEnum):
    SIMPLE = auto()
    GUIDE = auto()
    RANDOM = auto()
    GREEDY = auto()


class Tip(IntFlag):
    """The advice that `guide` follows, in the order of docs/players.md."""

    ACES = auto()
    TURN_UP = auto()
    LONG_COLUMNS = auto()
    WASTE = auto()
    SPACES = auto()
    IN_STEP = auto()


EVERY_TIP = ~Tip(0)


@dataclass(frozen=True)
class Player:
    name: str
    knowledge: Knowledge
    strategy: Strategy
    tips: Tip = EVERY_TIP

    @property
    def uses_chance(self) -> bool:
        return self.strategy is Strategy.RANDOM

    def can_play(self, rules: Rules) -> bool:
        """Bjarnason's baselines count on drawing being free."""
        return rules.passes is None or self.strategy not in (Strategy.RANDOM, Strategy.GREEDY)

    def check_can_play(self, variant: str, rules: Rules) -> None:
        if not self.can_play(rules):
            able = ", ".join(player.name for player in MAIN_PLAYERS if player.can_play(rules))
            raise InputError(
                f"player {self.name} needs unlimited passes, and {variant} allows {rules.passes}. "
                f"Players allowed there: {able}"
            )


SIMPLE = Player("simple", Knowledge.FACE_UP, Strategy.SIMPLE)
GUIDE = Player("guide", Knowledge.FACE_UP, Strategy.GUIDE)
MAIN_PLAYERS = (
    SIMPLE,
    GUIDE,
    Player("random", Knowledge.MEMORY, Strategy.RANDOM),
    Player("greedy", Knowledge.MEMORY, Strategy.GREEDY),
)


def tip_name(tip: Tip) -> str:
    return str(tip.name).lower().replace("_", "-")


GUIDE_WITHOUT = {
    tip: Player(f"guide-no-{tip_name(tip)}", Knowledge.FACE_UP, Strategy.GUIDE, ~tip) for tip in Tip
}
PLAYERS = {player.name: player for player in (*MAIN_PLAYERS, *GUIDE_WITHOUT.values())}


def player_named(name: str) -> Player:
    return PLAYERS[pick_name("player", name, PLAYERS)]
