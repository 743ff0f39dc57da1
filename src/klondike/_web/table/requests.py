"""All that a page may ask. No field holds a path, a player or a budget."""

from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

MOST_BYTES = 2**20  # in a request
MOST_FILE_BYTES = 2**19  # a file grows by a third on its way
MOST_STEPS = 5000  # in a game

_Name = Annotated[str, Field(max_length=100)]
_Steps = Annotated[list[Annotated[str, Field(max_length=16)]], Field(max_length=MOST_STEPS)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Nothing(_Request):
    pass


class Address(_Request):
    """What the page's address says: a deal's number, or the key of one that is kept."""

    variant: _Name = "turn1"
    deal: _Name | None = None
    numbering: _Name | None = None
    kept: _Name | None = None


class GameSoFar(_Request):
    address: Address
    steps: _Steps = []
    topOnly: bool = False  # noqa: N815 (the page's setting, which makes any variant's `shows` top)


class Turn(GameSoFar):
    """More steps to take, or else the wish to finish. `reveal` shows the face-down cards."""

    more: Annotated[_Steps, Field(max_length=500)] = []
    finish: bool = False
    reveal: bool = False


class LastMoves(GameSoFar):
    count: Annotated[int, Field(ge=1)]


class ReplayWish(GameSoFar):
    review: bool = True


class MendedCard(GameSoFar):
    wrong: Annotated[int, Field(ge=0)]  # its place among the cards that were entered
    right: _Name


class Upload(_Request):
    variant: _Name
    name: Annotated[str, Field(max_length=255)]  # only for its title
    content: Base64Bytes
    place: _Name | None = None
    dealt: _Name = "rows"
    drawn: _Name = "first"


class EnteredCards(_Request):
    """A real game that the user has entered."""

    variant: _Name
    position: dict[str, Any]
    mends: GameSoFar | None = None  # the game whose steps are to be kept


class Wish(_Request):
    """A kind of deal to find."""

    variant: _Name
    grade: Literal["winnable", "easy", "medium", "hard", "expert"]
