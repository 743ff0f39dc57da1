# The figures. Their code is in src/klondike/_report/figures/.
# A study leaves out those that it has nothing for.

# For each figure, the tables that it reads. It is refused any others.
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
    "house_rules": ["variants", "winnability", "comparison"],
    "fewest_moves": ["variants", "fewest_moves"],
    # What a tip, a rule or a deal of Vegas is worth
    "tips": ["variants", "tips"],
    "rules": ["variants", "rules"],
    "vegas": ["variants", "win_rates", "most_home"],
    # The opening layout
    "openings": ["openings"],
    "visible": ["variants", "layouts"],
    "hidden": ["variants", "layouts"],
    "calibration": ["variants", "calibration", "model_tests"],
}
DRAWN = [figure for figure in FIGURES if f"figures/{figure}.png" in pipeline.published]
DRAWN_FROM = sorted({table for figure in DRAWN for table in FIGURES[figure]})


# One job draws them all, since loading Matplotlib takes longer than drawing a figure.
rule figures:
    input:
        pipeline.tables_among(DRAWN_FROM),
    output:
        [
            report(results(f"figures/{figure}.png"), category="Figures", labels={"figure": figure})
            for figure in DRAWN
        ],
    log:
        results("logs/figures.log"),
    benchmark:
        results("logs/figures.tsv")
    resources:
        mem_mb=memory_mb,
        runtime=minutes,
    params:
        code=code_of(*(f"figures/{figure}.png" for figure in DRAWN)),
        present=pipeline.summed_up(pipeline.tables_among(DRAWN_FROM)),
        tables=[",".join(FIGURES[figure]) for figure in DRAWN],
    shell:
        STEP + " draw --tables {params.tables} --out {output:q}" + LOGGED


# On request: one figure, in any form, from only the tables that it needs.
rule figure:
    input:
        lambda wildcards: pipeline.tables_among(FIGURES[wildcards.figure]),
    output:
        results("figures/{figure}.{form}"),
    log:
        results("logs/figures/{figure}.{form}.log"),
    benchmark:
        results("logs/figures/{figure}.{form}.tsv")
    wildcard_constraints:
        figure="|".join(FIGURES),
        form="png|svg|pdf",
    resources:
        mem_mb=memory_mb,
        runtime=minutes,
    params:
        code=code_of("figures/{figure}.{form}"),
        present=lambda wildcards: pipeline.summed_up(
            pipeline.tables_among(FIGURES[wildcards.figure])
        ),
        tables=lambda wildcards: ",".join(FIGURES[wildcards.figure]),
    shell:
        STEP + " draw --tables {params.tables} --out {output:q}" + LOGGED


if pipeline.names_a_figure:

    ruleorder: figure > figures

else:

    ruleorder: figures > figure
