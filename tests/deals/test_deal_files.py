"""Other programs' deal numbers, and deal files as people have them."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import DATA
from klondike._deals.choice import numbered_deal
from klondike._deals.files import MOST_BYTES, WRITERS, parse_deals, read_deals
from klondike._deals.json import deal_from_data
from klondike._deals.rows import deal_in_rows
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.cards import PACK
from klondike._game.errors import InputError

DEAL = deal_from_seed(2)
TEXTS = {name: write(DEAL) for name, write in WRITERS.items()}
deals = st.permutations(PACK).map(deal_in_rows)


@pytest.mark.parametrize(
    "line", (DATA / "layouts.jsonl").read_text().splitlines(), ids=lambda s: s[15:45]
)
def test_numberings_equal_the_reference(line):
    row = json.loads(line)
    assert numbered_deal(row["seed"], row["numbering"].upper()).deal == deal_from_data(row)


@pytest.mark.parametrize(("seed", "numbering"), [(0, "greenfelt"), (2**31, "klondike-solver")])
def test_a_seed_outside_its_numbering_is_refused(seed, numbering):
    with pytest.raises(InputError, match=f"a {numbering} seed must be"):
        numbered_deal(seed, numbering)


def test_each_format_is_written_as_its_program_does():
    assert TEXTS["solvitaire"].startswith('{"tableau piles": [["5H"], ["9s", "8S"], ["10c", "Jc"')
    assert TEXTS["solvitaire"].endswith('"7H", "4D", "8D"]}')
    assert TEXTS["pysol"].startswith("Talon: 8D 4D 7H")
    assert "\n5H\n<9S> 8S\n<TC> <JC> TS\n" in TEXTS["pysol"]
    assert re.fullmatch(r"053094101\d{141}033064", TEXTS["klondike-solver"])


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=25)
@given(st.lists(deals, min_size=1, max_size=3))
def test_each_format_round_trips(name, some):
    assert parse_deals("\n".join(map(WRITERS[name], some))) == some


def with_symbols(text):
    signs = dict(zip("CHSD", "♣♥♠♦", strict=True))
    return re.sub(r"\b([\dATJQK]0?)([CHSD])\b", lambda m: m[1] + signs[m[2]] + "\ufe0f", text)


HABITS = {
    "crlf and a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "pasted": lambda text: f"```json\n\x1b[32m{text.replace(']}', '],}')}\x1b[0m\n```".encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "comments": lambda text: f'# "a" deal\n\n{text} # that was it\n\n// end\n'.encode(),
    "spaces": lambda text: re.sub(r" |^|$", " \t\u00a0", text, flags=re.M).encode(),
    "10 for T": lambda text: re.sub(r"\bT(?=[CHSD]\b)", "10", text).encode(),
    "T for 10": lambda text: text.replace('"10', '"T').encode(),
    "symbols": lambda text: with_symbols(text).encode(),
    "curly quotes": lambda text: re.sub(r'"(.*?)"', "\u201c\\1\u201d", text).encode("cp1252"),
    "lower case": lambda text: (text if "piles" in text else text.lower()).encode(),
    "upper case": lambda text: (text if "piles" in text else text.upper()).encode(),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", WRITERS)
def test_files_as_people_save_and_type_them(tmp_path, name, habit):
    (tmp_path / "deal").write_bytes(HABITS[habit](TEXTS[name]))
    assert read_deals(tmp_path / "deal") == [DEAL]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing", "holds no deal"),
        (TEXTS["klondike-solver"][:93], "21 cards are missing"),
        (TEXTS["klondike-solver"][1:], "this has 155"),
        (TEXTS["text"].replace("5H", "5D"), "1 card is repeated: 5D; 1 card is missing: 5H"),
        (TEXTS["text"].replace("Column 2", "Column 3"), "expected column 2"),
        (TEXTS["pysol"].replace("<TC> <JC>", "<TC> JC"), "in column 3, all cards but the last"),
        (TEXTS["pysol"].replace("Talon:", ""), "one line that starts Stock: or Talon:"),
        (TEXTS["solvitaire"].replace("9s", "9S"), "9S is the wrong way up"),
        (TEXTS["json"][:-1] + ', "Stock": []}', "ambiguous"),
        (TEXTS["json"][:-1] + ', "tableau piles": []}', "ambiguous"),
        (TEXTS["json"][:-1] + ', "waste": ["AS"]}', "has begun"),
        (TEXTS["json"][:-1], "not valid JSON"),
        (TEXTS["pysol"] + "\n" + TEXTS["klondike-solver"], "ambiguous"),
        ("[" * 100_000, "nested more than 8 deep"),
    ],
    ids=lambda text: text[-25:],
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_deals(text)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read_deals(tmp_path / "huge")


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=400)
@given(st.integers(0, 400), st.integers(0, 3), st.text('0123TAKSdh"[]{}<>:,# \n\\é٣', max_size=3))
def test_a_small_slip_gives_the_same_deal_or_a_refusal(name, place, lost, typed):
    place %= len(TEXTS[name])
    with suppress(InputError):
        assert parse_deals(TEXTS[name][:place] + typed + TEXTS[name][place + lost :]) == [DEAL]


@given(st.binary(max_size=60) | st.text().map(lambda text: f'{{"{text}'.encode(errors="ignore")))
def test_noise_is_refused(tmp_path_factory, noise):
    path = tmp_path_factory.getbasetemp() / "noise"
    path.write_bytes(noise)
    with pytest.raises(InputError):
        read_deals(path)
