"""Tasks, their identity, and their records as Parquet files."""
