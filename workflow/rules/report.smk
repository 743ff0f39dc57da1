# The report, and last of all the provenance, which has a hash of every published file.


rule report_text:
    input:
        inputs_of("README.md"),
    output:
        in_results("README.md"),
    log:
        log_of("README.md"),
    benchmark:
        log_of("README.md", "tsv")
    resources:
        **study_run.resources("README.md"),
    shell:
        JOB


rule report:
    input:
        inputs_of("report.html"),
    output:
        report(in_results("report.html"), category="Report"),
    log:
        log_of("report.html"),
    benchmark:
        log_of("report.html", "tsv")
    resources:
        **study_run.resources("report.html"),
    shell:
        JOB


rule provenance:
    input:
        inputs_of("provenance.json"),
    output:
        report(in_results("provenance.json"), category="Provenance"),
    log:
        log_of("provenance.json"),
    benchmark:
        log_of("provenance.json", "tsv")
    resources:
        **study_run.resources("provenance.json"),
    shell:
        JOB
