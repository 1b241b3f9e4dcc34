"""The work behind `Workspace`: plain functions that carry data between the other packages.

Each takes the workspace's `Stores` first, and gives tables as lists of dicts. They import heavy
packages when called, so that a command loads only what it uses.
"""
