# Batch jobs. Each deals the seeds from {first} to {last}, and writes one Parquet record for each.
#
# A shard reads no file: it only waits for its engine to be compiled. Its {identity} is a digest
# of its rules, its settings and the code that makes it, so a change to any of them gives a new path,
# and no shard is ever stale. An own player may read files of its own, so its shards are made in
# every run, unless the config lists what it depends on.
#
# `--shard-of PLAN` stands in for `--config`: it gives the command the variant's rules and the
# settings shown as params, and has it refuse to write any other shard than the plan's.


wildcard_constraints:
    identity=pipeline.identities,
    variant="[^/]+",
    player="[^/]+",
    first=r"\d+",
    last=r"\d+",


def setting(name):
    """A param for a setting that a shard has from the plan. It is part of the identity."""
    return lambda wildcards: getattr(pipeline.shard(wildcards).task, name)


# Numba compiles each family of engines once, into the user's cache, before the shards that need it.
# The output is an empty stamp, named after the {engines} and a digest of their {code}.
rule compile:
    output:
        results(".work/compiled/{engines}-{code}"),
    log:
        results("logs/compile/{engines}-{code}.log"),
    benchmark:
        results("logs/compile/{engines}-{code}.tsv")
    priority: 2
    resources:
        mem_mb=memory_mb,
        runtime=minutes,
    shell:
        STEP + " compile {wildcards.engines} --out {output:q}" + LOGGED


# Stage "openings": the facts of each layout before the first move, such as its hidden Aces.
OPENINGS = "records/openings/{identity}/{first}-{last}"


rule openings_shard:
    input:
        pipeline.kernels_for_shard,
    output:
        results(OPENINGS + ".parquet"),
    log:
        results("logs/" + OPENINGS + ".log"),
    benchmark:
        results("logs/" + OPENINGS + ".tsv")
    priority: 1
    resources:
        mem_mb=pipeline.shard_memory_mb,
        runtime=pipeline.shard_minutes,
    shell:
        KLONDIKE + " openings --seeds {wildcards.first}-{wildcards.last}"
        " --shard-of {PLAN:q} --out {output:q}" + LOGGED


# Stage "family_openings": the same for a variant with other than the classic rules, such as Yukon.
FAMILY_OPENINGS = "records/openings/{variant}/{identity}/{first}-{last}"


rule family_openings_shard:
    input:
        pipeline.kernels_for_shard,
    output:
        results(FAMILY_OPENINGS + ".parquet"),
    log:
        results("logs/" + FAMILY_OPENINGS + ".log"),
    benchmark:
        results("logs/" + FAMILY_OPENINGS + ".tsv")
    priority: 1
    resources:
        mem_mb=pipeline.shard_memory_mb,
        runtime=pipeline.shard_minutes,
    shell:
        KLONDIKE + " openings --seeds {wildcards.first}-{wildcards.last}"
        " --variant {wildcards.variant}"
        " --shard-of {PLAN:q} --out {output:q}" + LOGGED


# Stage "games": a player plays each deal. Stage "tips": `guide` does, with one tip switched off.
GAMES = "records/games/{variant}/{player}/{identity}/{first}-{last}"


rule games_shard:
    input:
        pipeline.kernels_for_shard,
    output:
        results(GAMES + ".parquet"),
    log:
        results("logs/" + GAMES + ".log"),
    benchmark:
        results("logs/" + GAMES + ".tsv")
    priority: 1
    resources:
        mem_mb=pipeline.shard_memory_mb,
        runtime=pipeline.shard_minutes,
    params:
        random_stream=setting("random_stream"),
    shell:
        KLONDIKE + " simulate --seeds {wildcards.first}-{wildcards.last}"
        " --variant {wildcards.variant} --player {wildcards.player}"
        " --shard-of {PLAN:q} --out {output:q}" + LOGGED


# Stage "games" again, for a player whose effort can be set.
PLANNED = "records/games/{variant}/{player}/{identity}/budget-{effort}/{first}-{last}"


rule planner_shard:
    input:
        pipeline.kernels_for_shard,
    output:
        results(PLANNED + ".parquet"),
    log:
        results("logs/" + PLANNED + ".log"),
    benchmark:
        results("logs/" + PLANNED + ".tsv")
    priority: 1
    resources:
        mem_mb=pipeline.shard_memory_mb,
        runtime=pipeline.shard_minutes,
    params:
        random_stream=setting("random_stream"),
    shell:
        KLONDIKE + " simulate --seeds {wildcards.first}-{wildcards.last}"
        " --variant {wildcards.variant} --player {wildcards.player} --effort {wildcards.effort}"
        " --shard-of {PLAN:q} --out {output:q}" + LOGGED


# Stage "strategy": `lookahead` plays each deal many times, with one rule off or at another effort.
STRATEGY = "records/strategy/{variant}/{identity}/{first}-{last}"


rule strategy_shard:
    input:
        pipeline.kernels_for_shard,
    output:
        results(STRATEGY + ".parquet"),
    log:
        results("logs/" + STRATEGY + ".log"),
    benchmark:
        results("logs/" + STRATEGY + ".tsv")
    priority: 1
    resources:
        mem_mb=pipeline.shard_memory_mb,
        runtime=pipeline.shard_minutes,
    shell:
        STEP + " record --out {output:q}" + LOGGED


# Stage "reviews": a player's games again, each split into skill and luck. The {effort} is the player's.
REVIEWS = "records/reviews/{variant}/{player}/{identity}/budget-{effort}/{first}-{last}"


rule reviews_shard:
    input:
        pipeline.kernels_for_shard,
    output:
        results(REVIEWS + ".parquet"),
    log:
        results("logs/" + REVIEWS + ".log"),
    benchmark:
        results("logs/" + REVIEWS + ".tsv")
    priority: 1
    resources:
        mem_mb=pipeline.shard_memory_mb,
        runtime=pipeline.shard_minutes,
    params:
        random_stream=setting("random_stream"),
    shell:
        STEP + " record --out {output:q}" + LOGGED


# Stage "solves": can each deal be won, with every card known? Verdicts that a shard of another
# budget has already are kept.
SOLVES = "records/solves/{variant}/{identity}/budget-{nodes}/{first}-{last}"


rule solves_shard:
    input:
        pipeline.kernels_for_shard,
    output:
        results(SOLVES + ".parquet"),
    log:
        results("logs/" + SOLVES + ".log"),
    benchmark:
        results("logs/" + SOLVES + ".tsv")
    priority: 1
    resources:
        mem_mb=pipeline.shard_memory_mb,
        runtime=pipeline.shard_minutes,
    params:
        solver_memory_mb=setting("memory_mb"),
    shell:
        KLONDIKE + " solve --seeds {wildcards.first}-{wildcards.last}"
        " --variant {wildcards.variant} --max-nodes {wildcards.nodes}"
        " --shard-of {PLAN:q} --out {output:q}" + LOGGED


# Stage "haste": the same for a solver that must send its low cards home at once.
HASTE = "records/solves/{variant}/{solver}/{identity}/budget-{nodes}/{first}-{last}"


rule haste_shard:
    input:
        pipeline.kernels_for_shard,
    output:
        results(HASTE + ".parquet"),
    log:
        results("logs/" + HASTE + ".log"),
    benchmark:
        results("logs/" + HASTE + ".tsv")
    wildcard_constraints:
        solver="hasty-solver[^/]*",
    priority: 1
    resources:
        mem_mb=pipeline.shard_memory_mb,
        runtime=pipeline.shard_minutes,
    params:
        solver_memory_mb=setting("memory_mb"),
    shell:
        KLONDIKE + " solve --seeds {wildcards.first}-{wildcards.last}"
        " --variant {wildcards.variant} --solver {wildcards.solver}"
        " --max-nodes {wildcards.nodes}"
        " --shard-of {PLAN:q} --out {output:q}" + LOGGED


# Stages "most_home" and "fewest_moves": the most cards that can go home, and the shortest win.
BEST_PLAY = "records/solves/{variant}/{goal}/{identity}/budget-{nodes}/{first}-{last}"


rule best_play_shard:
    input:
        pipeline.kernels_for_shard,
    output:
        results(BEST_PLAY + ".parquet"),
    log:
        results("logs/" + BEST_PLAY + ".log"),
    benchmark:
        results("logs/" + BEST_PLAY + ".tsv")
    wildcard_constraints:
        goal="most-home|fewest-moves",
    priority: 1
    resources:
        mem_mb=pipeline.shard_memory_mb,
        runtime=pipeline.shard_minutes,
    params:
        solver_memory_mb=setting("memory_mb"),
    shell:
        KLONDIKE + " solve --seeds {wildcards.first}-{wildcards.last}"
        " --variant {wildcards.variant} --goal {wildcards.goal} --max-nodes {wildcards.nodes}"
        " --shard-of {PLAN:q} --out {output:q}" + LOGGED


rule records:
    input:
        shards(),
