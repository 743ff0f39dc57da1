"""What the report calls the best is the highest in its table, and a profit needs its interval."""

from dataclasses import replace
from types import SimpleNamespace as Row

import helpers
from klondike._report.picks import best_earner, best_player, proven_profit, vegas_answer

VEGAS = helpers.VARIANTS["vegas1"]
VARIANTS = [Row(variant="v", rules=VEGAS)]


def player(name, rate, low, dollars, dollars_low):
    paid = {"dollars": dollars, "mean_score": dollars, "dollars_low": dollars_low}
    return Row(variant="v", player=name, rate=rate, low=low, **paid)


def test_the_best_is_the_highest_however_wide_its_interval():
    steady, lucky = player("steady", 0.5, 0.49, 1, 0.5), player("lucky", 0.6, 0.3, 9, -4)
    tables = Row(win_rates=[steady, lucky], most_home=[], variants=VARIANTS)
    assert (best_player(tables, "v"), best_earner(tables, "v")) == (lucky, lucky)
    assert (proven_profit(tables, "v"), vegas_answer(tables, "v")) == (steady, "Yes")


def test_vegas_is_not_shown_until_an_interval_clears_zero():
    for high, answer in ((None, "Not shown"), (0.1, "Not shown"), (-0.1, "No")):
        most = Row(variant="v", dollars=0, dollars_high=high)
        tables = Row(
            win_rates=[player("lucky", 0.6, 0.3, 9, -4)], most_home=[most], variants=VARIANTS
        )
        assert vegas_answer(tables, "v") == answer


def test_a_stake_above_the_prize_needs_no_run_to_say_no():
    dear = Row(variant="v", rules=replace(VEGAS, scoring=replace(VEGAS.scoring, stake=300)))
    assert vegas_answer(Row(win_rates=[], most_home=[], variants=[dear]), "v") == "No"
