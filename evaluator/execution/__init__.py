"""Run an evaluation within its memory, on threads or on a cluster."""
