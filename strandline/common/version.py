"""Versions that are recorded with every run."""

VERSION = "0.1.0"

# Raise this when a change to the code changes a number: it is part of every protocol.
METHOD_VERSION = 2
