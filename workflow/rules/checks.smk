# The referee replays a sample of each series. Every table that reads a series waits for that.

for kind in ("openings", "games", "solves"):
    checked = f"{work.CHECKS}/{kind}{{series}}.csv"

    rule:
        name:
            f"{kind}_check"
        input:
            inputs_of(checked),
        output:
            in_results(checked),
        log:
            log_of(checked),
        benchmark:
            log_of(checked, "tsv")
        wildcard_constraints:
            series="(/.+)?",
        resources:
            **study_run.resources(checked),
        shell:
            JOB


# With the solver's losses held against every win. The report waits for this.
rule checks:
    input:
        inputs_of("checks.csv"),
    output:
        report(in_results("checks.csv"), category="Provenance"),
    log:
        log_of("checks.csv"),
    benchmark:
        log_of("checks.csv", "tsv")
    resources:
        **study_run.resources("checks.csv"),
    shell:
        JOB


rule shard_list:
    input:
        inputs_of("shards.csv"),
    output:
        report(in_results("shards.csv"), category="Provenance"),
    log:
        log_of("shards.csv"),
    benchmark:
        log_of("shards.csv", "tsv")
    resources:
        **study_run.resources("shards.csv"),
    shell:
        JOB
