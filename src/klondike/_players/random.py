"""`random`: any option, each as likely as the next."""

from klondike._engine.compile import Array, inlined
from klondike._players.random_state import RandomState, roll


@inlined
def pick(options: Array, random_state: RandomState) -> int:
    return int(options[roll(random_state, len(options))])
