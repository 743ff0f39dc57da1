"""Plan, jobs, runner and upkeep: the only code that knows Snakemake."""
