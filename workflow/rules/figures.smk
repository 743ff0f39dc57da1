# The figures. Their code is in src/klondike/_report/figures/.
# A study leaves out those that it has nothing for.

# For each figure, the tables that it reads.
FIGURES = {
    # Win rates, ours and the published ones
    "summary": ["variants", "win_rates", "winnability"],
    "odds": ["variants", "win_rates", "winnability", "comparison"],
    "relatives": ["variants", "win_rates", "winnability", "comparison"],
    "other_variants": ["variants", "win_rates", "winnability", "comparison"],
    "original": ["original"],
    "streaks": ["variants", "streaks"],
    # The ceiling, with every card known
    "budgets": ["variants", "budgets"],
    "draws": ["variants", "winnability", "comparison"],
    "house_rules": ["variants", "grids", "comparison"],
    "grids": ["grids", "comparison"],
    "fewest_moves": ["variants", "fewest_moves"],
    # The strategy for people
    "example": [],
    "lookahead": ["variants", "strategy", "win_rates", "winnability", "comparison"],
    # What knowledge, a tip, a rule or a deal of Vegas is worth
    "knowledge": ["variants", "knowledge"],
    "tips": ["variants", "tips"],
    "rules": ["variants", "rules"],
    "vegas": ["variants", "win_rates", "most_home"],
    # The opening layout
    "openings": ["openings"],
    "visible": ["variants", "layouts"],
    "hidden": ["variants", "layouts"],
    "calibration": ["variants", "calibration", "model_tests"],
}


wildcard_constraints:
    figure="|".join(FIGURES),
    form="png|svg|pdf",


DRAWN = [file for file in pipeline.outputs if file.startswith("figures/")]


# One job draws them all, since loading Matplotlib takes longer than drawing a figure.
rule figures:
    input:
        tables=pipeline.tables_among(TABLES),
    output:
        [report(results(file), category="Figures") for file in DRAWN],
    log:
        results("logs/figures.log"),
    benchmark:
        results("logs/figures.tsv")
    resources:
        mem_mb=memory_mb,
        runtime=minutes,
    params:
        code=code_of(*DRAWN),
        tables=pipeline.summed_up(COUNTED),
    shell:
        STEP + " draw {input.tables:q} --out {output:q}" + LOGGED


# A figure that is asked for by its name is drawn alone, in any form, from only what it needs.
use rule figures as figure with:
    input:
        tables=lambda wildcards: pipeline.tables_among(FIGURES[wildcards.figure]),
    output:
        results("figures/{figure}.{form}"),
    log:
        results("logs/figures/{figure}.{form}.log"),
    benchmark:
        results("logs/figures/{figure}.{form}.tsv")


# Both rules can draw a figure. The second is for a run that asks only for such files.
if pipeline.names_single_files:

    ruleorder: figure > figures

else:

    ruleorder: figures > figure
