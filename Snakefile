# The study: numbered deals become shards of records, which become tables, figures and a report.
# Ask for any file by its name, as in `snakemake results/tables/win_rates.csv`.


include: "workflow/rules/common.smk"  # the checked config, and what every rule shares
include: "workflow/rules/records.smk"  # seeds -> one Parquet record a deal
include: "workflow/rules/checks.smk"  # records -> the referee's checks, and the list of shards
include: "workflow/rules/tables.smk"  # checked records -> CSV tables
include: "workflow/rules/figures.smk"  # tables -> figures
include: "workflow/rules/report.smk"  # tables and figures -> the report and the provenance
include: "workflow/rules/weights.smk"  # on request: the planner's weights, learned again


# It asks for every shard and output itself, so that one which is gone is made again.
rule all:
    default_target: True
    input:
        rules.records.input,
        rules.provenance.input.outputs,
        rules.provenance.output,


# Another name for the same.
use rule all as publish with:
    default_target: False


# Files that have been edited or damaged are set aside, and an earlier study's leftovers removed.
onstart:
    pipeline.start()


# Until a run has finished, `klondike clean` spares its shards.
onsuccess:
    pipeline.finish()


# Snakemake reruns a rule whose inputs or params have changed. This adds one more input to any job
# whose output has been edited or damaged, or that Snakemake has no record of, as in a fresh clone.
pipeline.guard_rules()
