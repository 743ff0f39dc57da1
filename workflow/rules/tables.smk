# Statistics, streamed from the records while the checks run. The report waits for both.


rule tables:
    input:
        list(SHARDS),
    output:
        directory(plan.tables),
    log:
        "logs/tables.log",
    params:
        settings=lambda _: plan_settings(plan),
    shell:
        job("tables")
