"""Records on disk: Parquet, hashes, identity and listings. It knows no kind of record."""
