"""Statistics: `Pairs` in, and a state out that merges in any order.

Each module here that has a function `wanted(matchers, options)` is asked which statistics a run
needs of it. So a new statistic is one new file.
"""
