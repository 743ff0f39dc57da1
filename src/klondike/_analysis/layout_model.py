"""The chance of a win from the seven face-up cards alone: a logistic model of a few counts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike._game.cards import ACE, KING, PACK, RANKS
from klondike._game.deal import COLUMNS

_RANK = np.array([card.rank for card in PACK])
_IS_RED = np.array([card.is_red for card in PACK])
_FITS_ON = np.array([[card.fits_on(parent) for parent in PACK] for card in PACK])
_BENEATH = np.arange(COLUMNS)  # face-down cards

_PLAIN_RANK = 7  # the ranks' counts add up to seven, so one of them needs no weight


def terms_of(face_up: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """For rows of seven card numbers, from the left. docs/method.md says what each term counts."""
    rank, is_red = _RANK[face_up], _IS_RED[face_up]
    fits = _FITS_ON[face_up[:, :, None], face_up[:, None, :]].any(axis=2) & (rank != ACE)
    can_move = fits | (rank == ACE)
    kind = rank * 2 + is_red
    counted = {
        **{f"rank_{name}": rank == r for r, name in enumerate(RANKS, ACE) if r != _PLAIN_RANK},
        "fitting": fits,
        "twins": np.tril(kind[:, :, None] == kind[:, None, :], -1).any(axis=2),
        "beneath_movable": can_move * _BENEATH,
        "beneath_kings": (rank == KING) * _BENEATH,
        "beneath_low_cards": np.isin(rank, (2, 3)) * _BENEATH,
        "first_can_move": can_move[:, :1],
    }
    terms = {name: cards.sum(axis=1) for name, cards in counted.items()}
    return {"constant": np.ones(len(face_up), np.int64), **terms}


def chances_of(terms: Mapping[str, NDArray[Any]], weights: Mapping[str, float]) -> NDArray[Any]:
    log_odds = np.sum([weight * terms[name] for name, weight in weights.items()], axis=0)
    chances: NDArray[Any] = 1 / (1 + np.exp(-log_odds))
    return chances
