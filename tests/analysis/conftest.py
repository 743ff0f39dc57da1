"""A study made in this process, in which each file sees only what its rule lets it."""

import ast
import shutil
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import yaml

from helpers import ROOT
from klondike._analysis.tables import Tables, table_file, tables_in
from klondike._io.files import write_rows
from klondike._report import style
from klondike._report.figures import figure_file, figures_in
from klondike._stages.compute import record_seeds
from klondike._stages.series import Study
from klondike._stages.stage import Check
from klondike._study import outputs
from klondike._study.config import load_config
from klondike._study.plan import plan_study

CONFIG = """
deals: 2000
shard_size: 1500
variants: {sweep: {draw: [4, 5]}}
study_variants: [turn1, turn1-no-return, vegas1, turn1-undo, yukon, sweep]
games:
  - {players: [simple], variants: [turn1, vegas1]}
  - {players: [guide], variants: [vegas1], at_most: 1700}
  - {players: [simple], variants: [yukon, sweep], at_most: 20}
  - {players: [planner], variants: [turn1, turn1-undo], at_most: 60, effort: 0}
  - {players: [lookahead], variants: [turn1, yukon], at_most: 20}
tips: {variants: [vegas1], at_most: 20}
strategy: {variants: [turn1], at_most: 20}
reviews: {players: [simple], variants: [turn1], at_most: 12}
solves:
  - {variants: [turn1], max_nodes: 10000}
  - {variants: [turn1-no-return, vegas1], at_most: 600, max_nodes: 1000}
haste: {variants: [turn1, vegas1], at_most: 300, max_nodes: 3000, by_rank: true}
most_home: {at_most: 150, max_nodes: 300}
fewest_moves: {at_most: 12, max_nodes: 60000}
referee: {original: 2, others: 2}
"""


def declared(rule_file, name):
    """The dict of this name in a rule file."""
    text = (ROOT / "workflow/rules" / rule_file).read_text()
    return ast.literal_eval(text.partition(f"\n{name} = ")[2].partition("\n}\n")[0] + "\n}")


class Workshop:
    """Makes a study's files as the workflow would, but without Snakemake."""

    tables, figures = declared("tables.smk", "TABLES"), declared("figures.smk", "FIGURES")

    def publish(self, folder, **changes):
        (folder / "config.yaml").write_text(yaml.safe_dump(yaml.safe_load(CONFIG) | changes))
        study = plan_study(load_config(folder=folder), folder / "results")
        for shard in study.shards:
            if not shard.path.exists():
                shard.path.parent.mkdir(parents=True, exist_ok=True)
                record_seeds(shard.task, shard.seeds, shard.path)
        outputs.write_listing(study, study.results / "shards.csv")
        checks = outputs.all_checks(study, lambda series: outputs.refereed(series, study))
        write_rows(study.results / "checks.csv", Check, checks)
        for name, (stages, tables) in self.tables.items():
            if name in tables_in(study):
                self.make(
                    self.only(study, stages), self.some_tables(study, tables), table_file(name)
                )
        for name in figures_in(study):
            self.sketch(study, self.some_tables(study, self.figures[name]), name)
        for name in ("README.md", "report.html"):
            self.make(study, Tables.of(study), name)
        makers = dict.fromkeys(outputs.output_files(study), "")
        outputs.write_provenance(study, makers, study.results / "provenance.json")
        return study

    def only(self, study, names):
        """The study, which fails if it is asked for the series of any other stage."""

        class Narrowed(Study):
            def of(self, *stages):
                assert {stage.name for stage in stages} <= set(names)
                return super().of(*stages)

        return Narrowed(study.results, study.settings, study.series)

    def some_tables(self, study, names):
        return SimpleNamespace(**{name: getattr(Tables.of(study), name) for name in names})

    def make(self, study, tables, name):
        path = study.results / name
        path.parent.mkdir(exist_ok=True)
        outputs.make_file(study, tables, name, path)

    def sketch(self, study, tables, name):
        """Draw a figure but paint none of its panels, which would take most of the time."""
        with (
            patch("matplotlib.axes.Axes.draw"),
            patch("matplotlib.layout_engine.ConstrainedLayoutEngine.execute"),
            patch.dict(style.SETTINGS, {"savefig.dpi": 20}),
        ):
            self.make(study, tables, figure_file(name))


@pytest.fixture(scope="session")
def workshop():
    return Workshop()


@pytest.fixture(scope="session")
def whole(workshop, tmp_path_factory):
    """A study with every stage and every table."""
    return workshop.publish(tmp_path_factory.mktemp("analyses"))


@pytest.fixture(scope="session")
def results(whole):
    return whole.results


@pytest.fixture(scope="session")
def tables(whole):
    return Tables.of(whole)


@pytest.fixture
def part(workshop, results, tmp_path):
    """Publishes that study with some changes to its config, from the shards that it has."""
    shutil.copytree(results / "records", tmp_path / "results/records")
    return lambda **changes: workshop.publish(tmp_path, **changes)
