# Batch jobs, each of which writes one Parquet record for every seed in its range.


rule compile:
    output:
        touch(COMPILED),
    log:
        "logs/compile/{kernels}.log",
    priority: 1
    params:
        settings=lambda wildcards: compile_settings(plan, wildcards.kernels),
    shell:
        job("compile")


rule openings_shard:
    input:
        compiled_first("records/openings/{shard}.parquet"),
    output:
        "records/openings/{shard}.parquet",
    log:
        "logs/openings/{shard}.log",
    params:
        settings=lambda _, output: shard_settings(SHARDS[output[0]]),
    shell:
        job("shard")


use rule openings_shard as games_shard with:
    input:
        compiled_first("records/games/{shard}.parquet"),
    output:
        "records/games/{shard}.parquet",
    log:
        "logs/games/{shard}.log",


use rule openings_shard as solves_shard with:
    input:
        compiled_first("records/solves/{shard}.parquet"),
    output:
        "records/solves/{shard}.parquet",
    log:
        "logs/solves/{shard}.log",


rule records:
    input:
        list(SHARDS),
