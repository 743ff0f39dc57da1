"""From a config to records, tables, figures and a report."""
