"""Shared by the tests: variants, reference data, and running the command."""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq

from forking import run_forked
from klondike._cli.app import run
from klondike._deals.forms.json import position_in_json
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.cards import PACK, parse_card
from klondike._game.deal import Deal
from klondike._game.moves import parse_move
from klondike._game.outcome import replay
from klondike._game.rules import Rules, scoring_scheme
from klondike._game.sight import USUAL_SIGHT
from klondike._game.table import RefereeTable
from klondike._players.catalogue import GUIDE
from klondike._players.games import play_game
from klondike._stages import task_from
from klondike._store.parquet import HASH_KEY, content_hash, read_batches, read_metadata
from klondike._study.config import load_config
from klondike._study.plan import plan_study

ROOT = Path(__file__).parents[1]
DATA = Path(__file__).parent / "data"
_CATALOGUE = load_config(folder=ROOT).variants
_SHIPPED = {name: each.rules for name, each in _CATALOGUE.items() if each.sight == USUAL_SIGHT}
VARIANTS = {name: rules for name, rules in _SHIPPED.items() if rules.is_classic}
RELATIVES = {name: rules for name, rules in _SHIPPED.items() if not rules.is_classic}
GAMES = {
    name: (each.rules, each.sight) for name, each in _CATALOGUE.items() if each.rules.is_classic
}
SIGHTED = [name for name in GAMES if name not in VARIANTS]


def rules_of(draw=1, passes=None, returns=True, scoring="standard"):
    return Rules(draw, passes, returns, scoring_scheme(scoring, draw))


def cards(text):
    return [parse_card(name) for name in text.split()]


def moves(text):
    return [parse_move(word) for word in text.split()]


def deal_with(face_up, stock="", under=()):
    """These face-up cards and first stock cards, and `under` just beneath columns 2 onwards."""
    named = [*cards(face_up), *cards(stock), *cards(" ".join(under))]
    rest = [card for card in PACK if card not in named]
    tableau = []
    for size, top in enumerate(cards(face_up)):
        beneath = cards(under[size - 1]) if 0 < size <= len(under) else []
        tableau.append((*(rest.pop() for _ in range(size - len(beneath))), *beneath, top))
    return Deal(tuple(tableau), (*cards(stock), *rest))


def deal_from_data(data):
    return position_in_json(data).checked().deal


def stopped_game(rules, random_state, sight=USUAL_SIGHT):
    """Part of `guide`'s game, and then a few moves at random."""
    deal = deal_from_seed(random_state.randrange(2**32))
    played = play_game(deal, rules, GUIDE, 0).moves
    table = replay(deal, rules, played[: random_state.randint(0, len(played))], sight)
    for _ in range(random_state.randrange(6)):
        if legal := table.legal_moves():
            table.play(random_state.choice(legal))
    return table


def read_csv(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def klondike(*arguments, cwd=None, status=0, env=None, typed=None):
    """Run the command, and return all that it printed. With `env`, it gets a process of its own."""
    words = list(map(str, arguments))
    if env is None and words[:1] == ["study"]:
        done = run_forked(words, cwd or ".")
    elif env is None:
        out, errors = io.StringIO(), io.StringIO()
        stdin = patch("sys.stdin", io.StringIO(typed or ""))
        with chdir(cwd or "."), stdin, redirect_stdout(out), redirect_stderr(errors):
            done = subprocess.CompletedProcess(words, run(words), out.getvalue(), errors.getvalue())
    else:
        done = subprocess.run(
            [sys.executable, "-m", "klondike", *words],
            cwd=cwd,
            env=os.environ | (env or {}),
            input=typed,
            capture_output=True,
            text=True,
        )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr + done.stdout


def study(folder, *arguments, **options):
    return klondike("study", *arguments, cwd=folder, **options)


def jobs_due(folder, *arguments, **options):
    """The rules that a run would have jobs of."""
    dry_run = study(folder, "--", "--dry-run", *arguments, **options)
    return set(re.findall(r"^(?:local)?rule (\w+):", dry_run, re.MULTILINE)) - {"all"}


def shard_in(folder, pattern="games/turn1/simple/*/101-200.parquet"):
    return next(folder.glob(f"results/records/{pattern}"))


def planned_shards(config):
    return {Path(shard.name) for shard in plan_study(config, Path("nowhere")).shards}


def edited_project(target, *edits):
    """The environment of a copy in which, for each (file, old, new), a text has been replaced."""
    source = copy_project(target) / "src"
    for file, old, new in edits:
        path = source / "klondike" / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
    return {"PYTHONPATH": str(source)}


def python(code, env=None, cwd=None):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env=os.environ | (env or {}), cwd=cwd, text=True)


def forge(shard, column, row, value):
    """As `tamper`, but as a faulty engine would: with the right hash inside, and no listing."""
    table = pq.read_table(tamper(shard, column, row, value))
    content = content_hash(read_batches(shard, task_from(read_metadata(shard)).columns))
    with pq.ParquetWriter(shard, table.schema) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({HASH_KEY: content})
    for results in (up for up in shard.parents if up.name == "results"):
        (results / "shards.csv").unlink()


def copy_project(target):
    for name in ("src", "workflow", "profiles"):
        shutil.copytree(ROOT / name, target / name)
    for name in (
        "Snakefile",
        "config.yaml",
        "pyproject.toml",
        "README.md",
        "LICENSE",
        "CITATION.cff",
    ):
        shutil.copy(ROOT / name, target / name)
    shutil.copytree(ROOT / "results/full/tables", target / "results/full/tables")
    return target


def tamper(shard, column, row, value):
    table = pq.read_table(shard)
    values = table[column].to_pylist()
    values[row] = value
    changed = pa.array(values, table[column].type)
    pq.write_table(table.set_column(table.column_names.index(column), column, changed), shard)
    return shard


def stock_cards_seen(deal, table):
    """Worked out by card, and with no help from the table's own account."""
    seen, replayed = set(), RefereeTable(deal, table.rules)
    for move in table.moves:
        replayed.play(move)
        seen |= set(replayed.waste[-1:] if table.sight.shows == "top" else replayed.waste)
    return seen & {*table.stock, *table.waste}


def with_unseen_cards_shuffled(deal, table, random_state):
    unseen = [card for column in table.columns for card in column.face_down]

    def is_held_down(base):
        has_no_parent = sum(map(base.fits_on, unseen)) == 2
        return has_no_parent and any(c.suit == base.suit and c < base for c in unseen)

    if table.sight.undo:
        tried = [
            c.face_down[-1:]
            for c in table.columns
            if c.face_down and not is_held_down(c.face_up[0])
        ]
        unseen = [card for card in unseen if [card] not in tried]
    seen = stock_cards_seen(deal, table)
    unseen += [card for card in table.stock + table.waste if card not in seen]
    swap = dict(zip(unseen, random_state.sample(unseen, len(unseen)), strict=True))
    *tableau, stock = (tuple(swap.get(c, c) for c in pile) for pile in (*deal.tableau, deal.stock))
    return Deal(tuple(tableau), stock)


def with_unseen_places_shuffled(deal, rules, sight, made, random_state):
    """In any game. It follows each card of the deal by its place, as two packs have two of each."""
    table, stock, waste = RefereeTable(deal, rules), list(range(len(deal.stock))), []
    unseen = {(len(deal.tableau), place) for place in stock}
    for move in made:
        table.play(move)
        count = max(len(stock) - len(table.stock), 0)
        drawn, stock = stock[:count], stock[count:]
        if move == "redeal":
            stock, waste = waste, []
        elif rules.patience.has_waste:
            waste = (waste + drawn)[: len(table.waste)]
        shown = [] if sight.shows == "top" and rules.patience.has_waste else drawn
        unseen -= {(len(deal.tableau), place) for place in shown + waste[-1:]}
    unseen |= {(n, depth) for n, c in enumerate(table.columns) for depth in range(len(c.face_down))}
    piles, spots = [*map(list, deal.tableau), list(deal.stock)], sorted(unseen)
    cards = random_state.sample([piles[pile][place] for pile, place in spots], len(spots))
    for (pile, place), card in zip(spots, cards, strict=True):
        piles[pile][place] = card
    *tableau, stock = map(tuple, piles)
    return Deal(tuple(tableau), stock)
