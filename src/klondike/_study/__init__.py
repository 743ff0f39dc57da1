"""A whole study: its config, plan, run, upkeep and verifying. Only this knows Snakemake."""
