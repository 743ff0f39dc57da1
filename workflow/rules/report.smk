# The report, and last of all the provenance. Its prose is in src/klondike/_report/templates/.


# The report as Markdown, and the same as one page with the figures inside it.
# Every number in it comes from a table or from the checks.
rule report:
    input:
        tables=pipeline.tables_among(TABLES),
        files=[results(file) for file in ("shards.csv", "checks.csv", *DRAWN)],
    output:
        results("README.md"),
        report(results("report.html"), category="Report"),
    log:
        results("logs/report.log"),
    benchmark:
        results("logs/report.tsv")
    resources:
        mem_mb=memory_mb,
        runtime=minutes,
    params:
        code=code_of("README.md", "report.html"),
        files=pipeline.summed_up(pipeline.outputs),
    shell:
        STEP + " write-report {input.tables:q} {input.files:q} --out {output:q}" + LOGGED


# The config, the versions, and for each output its hash and the code that made it.
rule provenance:
    input:
        outputs=[results(file) for file in pipeline.outputs],
        # Any .tex, .svg or .pdf that was once asked for by name, so that it is kept fresh.
        other_forms=lambda _: [results(file) for file in pipeline.requested()],
    output:
        report(results("provenance.json"), category="Provenance"),
    log:
        results("logs/provenance.log"),
    benchmark:
        results("logs/provenance.tsv")
    resources:
        mem_mb=memory_mb,
        runtime=minutes,
    params:
        code=code_of("provenance.json"),
        config=pipeline.summed_up(study.settings),
        made_by=code_of(*pipeline.outputs),
    shell:
        STEP + " seal {params.made_by} --out {output:q}" + LOGGED
