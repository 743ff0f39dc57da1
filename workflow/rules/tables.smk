# The tables. Their code is in src/klondike/_analysis/tables/, and docs/records.md describes each.
# A study leaves out those that it has nothing for.

# For each table, the stages whose records it counts, and the other tables that it reads.
# Its job is refused any others.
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
    "gambler": (["games"], []),
    "dollar_pairs": (["games"], []),
    # The ceiling, with every card known
    "winnability": (["solves"], []),
    "budgets": (["solves"], []),
    "rules": (["solves"], []),
    "haste": (["solves", "haste"], []),
    "most_home": (["most_home"], []),
    "fewest_moves": (["fewest_moves"], []),
    # What the layout says about a win
    "layouts": (["openings", "games", "solves"], []),
    "model": (["games", "solves"], []),
    "model_tests": (["games", "solves"], ["model"]),
    "calibration": (["games", "solves"], ["model"]),
    # Beside the published figures, which are in workflow/published.yaml
    "original": (["openings", "games"], []),
    "comparison": (["solves"], ["openings", "win_rates"]),
    "streaks": ([], ["comparison", "win_rates"]),
}

for table, (stages, tables) in TABLES.items():

    rule:
        name:
            f"{table}_table"
        input:
            shards=shards(*stages) if stages else [],
            findings=referee_checks(*stages) if stages else [],
            tables=pipeline.tables_among(tables),
        output:
            report(results(f"tables/{table}.csv"), category="Tables"),
        log:
            results(f"logs/tables/{table}.log"),
        benchmark:
            results(f"logs/tables/{table}.tsv")
        resources:
            mem_mb=memory_mb,
            runtime=pipeline.reading_minutes,
        params:
            code=code_of(f"tables/{table}.csv"),
            series=which_series(*stages) if stages else None,
            variants=pipeline.summed_up(study.rules, pipeline.tables_among(tables)),
            stages=stages,
            tables=",".join(tables),
        shell:
            STEP + " tabulate --stages {params.stages} --tables {params.tables:q}"
            " --out {output:q}" + LOGGED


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
    wildcard_constraints:
        table="|".join(TABLES),
    resources:
        mem_mb=memory_mb,
        runtime=minutes,
    params:
        code=code_of("tables/{table}.tex"),
    shell:
        STEP + " write {input[0]:q} --out {output:q}" + LOGGED


rule tables:
    input:
        pipeline.tables_among(TABLES),
        lambda _: [results(file) for file in pipeline.requested() if file.endswith(".tex")],
