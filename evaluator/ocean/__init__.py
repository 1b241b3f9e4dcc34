"""Ocean diagnostics: mixed layer depth, geostrophic currents, transport and particles."""
