# The comparisons of ilamb3 2026.6.15's standard configuration for the ocean. All weigh alike.
scores: [bias_score, rmse_score, linear_phase_score, spatial_score]
grid: nested
conventions: {spatial_weights: equal}

rollup:
  Ecosystems:
    Chlorophyll:
      variable: chlorophyll
      options: {depth: surface}
      references: [GLODAP2.2022_chla, SeaWIFS_chl, MODISAqua_chl]
    Oxygen Surface:
      variable: oxygen
      options: {depth: surface}
      references: [WOA-23_o2, GLODAP2.2022_o2]
  Nutrients:
    Nitrate Surface:
      variable: nitrate
      options: {depth: surface}
      references: [WOA-23_no3, GLODAP2.2022_no3]
    Phosphate Surface:
      variable: phosphate
      options: {depth: surface}
      references: [WOA-23_po4, GLODAP2.2022_po4]
    Silicate Surface:
      variable: silicate
      options: {depth: surface}
      references: [WOA-23_si, GLODAP2.2022_sio3]
  Carbon:
    Alkalinity:
      variable: alkalinity
      options: {depth: surface}
      references: [GLODAP2.2022_talk]
    Dissolved Inorganic Carbon:
      variable: dissolved_inorganic_carbon
      options: {depth: surface}
      references: [GLODAP2.2022_dissic]
  Physical Drivers:
    Mixed Layer Depth:
      variable: max_mixed_layer_depth
      references: [Boyer_mlotstmax]
    Temperature Surface:
      variable: temperature
      options: {depth: surface}
      references: [WOA-23_thetao, GLODAP2.2022_thetao]
    Temperature 200m:
      variable: temperature
      options: {depth: 200m}
      references: [WOA-23_thetao, GLODAP2.2022_thetao]
    Temperature 700m:
      variable: temperature
      options: {depth: 700m}
      references: [WOA-23_thetao, GLODAP2.2022_thetao]
    Vertical Temperature Gradient:
      variable: temperature_gradient
      options: {climatology: year}
      references: [WOA-23_thetao]
    Salinity Surface:
      variable: salinity
      options: {depth: surface}
      references: [WOA-23_so, GLODAP2.2022_so]
    Salinity 200m:
      variable: salinity
      options: {depth: 200m}
      references: [WOA-23_so, GLODAP2.2022_so]
    Salinity 700m:
      variable: salinity
      options: {depth: 700m}
      references: [WOA-23_so, GLODAP2.2022_so]
