# The referee replays a sample of the records. A mismatch fails the study.


rule checks:
    input:
        list(SHARDS),
    output:
        directory(plan.checks),
    log:
        "logs/checks.log",
    params:
        settings=lambda _: plan_settings(plan),
    shell:
        job("checks")
