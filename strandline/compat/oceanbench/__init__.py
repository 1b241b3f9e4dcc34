"""What imitates OceanBench, so that a suite can give its very numbers."""
