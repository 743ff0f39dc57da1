"""Solvitaire's JSON. A lower-case suit is face down, and the stock's last card is drawn first."""

import json
from typing import Any

from klondike._deals.forms.json_piles import foundations_from, pile_from
from klondike._game.cards import Card
from klondike._game.deal import packs_for, patience_dealt_as
from klondike._game.errors import InputError
from klondike._game.position import ColumnCards, Position, as_dealt, foundation_up_to


def write_solvitaire(position: Position) -> str:
    def name(card: Card) -> str:
        return str(card).replace("T", "10")

    if position.unknown_count:
        raise InputError("Solvitaire's form has no unknown cards. Choose text or json")
    piles = [
        [*(name(card)[:-1] + card.suit.lower() for card in down), *map(name, up)]
        for down, up in position.tableau
    ]
    data = {"tableau piles": piles, "stock": list(map(name, position.stock[::-1]))}
    if not position.is_fresh:
        data["waste"] = list(map(name, position.waste))
        data["foundations"] = [name(c) for t in position.foundations for c in foundation_up_to(t)]
    return json.dumps(data)


def position_from_solvitaire(data: dict[str, Any]) -> Position:
    """Its own sample marks no card face down, and is an ordinary deal."""
    columns = [_column(names) for names in data["tableau piles"]]
    stock = pile_from(data.get("stock", []))[::-1]
    patience = patience_dealt_as([len(up) for _, up in columns])
    if patience and len(stock) == patience.stock_size and not any(down for down, _ in columns):
        columns = list(as_dealt([cards for _, cards in columns]))
    waste = pile_from(data.get("waste", []))
    foundations = foundations_from(data, packs_for(len(columns)), lists_every_card=True)
    return Position(tuple(columns), stock, waste, foundations)


def _column(names: Any) -> ColumnCards:
    cards = pile_from(names)
    is_down = [name is None or name.strip()[-1] in "chsd?" for name in names]
    hidden = sum(is_down)
    if any(is_down[hidden:]) or (names and is_down[-1]):
        wrong = names[-1] if is_down[-1] else names[is_down.index(False)]
        raise InputError(
            f"{wrong} is the wrong way up. In Solvitaire's form a face-down card has a lower-case "
            "suit, and lies under the face-up ones"
        )
    return ColumnCards(cards[:hidden], cards[hidden:])
