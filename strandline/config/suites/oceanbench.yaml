# The scores of OceanBench 0.6.1, with its conventions. The manual's page on the ocean explains each.
variables:
  - sea_surface_height
  - temperature
  - salinity
  - eastward_velocity
  - northward_velocity
  - mixed_layer_depth
  - geostrophic_eastward_velocity
  - geostrophic_northward_velocity
  - trajectory
  - sea_level_anomaly

conventions:
  diagnostics: true
  mask: ocean_mask
  cell_weights: cosine
  region_edges: cut
  track: 0  # the model's own grid; `--convention track=1` is the 1 degree track
  levels:
    surface: 0.494025
    50m: 47.37369
    100m: 92.32607
    200m: 222.4752
    300m: 318.1274
    500m: 541.0889

  density: in_situ
  density_threshold: 0.03
  mixed_layer_limit: 600
  match_levels_below: 0.1
  equator_band: 5

  particles: 10000
  regional_particles: 2000
  particle_seed: 123
  distance: flat
  km_per_degree: 111
  metres_per_degree: 111120
  last_position: counted

  # Against observations. A bin includes its top, and one number is a depth to interpolate to.
  topography: mdt
  datum_offset: 0.1148
  coastal_cell: 0.25
  beyond_levels: end_level
  observations: as_delivered
  bins:
    sea_level_anomaly: {surface: [-1, 1]}
    temperature:
      {surface: [-1, 1], 0-5m: [1, 5], 5-100m: [5, 100], 100-300m: [100, 300], 300-600m: [300, 600]}
    salinity: {0-5m: [0, 5], 5-100m: [5, 100], 100-300m: [100, 300], 300-600m: [300, 600]}
    eastward_velocity: {15m: 15}
    northward_velocity: {15m: 15}

  # What a run must share with the published tables to be comparable with them.
  published:
    suite: oceanbench
    first_start: "2024-01-03"
    starts: 52
    days_apart: 7
    grids: [0.083333, 0.25, 1]
    regions: [global, ibi]
