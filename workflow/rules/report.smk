# Figures and the report, made from the tables alone, then copied to their lasting names.


rule figures:
    input:
        plan.tables,
    output:
        directory(plan.figures),
    log:
        "logs/figures.log",
    params:
        settings=lambda _: plan_settings(plan),
    shell:
        job("figures")


rule report:
    input:
        plan.checks,
        plan.tables,
        plan.figures,
    output:
        directory(plan.report),
    log:
        "logs/report.log",
    params:
        settings=lambda _: plan_settings(plan),
    shell:
        job("report")


rule publish:
    input:
        plan.report,
    output:
        touch(new_receipt()),
    log:
        "logs/publish.log",
    localrule: True
    params:
        settings=lambda _: plan_settings(plan),
    shell:
        job("publish")
