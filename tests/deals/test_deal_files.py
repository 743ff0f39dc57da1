"""Other programs' deal numbers, and deal files as people have them."""

import json
import random
import re
from contextlib import suppress

import pytest

from helpers import DATA, deal_from_data
from klondike import read_deals
from klondike._deals.choice import numbered_deal, position_in_file
from klondike._deals.files import MOST_BYTES, WRITERS, parse_positions
from klondike._deals.numberings import in_rows, laid_out
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.cards import PACK, Card
from klondike._game.errors import InputError
from klondike._game.position import Position
from klondike._game.rules import TURN1

DEAL = deal_from_seed(2)
TEXTS = {name: write(Position.of(DEAL)) for name, write in WRITERS.items()}


def parse_deals(text):
    return [position.deal for position in parse_positions(text)]


@pytest.mark.parametrize(
    "line", (DATA / "layouts.jsonl").read_text().splitlines(), ids=lambda s: s[15:45]
)
def test_numberings_equal_the_reference(line):
    row = json.loads(line)
    assert numbered_deal(row["seed"], row["numbering"].upper()).position.deal == deal_from_data(row)


@pytest.mark.parametrize(("seed", "numbering"), [(0, "greenfelt"), (2**31, "klondike-solver")])
def test_a_seed_outside_its_numbering_is_refused(seed, numbering):
    with pytest.raises(InputError, match=f"a {numbering} seed must be"):
        numbered_deal(seed, numbering)


def test_pysol_changes_its_generator_at_32000_unless_the_seed_starts_with_ms():
    def dealt(seed, numbering="pysol"):
        return numbered_deal(seed, numbering).position.deal

    def first_drawn(seed):
        pack = [Card(rank, suit) for suit in "CSHD" for rank in range(1, 14)]
        twister = random.Random(seed)
        for last in range(51, 0, -1):
            other = int(twister.random() * (last + 1))
            pack[last], pack[other] = pack[other], pack[last]
        return tuple(pack[:24][::-1])

    assert [dealt(seed).stock == first_drawn(seed) for seed in (31999, 32000)] == [False, True]
    assert dealt("ms31999") == dealt(31999)
    assert dealt("MS123456", None) == dealt(123456, "pysol-ms") != dealt(123456)


def test_green_felts_seeds_wrap_at_its_modulus():
    assert numbered_deal(2**32 - 1, "greenfelt").position == numbered_deal(1, "greenfelt").position


def test_each_format_is_written_as_its_program_does():
    assert TEXTS["solvitaire"].startswith('{"tableau piles": [["5H"], ["9s", "8S"], ["10c", "Jc"')
    assert TEXTS["solvitaire"].endswith('"7H", "4D", "8D"]}')
    assert TEXTS["pysol"].startswith("Talon: 8D 4D 7H")
    assert "\n5H\n<9S> 8S\n<TC> <JC> TS\n" in TEXTS["pysol"]
    assert re.fullmatch(r"053094101\d{141}033064", TEXTS["klondike-solver"])


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_round_trips(name):
    packs = (random.Random(seed).sample(PACK, len(PACK)) for seed in range(25))
    some = [laid_out(pack, in_rows()).deal for pack in packs]
    assert parse_deals("\n".join(WRITERS[name](Position.of(deal)) for deal in some)) == some


def with_symbols(text):
    signs = dict(zip("CHSD", "♣♥♠♦", strict=True))
    return re.sub(r"\b([\dATJQK]0?)([CHSD])\b", lambda m: m[1] + signs[m[2]] + "\ufe0f", text)


HABITS = {
    "crlf and a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "pasted": lambda text: f"```json\n\x1b[32m{text.replace(']}', '],}')}\x1b[0m\n```".encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "big-endian": lambda text: f"\ufeff{with_symbols(text)}".encode("utf-16-be"),
    "utf-32": lambda text: with_symbols(text).encode("utf-32"),
    "a note in cp1252": lambda text: f"# d\xe9j\xe0 vu\n{text}".encode("cp1252"),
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
        (TEXTS["pysol"].replace("<TC> <JC>", "<TC> JC"), "column 3 has a broken run"),
        (TEXTS["pysol"].replace("Talon:", ""), "one line that starts Stock: or Talon:"),
        (TEXTS["solvitaire"].replace("9s", "9S"), "8S does not fit on 9S"),
        (TEXTS["json"][:-1] + ', "Stock": []}', "ambiguous"),
        (TEXTS["json"][:-1] + ', "tableau piles": []}', "ambiguous"),
        (TEXTS["json"][:-1] + ', "waste": ["AS"]}', "1 card is repeated: AS"),
        (TEXTS["json"][:-1], "not valid JSON"),
        (TEXTS["solvitaire"].replace("8S", "8s"), "8s is the wrong way up"),
        ("\n".join([TEXTS["text"]] * 2 + [TEXTS["text"][:-3]]), "deal 3, from line 17: 1 card"),
        ("\n".join([TEXTS["json"]] * 2 + ["{}"]), "deal 3, from line 3: expected"),
        (f"[{TEXTS['json']}, {{}}]", "deal 2: expected"),
        ("[" * 100_000, "nested more than 8 deep"),
    ],
    ids=lambda text: text[-25:],
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_deals(text)


def test_one_place_of_a_file_is_read_without_checking_the_others(tmp_path):
    faulty = TEXTS["text"].replace("5H", "5D")
    (tmp_path / "many").write_text("\n\n".join([faulty, TEXTS["text"], "Game: never read"]))
    assert position_in_file(tmp_path / "many", 2, TURN1).position.deal == DEAL
    with pytest.raises(InputError, match="deal 1, from line 1: 1 card is repeated"):
        position_in_file(tmp_path / "many", 1, TURN1)
    (tmp_path / "many").write_text(TEXTS["text"])
    with pytest.raises(InputError, match="--place must be from 1 to 1"):
        position_in_file(tmp_path / "many", 2, TURN1)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read_deals(tmp_path / "huge")


@pytest.mark.parametrize("name", WRITERS)
def test_a_small_slip_gives_the_same_deal_or_a_refusal(name):
    text, chance = TEXTS[name], random.Random(name)
    for at in range(len(text)):
        lost = chance.randint(0, 3)
        typed = "".join(chance.choices('0123TAKSdh?|"[]{}<>:,# \n\\é٣', k=chance.randint(0, 3)))
        with suppress(InputError):
            assert parse_deals(text[:at] + typed + text[at + lost :]) == [DEAL]


def test_noise_is_refused(tmp_path):
    chance = random.Random(0)
    for size in range(60):
        letters = "".join(chr(chance.randrange(0x300)) for _ in range(size))
        for noise in (chance.randbytes(size), f'{{"{letters}'.encode()):
            (tmp_path / "noise").write_bytes(noise)
            with pytest.raises(InputError):
                read_deals(tmp_path / "noise")
