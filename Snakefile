# The study: seeds become shards of records, which become tables, figures and a report.
# Ask for any file by its name, as in `snakemake results/tables/win_rates.csv`.


include: "workflow/rules/common.smk"
include: "workflow/rules/records.smk"
include: "workflow/rules/checks.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/weights.smk"


rule all:
    default_target: True
    input:
        lambda _: study_run.published(),


use rule all as publish with:
    default_target: False


onstart:
    study_run.start()


onsuccess:
    study_run.finish()
