"""Which weights serve which rules. Every record's identity rests on this, so it stands alone."""

from klondike._game.rules import Rules


def weight_set_for(rules: Rules) -> str:
    """The main variant whose weights serve under these rules."""
    return f"{'vegas' if rules.passes else 'turn'}{1 if rules.draw == 1 else 3}"
