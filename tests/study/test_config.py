"""Configs as people write them, and as they get them wrong."""

import json
import shutil
from dataclasses import replace

import pytest
import yaml

from helpers import DATA, RELATIVES, VARIANTS, planned_shards, rules_of
from klondike._game.errors import InputError
from klondike._study.config import load_config, parse_overrides
from klondike._study.plan import plan_study


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "mine.yaml").write_bytes(text.encode(encoding))
        return load_config([tmp_path / "mine.yaml"], folder=tmp_path)

    return load


def test_the_shipped_variants():
    assert {
        name: (r.draw, r.passes, r.returns, r.scoring.name) for name, r in VARIANTS.items()
    } == {
        "turn1": (1, None, True, "standard"),
        "turn3": (3, None, True, "standard"),
        "turn1-no-return": (1, None, False, "standard"),
        "turn3-no-return": (3, None, False, "standard"),
        "vegas1": (1, 1, True, "vegas"),
        "vegas3": (3, 3, True, "vegas"),
        "vegas3-one-pass": (3, 1, True, "vegas"),
        "vegas3-one-redeal": (3, 2, True, "vegas"),
    }


@pytest.mark.parametrize(
    "text", ["2e6", "2_000_000", "2,000,000", "'2000000'", "2.0E+6", "02000000"]
)
def test_numbers_as_people_type_them(load, text):
    assert load(f"deals: {text}").deals == 2_000_000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_files_as_people_save_them(load, encoding):
    config = load("# café\r\nDeals: 50\r\nstudy_variants: [TURN3, Vegas1]\r\n", encoding)
    assert (config.deals, config.selected("all")) == (50, ["turn3", "vegas1"])


def test_a_new_variant_is_played_and_changes_no_other_shard(load):
    before = planned_shards(load(""))
    config = load("variants:\n  no: {draw: 2, passes: 2, returns: no, scoring: basic}")
    assert config.variants["no"].rules == rules_of(2, 2, False, "basic")
    after = planned_shards(config)
    assert before < after
    assert {path.parts[2] for path in after - before} == {"no"}


def test_a_guide_without_a_tip_is_set_beside_the_whole_guide(load):
    config = load("games: [{players: [guide-no-aces], variants: [vegas1]}]\ntips: {variants: []}")
    players = {path.parts[3] for path in planned_shards(config) if path.parts[1] == "games"}
    assert players == {"guide", "guide-no-aces"}


def test_a_scheme_takes_its_own_stake_and_points(load):
    config = load("variants: {vegas1: {scoring: {like: vegas, stake: 40, to_foundation: 4}}}")
    scoring = config.variants["vegas1"].rules.scoring
    assert (scoring.stake, scoring.to_foundation, scoring.from_foundation) == (40, 4, -4)
    assert load(json.dumps(config.settings)) == config


def test_later_layers_win(tmp_path):
    (tmp_path / "config.yaml").write_text("deals: 10\nfirst_seed: 5\nshard_size: 3")
    (tmp_path / "mine.yaml").write_text("deals: 20\nfirst_seed: 6")
    overrides = parse_overrides(["deals=3e1", "variants={turn1: {returns: false}}"])
    config = load_config([tmp_path / "mine.yaml"], overrides, tmp_path)
    assert (config.shard_size, config.first_seed, config.deals) == (3, 6, 30)
    assert config.variants["turn1"].rules == rules_of(returns=False)


def test_a_file_that_is_named_again_wins_again(tmp_path):
    (tmp_path / "config.yaml").write_text("deals: 10")
    (tmp_path / "a.yaml").write_text("deals: 20")
    files = [tmp_path / "a.yaml", tmp_path / "config.yaml"]
    assert load_config(files, folder=tmp_path).deals == 10


def test_anchors_and_merge_keys(load):
    config = load("variants:\n  a: &a {draw: 2, passes: 2}\n  b: {<<: *a, passes: 4}")
    assert config.variants["b"].rules == rules_of(2, 4)


def test_a_merge_key_does_what_pyyaml_does(load):
    text = """variants:
      a: &a {draw: 2, scoring: {like: vegas, stake: 40}}
      b: &b {draw: 4, passes: 2, returns: false}
      overridden: {<<: *a, scoring: {like: vegas}}
      both: &both {<<: [*a, *b], passes: 3}
      again: {<<: *both, draw: 5}
    """
    config = load(text)
    assert config == load(json.dumps(yaml.safe_load(text)))
    assert config.rules_of("overridden").scoring.stake == 52
    assert (config.rules_of("both").draw, config.rules_of("again").passes) == (2, 3)


@pytest.mark.parametrize(("name", "draw"), [("double", 3), ("yukon", 1), ("easthaven", 1)])
def test_an_entry_changes_a_relative_key_by_key(load, name, draw):
    rules = load(f"variants: {{{name}: {{draw: {draw}}}}}").rules_of(name)
    assert rules == replace(RELATIVES[name], draw=draw, scoring=rules.scoring)


def test_a_stored_variant_that_is_klondike_stays_so_whatever_its_name(tmp_path):
    provenance = json.loads((DATA / "format-1/results/provenance.json").read_text())
    provenance["config"] |= {"players": {}}
    provenance["config"]["variants"]["double"] = {"draw": 2}
    (tmp_path / "provenance.json").write_text(json.dumps(provenance))
    assert load_config([tmp_path / "provenance.json"]).rules_of("double") == rules_of(2)


@pytest.mark.parametrize(
    "name", ["Ann\u2019s bot.py", "\u21161.py", "\u201cbest\u201d\u00a0bot.py"]
)
@pytest.mark.parametrize("quotes", ["{}", '"{}"', "\u201c{}\u201d"])
def test_a_path_is_taken_as_it_is_written(load, tmp_path, name, quotes):
    shutil.copy(DATA / "format-1/eager.py", tmp_path / name)
    config = load(f"players:\n  mine:\n    file: {quotes.format(name)}\n")
    assert config.players["mine"].source.path == str(tmp_path / name)


def test_a_config_that_was_pasted_from_a_page(load):
    text = "```yaml\ndeals:\xa01\u202f000\nvariants:\n\xa0\xa0x: {draw: \u201c2\u201d}\u200b\n```\n"
    assert load(text) == load("deals: 1000\nvariants: {x: {draw: 2}}")


def test_what_an_own_player_depends_on_is_part_of_its_identity(load, tmp_path):
    def shards(more):
        config = load(f"players: {{mine: {{file: eager.py, variants: [turn1]{more}}}}}")
        (series,) = (each for each in plan_study(config, tmp_path).series if each.task.source)
        return series.folder, series.task.is_repeatable

    shutil.copy(DATA / "format-1/eager.py", tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/weights.json").write_text("1")
    listed = ", depends_on: [data, numpy]"
    before = shards(listed)
    assert (shards("")[1], before[1], shards(listed)) == (False, True, before)
    (tmp_path / "data/weights.json").write_text("2")
    assert shards(listed) != before
    with pytest.raises(InputError, match=r"'wieghts\.json', which is not in"):
        shards(", depends_on: [wieghts.json]")


def test_a_provenance_pins_its_study_and_may_hold_keys_that_are_gone(tmp_path):
    stored = shutil.copytree(DATA / "format-1", tmp_path / "moved")
    without_later_stages = {"fewest_moves": {"variants": []}}
    expected = load_config([], without_later_stages, stored)
    path = stored / "results/provenance.json"
    provenance = json.loads(path.read_text())
    provenance["config"]["gone"] = provenance["config"]["referee"]["gone"] = 1
    del provenance["config"]["search_shard_size"]
    path.write_text(json.dumps(provenance))
    (tmp_path / "config.yaml").write_text("variants: {intruder: {draw: 5}}")
    assert planned_shards(load_config([path], folder=tmp_path)) == planned_shards(expected)
    assert "intruder" not in load_config([path], folder=tmp_path).variants
    with pytest.raises(InputError, match="unknown key 'gone'"):
        load_config([path], {"gone": 1}, tmp_path)


BOMB = "a: &a [x, x, x, x]\n" + "".join(
    f"{b}: &{b} [*{a}, *{a}, *{a}, *{a}]\n"
    for a, b in zip("abcdefghijk", "bcdefghijkl", strict=True)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("deal: 5", "unknown key 'deal'. Did you mean deals?"),
        ("players: {mine: {file: [p.py]}}", "expected text, not"),
        ("deals: 0", "from 1 to 4,294,967,296, not '0'"),
        ("deals: 1.5", "not '1.5'"),
        ("deals: 1.000", "not '1.000'"),
        ("deals:", "not ''"),
        ("deals: 5\nDEALS: 6", "line 2 repeats the key 'deals'"),
        ("first_seed: 4294967295", "run past the last seed"),
        ("shard_size: 1", "Raise shard_size"),
        ("study_variants: [turn2]", "unknown variant 'turn2'"),
        ("study_variants: []", "study_variants is empty"),
        ("variants: {x: {draw: 25}}", "variants.x.draw: draw must be a whole number from 1 to 24"),
        ("variants: {x: {passes: 2}}", "variants.x.draw: this key is required"),
        ("variants: {x: {draw: 1, passes: 0}}", "may also be unlimited"),
        ("variants: {x: {draw: 1, returns: maybe}}", "Allowed: true, false"),
        ("variants: {x: {draw: 1, scoring: vagas}}", "Did you mean vegas?"),
        ("variants: {../x: {draw: 1}}", "'../x' cannot be a name"),
        ("games: [{players: [gide]}]", "Did you mean guide?"),
        ("games: [{players: [random], variants: [vegas1]}]", "random needs unlimited passes"),
        ("games: simple", "expected a list"),
        ("variants:\n  x:\n\tdraw: 1", "both tabs and spaces"),
        ("- deals", "expected lines like"),
        ("deals: [", "not valid YAML"),
        ("deals: " + "[" * 5000, "nested too deeply"),
        (BOMB, "more than 20,000 values"),
        ("a: &a {<<: *a}", "more than 20,000 values"),
        ("variants: {x: {<<: 3}}", "expected a mapping or list of mappings for merging"),
        (f"deals: [&a {'x' * 50_000}{', *a' * 1000}]", "more than 1,000,000 characters"),
        (f"deals: {'x' * 50_000}", "xx [...] xx"),
        ("\t\n" * 90_000 + "deals: 0", "not '0'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_config_is_refused_by_name(load, text, message):
    with pytest.raises(InputError) as refusal:
        planned_shards(load(text))
    assert message in str(refusal.value)


def test_a_player_need_not_be_able_to_play_what_is_left_out(load):
    config = load("games: [{players: [random], variants: [turn1, vegas1], without: [vegas1]}]")
    assert config.variants_of(config.games[0]) == {"turn1"}


def test_variants_that_differ_only_in_sight_share_all_but_the_games_of_players_with_memory():
    def shards(variant):
        games = [{"players": ["guide", "planner"]}]
        return planned_shards(load_config(overrides={"study_variants": [variant], "games": games}))

    usual, top = shards("vegas3"), shards("vegas3-top")
    assert {shard.parts[1:4] for shard in top - usual} == {("games", "vegas3-top", "planner")}
    assert {shard.parts[1:4] for shard in usual - top} == {("games", "vegas3", "planner")}
    assert {"solves", "games"} <= {shard.parts[1] for shard in usual & top}


def test_an_own_player_called_lookahead_keeps_its_name_and_its_games(load, tmp_path):
    (tmp_path / "mine.py").write_text('class Mine:\n    knowledge = "memory"\n    choose = print\n')
    config = load("players: {lookahead: {file: mine.py, variants: [turn1], at_most: 7}}")
    series = [
        each for each in plan_study(config, tmp_path).series if each.task.player == "lookahead"
    ]
    assert [(str(each.task), len(each.seeds)) for each in series] == [("games/turn1/lookahead", 7)]
    assert series[0].task.source
