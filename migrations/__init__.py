"""Alembic revisions of the stored format."""

# The newest revision. It is repeated here so that everyday commands need not load Alembic.
FORMAT = 2
