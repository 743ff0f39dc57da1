"""What differs from one variant to another: the rules of play, and the scoring."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from math import inf
from typing import TypeVar

from klondike._game.cards import KING, Card
from klondike._game.deal import FAMILY, KLONDIKE, Patience
from klondike._game.errors import InputError, Message, pick_name

Count = TypeVar("Count", int, float)  # a mean need not be whole


@dataclass(frozen=True)
class Scoring:
    """The points that each kind of move earns."""

    name: str
    to_foundation: int
    from_foundation: int
    waste_to_tableau: int = 0
    turn_up_by_tableau_move: int = 0
    turn_up_by_foundation_move: int = 0
    redeal: int = 0
    free_passes: int = 1  # a redeal is scored only when it starts a later pass than this
    stake: int = 0  # dollars paid for the deal; with a stake, the score is in dollars
    floored: bool = True  # does the score stop at 0?


def scoring_scheme(name: str, draw: int) -> Scoring:
    """The named scheme. Windows charges for a redeal according to the draw."""
    schemes = [
        Scoring(
            "standard",
            to_foundation=10,
            from_foundation=-15,
            waste_to_tableau=5,
            turn_up_by_tableau_move=5,
            turn_up_by_foundation_move=5,
            redeal=-100 if draw == 1 else -20,
            free_passes=1 if draw == 1 else 4,
        ),
        Scoring("vegas", to_foundation=5, from_foundation=-5, stake=52, floored=False),
        Scoring(
            "basic", to_foundation=10, from_foundation=-10, turn_up_by_tableau_move=5, redeal=-2
        ),
    ]
    by_name = {scheme.name: scheme for scheme in schemes}
    return by_name[pick_name("scoring", name, by_name)]


def payoff(scoring: Scoring, cards_home: Count) -> Count | None:
    """The dollars that these cards bring, if there is a stake and nothing else is paid for."""
    extras = (
        scoring.to_foundation + scoring.from_foundation,
        scoring.waste_to_tableau,
        scoring.turn_up_by_tableau_move,
        scoring.turn_up_by_foundation_move,
        scoring.redeal,
    )
    pays_by_the_card = scoring.stake and scoring.to_foundation > 0 and not any(extras)
    return scoring.to_foundation * cards_home - scoring.stake if pays_by_the_card else None


class Build(StrEnum):
    """Columns are built down in rank, and in these suits."""

    ALTERNATE_COLOURS = "alternate-colours"
    SAME_SUIT = "same-suit"
    ANY_SUIT = "any-suit"


class Spaces(StrEnum):
    """What may enter an empty column."""

    KINGS = "kings"
    ANY = "any"
    NONE = "none"


_FREEST_LAST = [Spaces.NONE, Spaces.KINGS, Spaces.ANY]


@dataclass(frozen=True)
class Rules:
    draw: int  # cards turned to the waste by one draw
    passes: int | None  # trips through the stock; None is unlimited
    returns: bool  # may a card come back from its foundation?
    scoring: Scoring
    game: str = KLONDIKE
    build: Build = Build.ALTERNATE_COLOURS
    spaces: Spaces = Spaces.KINGS

    def __post_init__(self) -> None:
        for rule, names in (("build", Build), ("spaces", Spaces)):
            object.__setattr__(self, rule, names(pick_name(rule, getattr(self, rule), names)))
        object.__setattr__(self, "game", pick_name("game", self.game, FAMILY))
        if not self.patience.has_waste:
            for rule, is_set in (("draw", self.draw != 1), ("passes", self.passes is not None)):
                if is_set:
                    raise InputError(
                        f"{rule} makes no sense in {self.game}, which has no waste. Leave it out, "
                        "or start from a variant that does"
                    )

    def __str__(self) -> Message:
        return ", ".join(filter(None, self.in_words().values()))

    @cached_property
    def patience(self) -> Patience:
        return FAMILY[self.game]

    @cached_property
    def is_classic(self) -> bool:
        """Klondike with no house rule, whatever its draw, passes, returns and scoring."""
        return self == Rules(self.draw, self.passes, self.returns, self.scoring)

    def check_classic(self, what: Message) -> None:
        if not self.is_classic:
            raise InputError(self.needs_classic(what))

    def needs_classic(self, what: Message) -> Message:
        """Why something that knows only the classic rules refuses these."""
        return (
            f"{what} needs classic rules: Klondike in alternate colours, with Kings into "
            f"spaces. These are: {self}"
        )

    def fits(self, card: Card, parent: Card) -> bool:
        if self.build is Build.ALTERNATE_COLOURS:
            return card.fits_on(parent)
        is_in_suit = self.build is Build.ANY_SUIT or card.suit == parent.suit
        return is_in_suit and 0 < card.rank == parent.rank - 1

    def enters_space(self, card: Card) -> bool:
        if self.spaces is Spaces.KINGS:
            return card.rank == KING
        return self.spaces is Spaces.ANY and card.rank > 0

    def in_words(self) -> dict[str, Message]:
        """Each rule of play, by its field. What goes without saying in Klondike gets no word."""
        words = dict.fromkeys(("game", "draw", "passes", "returns", "build", "spaces"), "")
        if self.game != KLONDIKE:
            words["game"] = self.patience.title
        if self.patience.has_waste:
            words["draw"] = f"draw {self.draw}"
            limit = f"{self.passes or 'unlimited'} passes"
            words["passes"] = "1 pass" if self.passes == 1 else limit
        words["returns"] = f"{'' if self.returns else 'no '}returns"
        if self.build is not Build.ALTERNATE_COLOURS:
            words["build"] = f"build in {self.build.replace('-', ' ')}"
        if self.game != KLONDIKE or self.spaces is not Spaces.KINGS:
            words["spaces"] = {
                Spaces.KINGS: "Kings into spaces",
                Spaces.ANY: "any card into a space",
                Spaces.NONE: "no card into a space",
            }[self.spaces]
        return words

    def plays_like(self, other: "Rules") -> bool:
        """Do they differ in scoring alone?"""
        return replace(self, scoring=other.scoring) == other

    def wins_carry_over_to(self, other: "Rules") -> bool:
        """Can a win under these rules always be copied under the other?"""
        is_freer = {
            "draw": self.draw % other.draw == 0,
            "passes": other.passes is None or (self.passes or inf) <= other.passes,
            "returns": other.returns >= self.returns,
            "build": other.build in (self.build, Build.ANY_SUIT),
            "spaces": _FREEST_LAST.index(other.spaces) >= _FREEST_LAST.index(self.spaces),
        }
        if self.game != other.game or not all(is_freer.values()):
            return False
        return replace(self, **{rule: getattr(other, rule) for rule in is_freer}).plays_like(other)


TURN1 = Rules(1, None, True, scoring_scheme("standard", 1))
