"""Metrics of the pairs themselves. Each module is loaded only when one of its metrics is wanted."""
