"""Runs as immutable folders of Parquet: writing, indexing and upkeep."""
