"""`random`: any option, each as likely as the next."""

from klondike.engine._compile import Array, inlined
from klondike.players._luck import Luck, roll


@inlined
def pick(options: Array, luck: Luck) -> int:
    return int(options[roll(luck, len(options))])
