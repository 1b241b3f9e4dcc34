profiles:
  AH4GUC:
    role: reference
    aliases: [Urban_AH4GUC]
    source: "Varquez et al. (2021), Tokyo Institute of Technology"
    recognise:
      files: [AH4GUC_*]
    checked: OpenBench's catalog only
    variables:
      anthropogenic_heat: {from: AHE, unit: W m-2}

  Urban_AHE:
    role: reference
    aliases: [Urban_China_AHE, Urban_DONG_AHE, Urban_QIAN2024_AHE]
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      anthropogenic_heat: {from: AHE, unit: W m-2}

  ETMonitor:
    role: reference
    aliases: [Urban_ETMonitor]
    source: "Aerospace Information Research Institute, Chinese Academy of Sciences,
      https://data.tpdc.ac.cn"
    checked: OpenBench's catalog only
    variables:
      urban_latent_heat: {from: LE, unit: W m-2}

  MCD43A3:
    role: reference
    aliases: [Urban_MCD43A3]
    source: "NASA LP DAAC, https://lpdaac.usgs.gov"
    recognise:
      files: [Urban_MCD43A3*]
    checked: OpenBench's catalog only
    variables:
      urban_albedo: [{from: Albedo_wsa, unit: "1"}, {from: Albedo, unit: "1"}]

  MODIS_LST:
    role: reference
    aliases: [Urban_MODIST_LST]
    source: "NASA LP DAAC, https://lpdaac.usgs.gov"
    recognise:
      files: [MODIS_LST_*]
    checked: OpenBench's catalog only
    variables:
      urban_day_surface_temperature: LST_D
      urban_night_surface_temperature: LST_N

  TRIMS:
    role: reference
    aliases: [Urban_TRIMS_LST]
    source: "National Tibetan Plateau Data Center, https://data.tpdc.ac.cn"
    recognise:
      files: [TRIMS_LST_*]
    checked: OpenBench's catalog only
    variables:
      urban_day_surface_temperature: {from: LST_D, unit: K}
      urban_night_surface_temperature: {from: LST_N, unit: K}

  TEMP_Zhang_etal_2022:
    role: reference
    aliases: [Urban_TEMP_Zhang_etal_2022]
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    recognise:
      files: [Urban_TEMP_Zhang*]
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      urban_max_air_temperature: {from: TMAX, unit: K}
      urban_min_air_temperature: {from: TMIN, unit: K}

  GDHY:
    role: reference
    aliases: [GDHY2019ver, CropYield_GDHY]
    source: "Iizumi and Sakai (2020), on PANGAEA"
    checked: OpenBench's catalog only
    variables:
      maize_yield: {from: var, unit: t ha-1, file: "*/maize/*"}
      rice_yield: {from: var, unit: t ha-1, file: "*/rice/*"}
      soybean_yield: {from: var, unit: t ha-1, file: "*/soybean/*"}
      wheat_yield: {from: var, unit: t ha-1, file: "*/wheat/*"}
      maize_major_yield: {from: var, unit: t ha-1, file: "*/maize_major/*"}
      maize_second_yield: {from: var, unit: t ha-1, file: "*/maize_second/*"}
      rice_major_yield: {from: var, unit: t ha-1, file: "*/rice_major/*"}
      rice_second_yield: {from: var, unit: t ha-1, file: "*/rice_second/*"}
      spring_wheat_yield: {from: var, unit: t ha-1, file: "*/wheat_spring/*"}
      winter_wheat_yield: {from: var, unit: t ha-1, file: "*/wheat_winter/*"}

  SPAM:
    role: reference
    aliases: [CropYield_SPAM]
    source: "International Food Policy Research Institute, https://mapspam.info"
    recognise:
      files: ["spam????V*"]
    checked: OpenBench's catalog only
    variables:
      maize_yield: {from: Band1, unit: kg ha-1, file: "*_Y_MAIZ_*"}
      rice_yield: {from: Band1, unit: kg ha-1, file: "*_Y_RICE_*"}
      soybean_yield: {from: Band1, unit: kg ha-1, file: "*_Y_SOYB_*"}
      wheat_yield: {from: Band1, unit: kg ha-1, file: "*_Y_WHEA_*"}

  CROPGRIDS:
    role: reference
    aliases: [CropArea_CROPGRIDS]
    source: "Tang et al. (2024), on figshare"
    recognise:
      files: [CROPGRIDSv*]
    checked: OpenBench's catalog only
    variables:  # negative areas mark water
      maize_cropped_area:
        - {from: "where(croparea >= 0, croparea)", unit: ha, file: "*_maize.nc"}
      maize_harvested_area:
        - {from: "where(harvarea >= 0, harvarea)", unit: ha, file: "*_maize.nc"}
      rice_cropped_area:
        - {from: "where(croparea >= 0, croparea)", unit: ha, file: "*_rice.nc"}
      rice_harvested_area:
        - {from: "where(harvarea >= 0, harvarea)", unit: ha, file: "*_rice.nc"}
      soybean_cropped_area:
        - {from: "where(croparea >= 0, croparea)", unit: ha, file: "*_soybean.nc"}
      soybean_harvested_area:
        - {from: "where(harvarea >= 0, harvarea)", unit: ha, file: "*_soybean.nc"}
      wheat_cropped_area:
        - {from: "where(croparea >= 0, croparea)", unit: ha, file: "*_wheat.nc"}
      wheat_harvested_area:
        - {from: "where(harvarea >= 0, harvarea)", unit: ha, file: "*_wheat.nc"}

  ChinaCropPhen1km:
    role: reference
    aliases: [CropPhen_ChinaCropPhen1km]
    source: "Luo et al. (2020), on figshare"
    recognise:
      files: [CHN_Maize_*, CHN_Corn_*, CHN_Wheat_*]
    checked: OpenBench's catalog only
    variables:
      maize_heading_day: {from: Band1, unit: day of year, file: "*CHN_Maize_HE_*"}
      maize_maturity_day: {from: Band1, unit: day of year, file: "*CHN_Corn_MA_*"}
      maize_v3_day: {from: Band1, unit: day of year, file: "*CHN_Maize_V3_*"}
      wheat_emergence_day: {from: Band1, unit: day of year, file: "*CHN_Wheat_GR&EM_*"}
      wheat_heading_day: {from: Band1, unit: day of year, file: "*CHN_Wheat_HE_*"}
      wheat_maturity_day: {from: Band1, unit: day of year, file: "*CHN_Wheat_MA_*"}

  MIRCA2000:
    role: reference
    aliases: [MIRCA2000_v1.1]
    source: "Goethe University Frankfurt"
    recognise:
      files: [MIRCA2000_*]
    checked: OpenBench's catalog only
    variables:
      rice_area_fraction: {from: rice_frac, unit: "1"}

  GGMSEUD:
    role: reference
    aliases: [WaterUse_GGMSEUD]
    source: "Huang et al. (2018), on Zenodo"
    recognise:
      files: [withd_irr_*]
    checked: OpenBench's catalog only
    variables:
      irrigation: {from: withd_irr, unit: mm month-1}

  GIWUED:
    role: reference
    aliases: [WaterUse_GIWUED]
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    recognise:
      files: [IWU.ens.*]
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      irrigation: {from: IWUens, unit: mm month-1}
