# No table is made from records until the referee, the rules in plain Python, has checked them.


# It deals a sample of each series itself, replays the moves, and must get the stored records.
# A {group} is a stage, such as solves, or one player of the games, such as games/simple.
rule referee:
    input:
        shards=lambda wildcards: pipeline.shards_of(pipeline.in_group(wildcards)),
        # It waits for the compiler, but a new compile is no reason to check again.
        kernels=lambda wildcards: ancient(pipeline.kernels_for(pipeline.in_group(wildcards))),
    output:
        results(".work/checks/{group}.csv"),
    log:
        results("logs/checks/{group}.log"),
    benchmark:
        results("logs/checks/{group}.tsv")
    resources:
        mem_mb=lambda wildcards, attempt: pipeline.memory_mb(attempt, pipeline.in_group(wildcards)),
        runtime=pipeline.referee_minutes,
    params:
        code=pipeline.referee_code,
        series=lambda wildcards: pipeline.summed_up(
            [(s.folder, s.seeds) for s in pipeline.in_group(wildcards)]
        ),
        sample_sizes=study.settings["referee"],
    shell:
        STEP + " referee {wildcards.group} --out {output:q}" + LOGGED


# It gathers the referee's findings, and holds every loss of the solver against every win of a
# player, and every bound on best play against every game.
rule checks:
    input:
        shards=shards(),
        findings=referee_checks(),
    output:
        report(results("checks.csv"), category="Provenance"),
    log:
        results("logs/checks.log"),
    benchmark:
        results("logs/checks.tsv")
    resources:
        mem_mb=memory_mb,
        runtime=pipeline.reading_minutes,
    params:
        code=code_of("checks.csv"),
        series=which_series(),
    shell:
        STEP + " cross-check {input.findings:q} --out {output:q}" + LOGGED


# Each shard's path and the hash of its records, by which later runs and `verify` know it.
rule shard_list:
    input:
        shards=shards(),
    output:
        report(results("shards.csv"), category="Provenance"),
    log:
        results("logs/shards.log"),
    benchmark:
        results("logs/shards.tsv")
    resources:
        mem_mb=memory_mb,
        runtime=pipeline.reading_minutes,
    params:
        code=code_of("shards.csv"),
        series=which_series(),
        shards=lambda _: pipeline.summed_up([s.shard_size for s in pipeline.series_of()]),
    shell:
        STEP + " list-shards --out {output:q}" + LOGGED
