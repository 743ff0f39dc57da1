# The planner's weights, learned again by self-play. No other target needs this: they are committed.

from klondike.players._planner.schools import COURSES
from klondike.study._workflow import TRAINED


rule train:
    output:
        f"{TRAINED}/{{school}}.npz",
    log:
        "logs/train/{school}.log",
    params:
        settings=lambda wildcards: f'"{wildcards.school}"',
    shell:
        job("train")


rule weights:
    input:
        expand(rules.train.output, school=COURSES),
    log:
        "logs/weights.log",
    localrule: True
    params:
        made=lambda _: str(TRAINED),
    shell:
        "mkdir -p weights && cp {params.made:q}/* weights/ 2> {log:q}"
