# The planner's weights, learned again by self-play. No other target needs this: they are committed.

from klondike._players.planner.settings import TRAININGS


def starting_weights(wildcards):
    earlier = TRAININGS[wildcards.weight_set].pretraining
    return [results(f"weights/{earlier}.npz")] if isinstance(earlier, str) else []


# It deals its own games, and may start from another set. The JSON file is a note of how they went.
rule train:
    input:
        starting_weights,
    output:
        multiext(results("weights/{weight_set}"), ".npz", ".json"),
    log:
        results("logs/weights/{weight_set}.log"),
    benchmark:
        results("logs/weights/{weight_set}.tsv")
    wildcard_constraints:
        weight_set="|".join(TRAININGS),
    resources:
        mem_mb=memory_mb,
        runtime=lambda wildcards, attempt: pipeline.minutes(attempt, seconds=5000),
    params:
        code=pipeline.training_code,
    shell:
        STEP + " train {wildcards.weight_set} --out {output:q}" + LOGGED


rule weights:
    input:
        expand(rules.train.output, weight_set=TRAININGS),
