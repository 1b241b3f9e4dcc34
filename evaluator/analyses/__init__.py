"""Statistics of datasets along time, for each place. `config.analyses` declares them.

Values that agree to 12 digits count as tied, since averaging leaves equal values a last digit
apart.

By its code, OpenBench 3.0.9 differs in these ways, beside taking steps to be independent:

- Its functional response drops the smallest value from the first bin.
- Its two-way ANOVA and partial least squares are undefined at a place with a gap.
- Its Sen's slope of over 2,000 values is undefined by default.
- In its false discovery rate of three or more datasets, each pair has its own steps, and the share
  counts untested pairs.
"""
