"""Draws docs/rule-graph.svg from Snakemake's own rule graph. It needs Graphviz."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PICTURE = Path(__file__).parents[1] / "docs/rule-graph.svg"

# By the last word of a rule's name. These are Okabe and Ito's colours, made pale.
COLOURS = {"shard": "#CCE3F0", "referee": "#CCECE3", "table": "#FAECCC", "figures": "#F5E4ED"}


def rule_graph():
    """Its rules, and its edges by name, for the default study in an empty folder."""
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-m", "klondike", "study", "--", "--rulegraph"]
        # With nothing compiled, so that the rule which compiles is in it.
        cold = os.environ | {"NUMBA_CACHE_DIR": empty}
        dot = subprocess.check_output(
            command, cwd=empty, env=cold, text=True, stderr=subprocess.PIPE
        )
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = [(names[start], names[end]) for start, end in re.findall(r"(\d+) -> (\d+)", dot)]
    return sorted(names.values()), sorted(edges)


def main():
    rules, edges = rule_graph()
    dot = [
        "digraph rules { rankdir=LR; nodesep=0.12; ranksep=0.55",
        'node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=11, height=0.3]',
        'edge [color="#888888", arrowsize=0.6]',
        *(f'{rule} [fillcolor="{COLOURS.get(rule.split("_")[-1], "white")}"]' for rule in rules),
        *(f"{start} -> {end}" for start, end in edges),
        "}",
    ]
    # An edge that a longer path implies is left out, or the picture would be all edges.
    reduced = subprocess.check_output(["tred"], input="\n".join(dot), text=True)
    svg = subprocess.check_output(["dot", "-Tsvg"], input=reduced, text=True)
    PICTURE.write_text(svg[svg.index("<svg") :])


if __name__ == "__main__":
    main()
