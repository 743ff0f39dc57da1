"""A deal together with what to call it."""

from pathlib import Path
from typing import NamedTuple

from klondike._deals.files import read_deals
from klondike._deals.numberings import NUMBERINGS, STUDY_NUMBERING
from klondike._game.deal import Deal
from klondike._game.errors import InputError, pick_name
from klondike._numbers import whole_number


class ChosenDeal(NamedTuple):
    deal: Deal
    title: str
    seed: int | None  # only in the study's numbering


def numbered_deal(seed: object, numbering: str = STUDY_NUMBERING) -> ChosenDeal:
    name = pick_name("numbering", numbering, NUMBERINGS)
    first, last, deal = NUMBERINGS[name]
    if name == STUDY_NUMBERING:
        number = whole_number("a seed", seed, first, last)
        return ChosenDeal(deal(number), f"Deal {number}", number)
    number = whole_number(f"a {name} seed", seed, first, last)
    return ChosenDeal(deal(number), f"Deal {number} of {name}", None)


def deal_in_file(path: Path, place: object = None) -> ChosenDeal:
    deals = read_deals(path)
    name = " ".join(path.name.split())
    if place is not None:
        number = whole_number("--place", place, 1, len(deals))
        return ChosenDeal(deals[number - 1], f"Deal {number} in {name}", None)
    if len(deals) > 1:
        raise InputError(f"{path} holds {len(deals):,} deals. Choose one with --place")
    return ChosenDeal(deals[0], f"The deal in {name}", None)
