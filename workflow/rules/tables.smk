# Statistics, streamed from the records once they have passed their checks.


rule tables:
    input:
        list(SHARDS),
        plan.checks,
    output:
        directory(plan.tables),
    log:
        "logs/tables.log",
    params:
        settings=lambda _: plan_settings(plan),
    shell:
        job("tables")
