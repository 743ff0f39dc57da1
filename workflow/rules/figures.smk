# A rule for each file in src/klondike/_report/figures/, which names its tables.

for figure in FIGURE_NAMES:
    image = f"figures/{figure}.{{form}}"

    rule:
        name:
            f"{figure}_figure"
        input:
            inputs_of(image),
        output:
            report(
                in_results(image), category="Figures", labels={"figure": figure, "form": "{form}"}
            ),
        log:
            log_of(image),
        benchmark:
            log_of(image, "tsv")
        wildcard_constraints:
            form="png|svg|pdf",
        resources:
            **study_run.resources(image),
        shell:
            JOB


rule figures:
    input:
        lambda _: study_run.published("figures/"),
