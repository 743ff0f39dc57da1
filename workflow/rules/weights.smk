# The planner's weights, learned again by self-play. No other target needs this: they are committed.

from klondike._players.planner.settings import TRAININGS

TRAINED = work.TRAINED + "/{code}/{weight_set}"
WEIGHTS = "weights/{file}"


rule train:
    output:
        multiext(in_results(TRAINED), ".npz", ".json"),
    log:
        log_of(TRAINED),
    benchmark:
        log_of(TRAINED, "tsv")
    resources:
        **study_run.resources(TRAINED),
    shell:
        JOB


rule weights_file:
    input:
        inputs_of(WEIGHTS),
    output:
        in_results(WEIGHTS),
    log:
        log_of(WEIGHTS),
    benchmark:
        log_of(WEIGHTS, "tsv")
    resources:
        **study_run.resources(WEIGHTS),
    shell:
        JOB


rule weights:
    input:
        expand(in_results("weights/{name}.{form}"), name=TRAININGS, form=["npz", "json"]),
