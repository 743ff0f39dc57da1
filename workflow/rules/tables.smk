# The tables. Their code is in src/klondike/_analysis/tables/, and docs/records.md describes each.
# A study leaves out those that it has nothing for.

# For each table, the stages whose records it counts, and the other tables that it reads.
TABLES = {
    "variants": ([], []),
    # The layout before the first move
    "openings": (["openings"], []),
    "family_openings": (["family_openings"], []),
    # How the players did, alone and in pairs on the same deals
    "win_rates": (["games"], []),
    "endings": (["games"], []),
    "pairs": (["games"], []),
    "tips": (["games", "tips"], []),
    "strategy": (["strategy"], []),
    "gambler": (["games"], []),
    "dollar_pairs": (["games"], []),
    # Skill and luck
    "luck": (["reviews"], []),
    "mistakes": (["reviews"], []),
    # The ceiling, with every card known
    "winnability": (["solves"], []),
    "budgets": (["solves"], []),
    "rules": (["solves"], []),
    "haste": (["solves", "haste"], []),
    "most_home": (["most_home"], []),
    "fewest_moves": (["fewest_moves"], []),
    "grids": (["games", "solves"], ["win_rates", "winnability"]),
    # What knowing more is worth, from face-up play to the ceiling
    "knowledge": (["games", "solves"], []),
    # What the layout says about a win
    "layouts": (["openings", "games", "solves"], []),
    "trends": (["games", "solves"], ["layouts"]),
    "model": (["games", "solves"], []),
    "model_tests": (["games", "solves"], ["model"]),
    "calibration": (["games", "solves"], ["model"]),
    # Beside the published figures, which are in workflow/published.yaml
    "original": (["openings", "games"], []),
    "comparison": (["solves"], ["openings", "win_rates"]),
    "streaks": ([], ["comparison", "win_rates"]),
}


wildcard_constraints:
    table="|".join(TABLES),


COUNTED = [f"tables/{table}.csv" for table in TABLES if table in pipeline.tables]


# One job makes them all, in the order above, since starting one takes longer than most tables do.
rule tables:
    input:
        shards=shards(),
        findings=referee_checks(),
        tables=[],  # it makes them itself
    output:
        [report(results(file), category="Tables") for file in COUNTED],
    log:
        results("logs/tables.log"),
    benchmark:
        results("logs/tables.tsv")
    resources:
        mem_mb=memory_mb,
        runtime=pipeline.reading_minutes,
    params:
        code=code_of(*COUNTED),
        series=which_series(),
    shell:
        STEP + " tabulate {input.tables:q} --out {output:q}" + LOGGED


# A table that is asked for by its name is made alone, from only what it needs.
use rule tables as table with:
    input:
        shards=lambda wildcards: shards(TABLES[wildcards.table][0])(wildcards),
        findings=lambda wildcards: referee_checks(TABLES[wildcards.table][0]),
        tables=lambda wildcards: pipeline.tables_among(TABLES[wildcards.table][1]),
    output:
        results("tables/{table}.csv"),
    log:
        results("logs/tables/{table}.log"),
    benchmark:
        results("logs/tables/{table}.tsv")


# Both rules can make a table. The second is for a run that asks only for such files.
if pipeline.names_single_files:

    ruleorder: table > tables

else:

    ruleorder: tables > table


# On request: a table for a paper.
rule latex:
    input:
        results("tables/{table}.csv"),
    output:
        results("tables/{table}.tex"),
    log:
        results("logs/tables/{table}.tex.log"),
    benchmark:
        results("logs/tables/{table}.tex.tsv")
    resources:
        mem_mb=memory_mb,
        runtime=minutes,
    params:
        code=code_of("tables/{table}.tex"),
    shell:
        STEP + " typeset {input[0]:q} --out {output:q}" + LOGGED
