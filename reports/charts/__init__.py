"""The kinds of chart that several figures share."""
