"""What imitates OceanBench, so that a suite can give its very numbers."""

PUBLISHED_TAG = "oceanbench"  # of a dataset that the published tables were made with
