"""A review adds up, uses no hindsight, and gives reasons that are true."""

import json
import random
import re
from dataclasses import asdict, replace
from functools import cache
from itertools import chain

import pytest
from test_endgames import endgame

import klondike as api
from helpers import (
    GAMES,
    RELATIVES,
    klondike,
    moves,
    rules_of,
    stopped_game,
    with_unseen_places_shuffled,
)
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.cards import parse_card
from klondike._game.outcome import replay
from klondike._game.sight import USUAL_SIGHT
from klondike._game.table import RefereeTable
from klondike._players.advice.knowledge import as_seen, has_news, played_on
from klondike._players.advice.reasons import reason_against, reason_for
from klondike._players.advice.weighing import adviser_at
from klondike._players.catalogue import PLANNER, SIMPLE
from klondike._players.games import play_game
from klondike._players.review import Judgement, Judging, review_of
from plain_expectimax import TooLongError, arrangements, best_total
from sizes import sizes

QUICK = Judging(0, 0, 64)
EVERY_GAME = GAMES | {
    "easthaven": (RELATIVES["easthaven"], USUAL_SIGHT),
    "two passes, for a win": (rules_of(1, 2), USUAL_SIGHT),
    "unlimited, for dollars": (rules_of(3, scoring="vegas"), USUAL_SIGHT),
}
# Of deal 2 at turn3. With every card known, move 13 loses it.
LOST = "8C:4 9C:5 9H:3 draw 7H:2 draw draw draw draw draw 6C:2 5H:2 KD:1 6H:6 5S:6 4H:6 draw draw"


@cache
def reviewed(variant, seed=5):
    rules, sight = EVERY_GAME[variant]
    deal = deal_from_seed(seed, rules.patience)
    made = play_game(deal, rules, SIMPLE, 0).moves
    return deal, made, review_of(RefereeTable(deal, rules, sight), made, True, QUICK)


@pytest.mark.parametrize(
    "variant",
    ["turn3", "turn3-top", "turn3-undo", "vegas3", *list(EVERY_GAME)[-3:]],
)
def test_the_parts_add_up_to_the_result_and_the_steps_cover_the_moves(variant):
    (deal, made, review), (rules, _) = reviewed(variant), EVERY_GAME[variant]
    end = replay(deal, rules, made)
    assert review.unit == ("dollars" if rules.scoring.stake else "chance")
    assert review.end == (end.score if rules.scoring.stake else end.won)
    parts = sum(step.skill + step.luck for step in review.steps)
    assert review.start + parts == pytest.approx(review.end, abs=1e-9)
    covered = [number for step in review.steps for number in range(step.first, step.last + 1)]
    assert covered == list(range(1, len(made) + 1))
    assert max(step.skill for step in review.steps) <= 0 == review.steps[-1].luck
    assert (review.steps[-1].first > review.steps[-1].last) != end.won
    for step in (each for each in review.steps if each.label):
        replay(deal, rules, made[: step.first - 1] + moves(" ".join(step.better)))
        assert step.why.startswith("It ")


@pytest.mark.parametrize("variant", ["turn3", "turn3-top", "vegas3", "easthaven"])
def test_cards_that_were_unseen_at_a_step_never_change_its_skill(variant):
    (deal, made, review), (rules, sight) = reviewed(variant), EVERY_GAME[variant]
    step = min(review.steps[:-2][: 99 if rules.is_classic else 2], key=lambda each: each.skill)
    other = with_unseen_places_shuffled(
        deal, rules, sight, made[: step.first - 1], random.Random(1)
    )
    again = review_of(RefereeTable(other, rules, sight), made[: step.last], False, QUICK).steps[-1]
    assert other != deal
    assert replace(again, luck=step.luck) == step
    assert step.skill < 0 or not rules.is_classic


def test_giving_up_throws_away_what_an_unfinished_game_keeps():
    start, made = RefereeTable(deal_from_seed(2), GAMES["turn3"][0]), moves("8C:4 9C:5")
    kept, thrown = (review_of(start, made, gives_up, QUICK) for gives_up in (False, True))
    assert (len(kept.steps), thrown.steps[:2]) == (2, kept.steps)
    last = thrown.steps[2]
    assert (last.first, last.last, last.skill, last.label) == (3, 2, -kept.end, "blunder")
    assert kept.end > 0.3 > thrown.end == 0


@sizes("games", 2, 100)
def test_the_planners_own_choices_are_not_called_mistakes(games):
    rules, labels = GAMES["turn3"][0], []
    for deal in map(deal_from_seed, range(1, games + 1)):
        made = play_game(deal, rules, PLANNER, 0).moves
        review = review_of(RefereeTable(deal, rules), made, True, Judging(4, 0, 64))
        labels += [step.label for step in review.steps]
    assert labels.count("mistake") + labels.count("blunder") < 0.02 * len(labels)


@sizes("positions", 2, 200)
def test_in_an_endgame_a_move_is_worth_what_brute_force_finds(positions):
    random_state, losses = random.Random(4), 0
    while losses < positions:
        table = endgame(random_state, 9)
        if table.rules.scoring.stake or table.rules.returns:
            continue
        adviser = adviser_at(table, *QUICK)
        for move in table.legal_moves():
            if Judgement(adviser, [move]).skill == 0:
                continue
            every = [
                played_on(t, [move]) for t in arrangements(table.start, table.rules, table.sight)
            ]
            if has_news(adviser.known, played_on(adviser.known, [move])):
                continue
            try:
                wins = best_total(every, lambda home: home == 52, 0, iter(range(3000)))
            except TooLongError:
                continue
            judged = Judgement(adviser, [move])
            assert judged.after == pytest.approx(wins / len(every), abs=1e-4)
            losses += judged.skill < 0


def test_the_command_blames_the_move_that_could_be_seen_to_be_bad(tmp_path):
    (tmp_path / "lost.txt").write_text(LOST)
    command = ("audit", 2, "--variant", "turn3", "--moves", "lost.txt", "--review", "--effort", 4)
    told = json.loads(klondike(*command, "--json", cwd=tmp_path))
    worst = min(told["review"]["steps"], key=lambda step: step["skill"])
    assert (told["fatal_move"], told["could_have_known"]) == (13, False)
    assert (worst["first"], worst["last"], worst["label"]) == (14, 17, "blunder")
    assert told["review"] == asdict(api.review(api.replay(api.deal(2), LOST, "turn3"), 4))
    text = klondike(*command, cwd=tmp_path)
    assert "hindsight, with every card known. The player could not have known" in text
    assert re.search(r"Moves 14 to 17 cost \d+ points: a blunder.*\n +Better: draw\. It", text)


def test_a_fatal_move_that_could_be_seen_is_called_so():
    text = klondike("audit", 13, "--variant", "turn3", "--player", "guide")
    assert re.search(r"The player could have known: by the cards seen, it cost \d+ points", text)


def test_any_plan_is_priced_and_a_choice_keeps_its_price():
    def advice(plan, *more, **options):
        return klondike("advise", 2, "--effort", 4, "--try", plan, *more, **options)

    told = json.loads(advice("8S:4 draw", "--variant", "turn3", "--json"))
    assert told["tried"].keys() == told["choices"][0].keys()
    assert told["tried"]["moves"] == ["8S:4", "draw"]
    assert 0.2 < told["tried"]["chance"] < told["chance"]
    told = json.loads(advice("draw 24 times", "--variant", "vegas1", "--json"))
    assert told["tried"]["chance"] == 0
    assert told["tried"]["dollars"] < told["dollars"] - 20
    table = api.table(api.deal(2), "vegas1")
    for choice in told["choices"]:
        assert asdict(api.advise(table, 4, tried=choice["moves"]).tried) == choice
    assert "Your plan: " in advice("draw", "--variant", "easthaven")
    assert "has no moves" in advice(" ", status=2)
    hidden = api.deal(2).stock[0]
    assert f"{hidden} is not face up" in advice(f"draw {hidden}:F", status=2)


# Reasons


def tops_by_drawing(table):
    """By counting, and with no help from the referee."""
    row, draw = table.waste + table.stock[::-1], table.rules.draw
    ends = [*range(len(table.waste), len(row), draw), len(row)]
    if table.passes != table.rules.passes:
        ends += range(0, len(row), draw)
    return {row[end - 1] for end in ends if end}


def claims_in(sentence, before, after):
    """For each claim that is understood here, whether it is true of the table after a plan."""
    home, row = list(chain(*after.foundations.values())), after.stock + after.waste
    was = before.stock + before.waste
    of_cards = {
        r"sends (CARDS) home": lambda card: card in home,
        r"plays (CARDS) from the stock": lambda card: card in was and card not in row,
        r"leaves (CARDS) in the stock": lambda card: card in row,
        r"(?:keeps|brings) (CARDS) in(?:to)? reach": lambda card: card in tops_by_drawing(after),
        r"keeps (CARDS) in its column": after.column_showing,
        r"gives the space to (CARDS),": lambda card: not after.column_showing(card).face_down,
    }
    for pattern, holds in of_cards.items():
        for names in re.findall(
            pattern.replace("CARDS", r"\w\w(?:(?:,| and) [^a-z]{2})*"), sentence
        ):
            yield pattern, all(holds(parse_card(name)) for name in re.findall(r"\b\w\w\b", names))
    down = [len(column.face_down) for column in before.columns]
    for number, is_longest in re.findall(r"a card in column (\d)(, which has the most)?", sentence):
        index = int(number) - 1
        yield "turns up", len(after.columns[index].face_down) < down[index]
        yield "longest", not is_longest or down[index] == max(down)
    for number in re.findall(r"empties column (\d)", sentence):
        yield "empties", not after.columns[int(number) - 1].face_up
    if "saves the space" in sentence:
        yield "saves", not all(column.face_up for column in after.columns)


@sizes("positions", 250, 10_000)
def test_a_reason_is_true_of_its_plan_and_a_difference_is_not_true_of_the_other(positions):
    random_state, kinds = random.Random(2), set()

    def some_plan(known):
        table = known.copy()
        for _ in range(random_state.randint(1, 25)):
            if not has_news(known, table) and (legal := table.legal_moves()):
                table.play(random_state.choice(legal))
        return tuple(table.moves), table

    for _ in range(positions):
        rules, sight = GAMES[random_state.choice(["turn1", "turn3", "vegas3", "turn3-top"])]
        known = as_seen(stopped_game(rules, random_state, sight))
        (better, ours), (played, theirs) = some_plan(known), some_plan(known)
        difference = reason_against(known, better, played).words if played else ""
        for sentence in (reason_for(known, better), difference):
            claims = list(claims_in(sentence, known, ours))
            assert all(is_true for _, is_true in claims), sentence
            kinds |= {kind for kind, _ in claims}
        of_theirs = [is_true for _, is_true in claims_in(difference, known, theirs)]
        assert not (of_theirs and all(of_theirs)) or "saves" in difference, difference
    assert len(kinds) >= 8
