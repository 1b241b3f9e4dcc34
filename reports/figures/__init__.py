"""The built-in figures: for each, a query and the chart of its rows.

Values that agree to one part in a million count as equal. A suite's label may hide the true depth,
so a figure shows both.
"""
