"""What imitates OceanBench, so that a suite can give its very numbers.

It departs from OceanBench in these cases, none of which changes a score of a complete forecast on
the published grids:

- A depth that the system does not reach is left out, if the nearest level is off by over 10 m and
  15% (35% between levels). OceanBench takes that level however far it is: 12 °C at `500m` for a
  system that ends at 92 m.
- Salinity missing under a valid temperature blanks the mixed layer. OceanBench gives the deepest
  level.
- A box across 180° is one piece. In OceanBench's two, currents at the join are 1% of their size,
  and particles end there.
- Kelvin and longitudes from 0 to 360 are converted, and an absent variable spares the rest.
  OceanBench gives an rmse of 273, or an error.
- Another grid than 1/12°, 1/4° or 1°, or a reference on another, is scored and marked not
  comparable. OceanBench gives an error.
- After a day with no currents at all, separations are missing. OceanBench's particles rest.
- Cells beyond the mask's extent, and geostrophic currents at a pole, are not scored. OceanBench
  takes the mask's edge, and divides by nearly 0.
"""
