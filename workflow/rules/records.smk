# Batch jobs, each of which writes one Parquet record for every seed in its range.

KERNELS = work.COMPILED + "/{kernels}"


rule compile:
    output:
        in_results(KERNELS),
    log:
        log_of(KERNELS),
    benchmark:
        log_of(KERNELS, "tsv")
    priority: 2
    resources:
        **study_run.resources(KERNELS),
    shell:
        JOB


for kind in ("openings", "games", "solves"):
    shard = f"records/{kind}/{{shard}}.parquet"

    rule:
        name:
            f"{kind}_shard"
        input:
            inputs_of(shard),
        output:
            in_results(shard),
        log:
            log_of(shard),
        benchmark:
            log_of(shard, "tsv")
        wildcard_constraints:
            shard=study_run.shard_pattern(kind),
        priority: 1
        resources:
            **study_run.resources(shard),
        shell:
            JOB


rule records:
    input:
        lambda _: study_run.shards(),
