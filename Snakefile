# The study: seeds become shards of records, which become tables, figures and a report.


include: "workflow/rules/common.smk"


workdir: results_folder()


include: "workflow/rules/records.smk"
include: "workflow/rules/checks.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/weights.smk"


rule all:
    default_target: True
    input:
        # The shards are named here too, or Snakemake would not miss one that is deleted.
        shards=list(SHARDS),
        staged=[plan.checks, plan.tables, plan.figures, plan.report],
        published=[] if is_published(plan) else rules.publish.output,
