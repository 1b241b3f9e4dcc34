"""Run an evaluation within its memory, on threads or on a cluster.

Scoring a grid takes about 100 bytes of memory and 450 bytes of scratch for each valid cell, beside
the values. A forecast shares `--memory` among the fields in hand, the observations and the error
maps; with little of it, fewer threads work.
"""
