profiles:
  ESACCI-SM:
    title: Soil moisture of ESA CCI and of Copernicus's C3S, passive or combined
    aliases: [C3S-SM]
    role: reference
    source: ESA Climate Change Initiative, at CEDA
    tried: true
    recognise:
      files: ["*-SOILMOISTURE-L3S-SSMV-*"]
    checked: A real file of version 4.2
    variables:
      surface_soil_moisture: {from: sm, unit: m3 m-3}

  GRUN:
    role: reference
    aliases: [GRUN_ENSEMBLE]
    source: "Ghiggi et al. (2021), on figshare"
    recognise:
      files: [G-RUN_*]

  CNRD:
    role: reference
    source: "National Tibetan Plateau Data Center, https://data.tpdc.ac.cn"

  GRADES:
    role: reference
    source: "Lin et al. (2019), Princeton University, https://www.reachhydro.org"

  GRFR:
    role: reference
    aliases: [GRFR_025]
    source: "Yang et al. (2021), Princeton University, https://www.reachhydro.org"
    checked: OpenBench's catalog only
    variables:
      runoff: {from: ro, unit: mm day-1}

  LORA:
    role: reference
    aliases: [ILAMB_LORA]
    source: "Hobeichi et al. (2019), in ILAMB's data, https://www.ilamb.org"
    recognise:
      files: [LORA.nc]

  GRAiCE:
    role: reference
    aliases: [GRACE-GRiCE]
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    recognise:
      files: [GRAiCE_*]
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      water_storage_change: {from: twsc, unit: cm}

  GRACE-mascons:
    title: The mascons of GRACE and GRACE-FO
    role: reference
    source: NASA JPL, at PO.DAAC
    tried: true
    recognise:
      attributes: {title: "*GRACE*MASCON*"}
    checked: A real file of JPL's release 6
    variables:
      water_storage_anomaly: {from: lwe_thickness, unit: cm}

  GRACE-REC:
    role: reference
    source: "Humphrey and Gudmundsson (2019), on figshare"
    recognise:
      files: [GRACE_REC_*]
    checked: OpenBench's catalog only
    variables:
      water_storage_anomaly: {from: rec_ensemble_mean, unit: mm}

  GRACE-SeDA:
    role: reference
    source: "Gou and Soja (2024), ETH Zurich"
    recognise:
      files: [GRACE-SeDA*]

  GIEMS:
    role: reference
    aliases: [GIEMS-MC_v1.1, GIEMS_MC, GIEMS_v2]
    source: "C. Prigent, Observatoire de Paris"
    recognise:
      files: [GIEMS*]
    checked: OpenBench's catalog only
    variables:
      wetland_fraction: {from: fw, unit: "1"}
      inundation_area: [{from: water_surface_area, unit: m2}, {from: fldare, unit: km2}]
      inundation_fraction: [{from: total_water_fraction, unit: "1"}, {from: fldfrc, unit: "1"}]

  SWAMPS:
    role: reference
    aliases: [SWAMPS_v3.2]
    source: "Jensen and McDonald (2019)"
    recognise:
      files: [SWAMPS_*]
    checked: OpenBench's catalog only
    variables:
      inundation_fraction: {from: fw, unit: "%"}

  WAD2M:
    role: reference
    aliases: [WAD2M_v2.0]
    source: "Zhang et al. (2021), on Zenodo"
    recognise:
      files: [WAD2M_*]
    checked: ESMValTool's converter for Fw, and OpenBench's catalog for fw
    variables:
      wetland_fraction: [{from: Fw, unit: "1"}, {from: fw, unit: "1"}]

  GLWD:
    role: reference
    aliases: [GLWD_v2.0]
    source: "HydroSHEDS, https://www.hydrosheds.org/products/glwd"
    recognise:
      files: [GLWD_*]
    checked: OpenBench's catalog only
    variables:
      lake_fraction: {from: lake_frac, unit: "1"}
      rice_area_fraction: {from: rice_frac, unit: "1"}
      wetland_fraction: {from: wetland_frac, unit: "1"}

  GCP-CH4:
    role: reference
    aliases: [GCP-CLASSIC-CRU, GCP-CLASSIC-GSWP3, GCP-ELM-CRU, GCP-ELM-GSWP3, GCP-Ensemble,
      GCP-ISAM-CRU, GCP-ISAM-GSWP3, GCP-JSBACH-CRU, GCP-JSBACH-GSWP3, GCP-JULES-CRU,
      GCP-JULES-GSWP3, GCP-LPJ-MPI-CRU, GCP-LPJ-MPI-GSWP3, GCP-LPJ-wsl-CRU, GCP-LPJ-wsl-GSWP3,
      GCP-LPX-Bern-CRU, GCP-LPX-Bern-GSWP3, GCP-ORCHIDEE-CRU, GCP-ORCHIDEE-GSWP3, GCP-SDGVM-CRU,
      GCP-SDGVM-GSWP3, GCP-VISIT-CRU, GCP-VISIT-GSWP3]
    source: "The wetland models of the Global Carbon Project's methane budget,
      https://www.globalcarbonproject.org"
    recognise:
      files: [GCP-*_FCH4.nc, GCP-*_fw.nc]
    checked: OpenBench's catalog only
    variables:
      wetland_fraction: {from: fw, unit: "1"}
      wetland_methane_flux: {from: FCH4, unit: mg CH4 m-2 day-1}

  GRPI:
    role: reference
    aliases: [GRPI_v1.0]
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    recognise:
      files: [GRPI_*]
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      rice_methane_flux: {from: FCH4, unit: mg CH4 m-2 day-1}

  Johnson_etal_2022:
    role: reference
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    recognise:
      files: [Johnson_etal_2022_*]
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      lake_fraction: {from: lake_frac, unit: "1"}
      lake_methane_flux: {from: FCH4, unit: mg CH4 m-2 day-1}

  GCOS:
    role: reference
    aliases: [GCOS_0p25]
    source: "ESA Climate Change Initiative, at CEDA, https://climate.esa.int"
    recognise:
      files: ["*LAKES-L3S-*"]

  GRDC:
    role: reference
    aliases: [GRDC_Daily, GRDC_Monthly]
    source: "Global Runoff Data Centre, Koblenz, https://grdc.bafg.de"
    recognise:
      files: [GRDC_daily.nc, GRDC_monthly.nc]

  Caravan:
    role: reference
    aliases: [Caravan_Daily, GRDC_Caravan_extension_Daily]
    source: "Kratzert et al. (2023), on Zenodo"
    recognise:
      attributes: {source: Caravan}
      files: ["*Caravan_*"]
    checked: A real file
    unit_advice: "Caravan as published is in mm/day, and some copies are in m3/s."
    variables:
      streamflow: streamflow

  Caravan-MultiMet:
    role: reference
    source: "Shalev and Kratzert (2024), arXiv 2411.09459"
    recognise: {names: [era5land_total_precipitation]}
    checked: The units that its makers' extractor writes (flood-forecasting, multimet), and a real file of rain
    variables:
      precipitation: {from: era5land_total_precipitation, unit: mm day-1}
      air_temperature: {from: era5land_temperature_2m, unit: degC}
      surface_pressure: {from: era5land_surface_pressure, unit: kPa}
      snow_water_equivalent: {from: era5land_snow_depth_water_equivalent, unit: mm}

  GSIM:
    role: reference
    aliases: [GSIM_Monthly]
    source: "Do et al. (2018), https://doi.pangaea.de/10.1594/PANGAEA.887477"
    recognise:
      files: [GSIM_monthly.nc]
    checked: OpenBench's catalog only
    variables:
      streamflow: {from: MEAN, unit: m3 s-1}

  GSHA:
    role: reference
    aliases: [GSHA_Monthly]
    source: "Yin et al. (2024), on Zenodo"
    recognise:
      files: [GSHA_monthly.nc]
    checked: OpenBench's catalog only
    variables:
      streamflow: {from: mean, unit: m3 s-1}

  Dai_Trenberth:
    role: reference
    aliases: [Dai_Trenberth_Monthly]
    source: "NCAR Research Data Archive, https://rda.ucar.edu/datasets/ds551.0"
    recognise:
      files: [coastal-stns-Vol-*]
    checked: OpenBench's catalog only
    variables:
      streamflow: {from: FLOW, unit: m3 s-1}

  R_ArcticNet:
    role: reference
    aliases: [R_ArcticNet_Daily, R_ArcticNet_Monthly]
    source: "University of New Hampshire, https://www.r-arcticnet.sr.unh.edu"
    recognise:
      files: [R-ArcticNet_*]

  OpenBench_Streamflow:
    role: reference
    aliases: [Beck_2017_Daily, BRSC_Monthly, CAMELSH_Hourly, GRDC_RESG_Monthly, GRDD_Monthly,
      Hubei_Hydro_Daily, OpenBench_Streamflow_Daily, OpenBench_Streamflow_Hourly,
      OpenBench_Streamflow_Monthly, YCZ_Bulletin_Monthly, YRC_Daily]
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    recognise:
      files: [OpenBench_Streamflow_*, Beck_2017_*, BRSC_*, CAMELSH_*, RSEG_*, GRDD_*, Hubei_Hydro_*,
        YCZ_Bulletin_*, YRC_daily*]
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      streamflow:
        - {from: discharge, unit: m3 s-1}
        - {from: Disch, unit: m3 s-1}
        - {from: streamflow, unit: m3 s-1}

  OpenBench_Sediment:
    role: reference
    aliases: [OpenBench_Sediment_Annual, OpenBench_Sediment_Daily, OpenBench_Sediment_Monthly]
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    recognise:
      files: [OpenBench_Sediment_*]
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      sediment_concentration: {from: ssc, unit: mg L-1}
      sediment_load: {from: ssl, unit: t day-1}
      streamflow: {from: discharge, unit: m3 s-1}

  ResOpsUS:
    role: reference
    source: "Steyaert et al. (2022), on Zenodo"
    checked: OpenBench's catalog only
    variables:
      reservoir_inflow: {from: inflow, unit: m3 s-1}
      reservoir_level: {from: elevation, unit: m}
      reservoir_outflow: {from: outflow, unit: m3 s-1}
      reservoir_storage: {from: storage, unit: "1e6 m3"}

  HydroWeb_lake:
    role: reference
    aliases: [HydroWeb_2.0_lake]
    source: "Hydroweb, CNES and LEGOS, https://hydroweb.next.theia-land.fr"
    checked: OpenBench's catalog only
    variables:
      lake_area: {from: area, unit: km2}
      lake_level: {from: height, unit: m}
      lake_volume: {from: volume, unit: km3}

  HydroWeb_river:
    role: reference
    aliases: [HydroWeb_2.0_river]
    source: "Hydroweb, CNES and LEGOS, https://hydroweb.next.theia-land.fr"
    checked: OpenBench's catalog only
    variables:
      river_water_level: {from: height, unit: m}

  G_REALM:
    role: reference
    aliases: [G_REALM_LakeLevel]
    source: "USDA Foreign Agricultural Service,
      https://ipad.fas.usda.gov/cropexplorer/global_reservoir"
    checked: OpenBench's catalog only
    variables:
      lake_level: {from: LakeLevel, unit: m}

  GLAST:
    role: reference
    aliases: [GLAST_LakeSurfaceWaterTemperature]
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      lake_surface_temperature: {from: LakeSurfaceWaterTemperature, unit: K}

  ReaLSAT:
    role: reference
    aliases: [ReaLSAT_LakeArea]
    source: "Khandelwal et al. (2022), on Zenodo"
    checked: OpenBench's catalog only
    variables:
      lake_area: {from: LakeArea, unit: m2}
