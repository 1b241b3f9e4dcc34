"""Statistics of datasets along time, for each place. `config.analyses` declares them."""
