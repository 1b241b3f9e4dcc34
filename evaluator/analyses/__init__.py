"""Statistics of datasets along time, for each place. `config.analyses` declares them.

Values that agree to 12 digits count as tied, since averaging leaves equal values a last digit
apart.
"""
