"""Choose the common time steps, and average each side onto them."""
