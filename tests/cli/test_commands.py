"""The commands, run as a user runs them."""

import csv
import json

import pandas as pd
import pytest

from helpers import DATA, VARIANTS, deal_from_data, forge, klondike, moves, python, read_csv
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.outcome import outcome_of, replay
from klondike._store.parquet import read_metadata


def test_deal_prints_the_layout():
    assert deal_from_data(json.loads(klondike("deal", 2, "--format", "json"))) == deal_from_seed(2)
    assert "Column 3: [TC JC] TS" in klondike("deal", 2)


def test_openings_writes_one_record_a_deal(tmp_path):
    klondike("openings", "--seeds", "5-70,004", "--out", tmp_path / "new folder" / "o.parquet")
    records = pd.read_parquet(tmp_path / "new folder" / "o.parquet")
    assert records.seed.tolist() == list(range(5, 70_005))
    assert records.hidden_aces[0] == sum(card.rank == 1 for card in deal_from_seed(5).face_down)


def test_simulate_and_audit_tell_the_same_game(tmp_path):
    out, choice = tmp_path / "g.parquet", ("--variant", "Vegas3", "--player", "simple")
    klondike("simulate", "--seeds", "1-1000", *choice, "--out", out)
    records = pd.read_parquet(out).set_index("seed")
    reference = read_csv(DATA / "simple-player.csv")
    assert records.cards_home.tolist() == [int(row["vegas3"]) for row in reference]
    metadata = read_metadata(out)
    assert (metadata["format_version"], metadata["rules"]["passes"]) == (1, 3)

    seed = records.won.idxmax()
    told = json.loads(klondike("audit", seed, *choice, "--json"))
    table = replay(deal_from_data(told["deal"]), VARIANTS["vegas3"], moves(" ".join(told["moves"])))
    assert (told["won"], told["cards_home"], records.ending[seed]) == (True, 52, "won")
    assert outcome_of(table).trace == records.trace[seed]


def test_deals_from_a_file_are_numbered_by_place(tmp_path):
    deals = [json.loads(klondike("deal", seed, "--format", "json")) for seed in (7, 8)]
    (tmp_path / "two.json").write_text(json.dumps(deals))
    klondike("simulate", "--deal", "two.json", "--out", "file.parquet", cwd=tmp_path)
    klondike("simulate", "--seeds", "7-8", "--out", "seeds.parquet", cwd=tmp_path)
    read, dealt = (pd.read_parquet(tmp_path / f"{name}.parquet") for name in ("file", "seeds"))
    assert (read.seed.tolist(), read.trace.tolist()) == ([1, 2], dealt.trace.tolist())
    assert read_metadata(tmp_path / "file.parquet")["numbering"] == "place in file"


def test_a_larger_budget_retries_only_the_unknown_deals(tmp_path):
    def solve(budget):
        choice = ("--seeds", "1-50", "--variant", "turn3", "--max-nodes", budget)
        klondike("solve", *choice, "--out", tmp_path / "s.parquet")
        return pd.read_parquet(tmp_path / "s.parquet")

    first = solve(100)
    kept = int((first.verdict == "winnable").idxmax())
    assert (first.verdict == "unknown").any()
    forge(tmp_path / "s.parquet", "nodes", kept, 1)  # a mark that only a retry would remove
    second = solve("1e7")
    reference = read_csv(DATA / "lonelybot-verdicts.csv")[:50]
    assert second.verdict.tolist() == [row["turn3"] for row in reference]
    assert second.nodes[kept] == 1


def test_lists_of_deals_by_condition():
    reference = read_csv(DATA / "lonelybot-verdicts.csv")[:40]
    winnable = [row["seed"] for row in reference if row["turn3"] == "winnable"]
    choice = ("list", "--seeds", "1-40", "--variant", "turn3")
    assert klondike(*choice, "--format", "seeds").split() == winnable

    rows = list(
        csv.DictReader(
            klondike(*choice, "--where", "unbeaten", "--limit", 7, "--effort", 0).splitlines()
        )
    )
    simple = {row["seed"]: row["turn3"] for row in read_csv(DATA / "simple-player.csv")}
    assert len(rows) == 7
    assert all(row["seed"] in winnable and simple[row["seed"]] != "52" for row in rows)
    assert {row["grade"] for row in rows} <= {"medium", "hard", "expert"}


def test_audit_words_each_move():
    text = klondike("audit", 2, "--player", "simple")
    assert "9H 8C from column 4 onto TS in column 3, turning up KD" in text
    assert "Draw 8D" in text


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("deal -1", "from 0 to 4,294,967,295, not '-1'"),
        ("deal 4294967296", "from 0 to 4,294,967,295, not '4294967296'"),
        ("deal", "either a SEED or --deal"),
        ("deal 1 --format xml", "unknown format 'xml'. Allowed: text, json"),
        ("deal --deal absent.json", "cannot read absent.json"),
        ("audit one", "not 'one'"),
        ("audit 1 --variant turn9", "unknown variant 'turn9'"),
        ("openings --seeds 9-3 --out o.parquet", "'9-3' is empty"),
        ("openings --seeds 1-x --out o.parquet", "'1-x' is not a range"),
        ("openings --seeds 1-5 --out .", "must name a file"),
        ("simulate --seeds 1-5 --player wizard --out o.parquet", "Allowed: simple, guide"),
        ("simulate --seeds 1-5 --player greedy --variant vegas1 --out o", "unlimited passes"),
        ("solve --seeds 1-5 --max-nodes 0 --out o", "--max-nodes must be a whole number"),
        ("deal 1 --numbering pysal", "Did you mean pysol?"),
        ("list --seeds 1-5 --deal x", "either --seeds FIRST-LAST or --deal"),
        ("solve --seeds 1e30 --numbering microsoft --out o", "a record's seed is at most"),
        ("list --where fun", "Allowed: winnable, fair, unbeaten"),
        ("solve --seeds 100,200 --out o", "'100,200' is ambiguous"),
        ("deal 100,200", "If you mean 100200, write that"),
        ("audit 1 --player solver --effort 1", "--effort has no effect"),
        ("audit 1 --goal most-home --effort 1", "--effort has no effect"),
        ("audit 1 --moves /dev/null --effort 1", "--effort has no effect"),
        ("audit 1 --variant yukon --effort 0", "from 1 to 24"),
        ("audit 1 --player guide --effort 1", "guide takes no effort"),
        ("audit 1 --variant vegas1 --hasty", "--hasty needs unlimited passes"),
        ("audit 1 --variant yukon --hasty", "needs classic rules"),
        ("play 1 --place 1", "--place with the other"),
        ("list --effort 1", "--effort has no effect"),
        ("list --where winnable --effort 1", "--effort has no effect"),
        ("serve --host=", "--host needs an address"),
        ("verify", "holds no finished study"),
        ("audit 1 --results nowhere", "--results must name a folder"),
        ("study --cores 0", "--cores must be a whole number"),
        ("study --config absent.yaml", "cannot read absent.yaml"),
        ("study -- --config deals=-4", "deals must be a whole number"),
    ],
)
def test_bad_input_exits_2_before_anything_is_written(tmp_path, command, message):
    assert message in klondike(*command.split(), cwd=tmp_path, status=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "command", ["openings --seeds 1-5 --out README.md", "study --out .", "audit 1 --html README.md"]
)
def test_a_users_file_is_not_overwritten(tmp_path, command):
    (tmp_path / "README.md").write_text("Mine")
    assert "README.md" in klondike(*command.split(), cwd=tmp_path, status=2)
    assert (tmp_path / "README.md").read_text() == "Mine"


def test_a_page_replaces_an_audits_but_not_one_saved_from_the_card_table(tmp_path):
    page = tmp_path / "page.html"
    for seed in (1, 3):
        klondike("audit", seed, "--player", "simple", "--max-nodes", 1, "--html", page)
        assert f"<h1>Deal {seed}</h1>" in page.read_text()
    page.write_text(page.read_text().replace("klondike audit", "klondike serve", 1))
    assert "left alone" in klondike("audit", 1, "--html", page, status=2)


def test_a_command_starts_without_the_libraries_that_it_may_not_need():
    loaded = python("import sys, klondike._cli.app; print(*sys.modules)").split()
    slow = (
        "numpy pydantic yaml rich pysol_cards defusedxml charset_normalizer klondike._deals.files"
    )
    assert set(slow.split()) & set(loaded) == set()


def test_rules_given_as_options(tmp_path):
    options = ("--variant", "vegas3", "--draw", 1, "--passes", 1, "--out", tmp_path / "g.parquet")
    klondike("simulate", "--seeds", "1-1000", *options)
    reference = [5 * int(row["vegas1"]) - 52 for row in read_csv(DATA / "simple-player.csv")]
    assert pd.read_parquet(tmp_path / "g.parquet").score.tolist() == reference


def test_records_replace_only_records_of_their_kind(tmp_path):
    out = tmp_path / "mine.parquet"
    pd.DataFrame({"rent": [1]}).to_parquet(out)
    for kept in ("is not a file of records", "holds openings, not games"):
        before = out.read_bytes()
        assert kept in klondike("simulate", "--seeds", "1-5", "--out", out, status=2)
        assert out.read_bytes() == before
        out.unlink()
        klondike("openings", "--seeds", "1-5", "--out", out)
    klondike("openings", "--seeds", "1-9", "--out", out)
    assert len(pd.read_parquet(out)) == 9


def test_a_provenance_of_the_wrong_shape_is_called_damaged(tmp_path):
    stored = json.loads((DATA / "format-1/results/provenance.json").read_text())
    (tmp_path / "provenance.json").write_text(json.dumps(stored | {"engine_digests": ["x"]}))
    assert "provenance.json is damaged" in klondike("verify", tmp_path, status=1)
    told = klondike("deal", 1, "--config", tmp_path / "provenance.json", status=2)
    assert "cannot read the player" in told  # so its config was read all the same


@pytest.mark.xdist_group("workflow")
def test_the_studys_summary_fits_80_columns(finished):
    assert "Intervals are 95%" in finished[1]
    assert max(map(len, finished[1].splitlines())) < 80
