"""The catalog's Intake entries, and the index of each dataset's files."""
