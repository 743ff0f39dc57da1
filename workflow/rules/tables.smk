# A rule for each file in src/klondike/_analysis/tables/, which says what it reads.

for table in TABLE_NAMES:
    csv = f"tables/{table}.csv"

    rule:
        name:
            f"{table}_table"
        input:
            inputs_of(csv),
        output:
            report(in_results(csv), category="Tables"),
        log:
            log_of(csv),
        benchmark:
            log_of(csv, "tsv")
        resources:
            **study_run.resources(csv),
        shell:
            JOB


TEX = "tables/{table}.tex"


rule latex:
    input:
        inputs_of(TEX),
    output:
        in_results(TEX),
    log:
        log_of(TEX),
    benchmark:
        log_of(TEX, "tsv")
    wildcard_constraints:
        table="|".join(TABLE_NAMES),
    resources:
        **study_run.resources(TEX),
    shell:
        JOB


rule tables:
    input:
        lambda _: study_run.published("tables/"),
