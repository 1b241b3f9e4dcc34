profiles:
  OpenBench_FLUX:
    role: reference
    aliases: [OpenBench_FLUX_30min, OpenBench_FLUX_Daily, OpenBench_FLUX_Daily_Benchmark,
      OpenBench_FLUX_Hourly, OpenBench_FLUX_Hourly_Benchmark, OpenBench_FLUX_Monthly_Benchmark]
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      air_temperature: {from: Tair, unit: K}
      downward_longwave: {from: LWdown, unit: W m-2}
      downward_shortwave: {from: SWdown, unit: W m-2}
      ecosystem_respiration: {from: Reco, unit: umol CO2 m-2 s-1}
      evapotranspiration: {from: ET, unit: kg m-2 s-1}
      gpp: {from: GPP, unit: umol CO2 m-2 s-1}
      ground_heat: {from: G, unit: W m-2}
      latent_heat: {from: LE, unit: W m-2}
      nee: {from: NEE, unit: umol CO2 m-2 s-1}
      net_radiation: {from: Rn, unit: W m-2}
      precipitation: {from: Precip, unit: kg m-2 s-1}
      relative_humidity: {from: RH, unit: "%"}
      sensible_heat: {from: H, unit: W m-2}
      surface_pressure: {from: Psurf, unit: Pa}
      surface_soil_moisture: {from: SoilMoist_1, unit: "1"}
      surface_soil_temperature: {from: SoilTemp_1, unit: K}
      upward_longwave: {from: LWup, unit: W m-2}
      upward_shortwave: {from: SWup, unit: W m-2}
      wind_speed: {from: Wind, unit: m s-1}

  UrbanFlux:
    role: reference
    aliases: [UrbanFlux_30min, UrbanFlux_Daily, UrbanFlux_Hourly]
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      air_temperature: {from: Tair, unit: K}
      downward_longwave: {from: LWdown, unit: W m-2}
      downward_shortwave: {from: SWdown, unit: W m-2}
      latent_heat: {from: LE, unit: W m-2}
      precipitation: {from: Precip, unit: kg m-2 s-1}
      sensible_heat: {from: H, unit: W m-2}
      snowfall: {from: Snowf, unit: kg m-2 s-1}
      specific_humidity: {from: Qair, unit: "1"}
      surface_pressure: {from: Psurf, unit: Pa}
      upward_longwave: {from: LWup, unit: W m-2}
      upward_shortwave: {from: SWup, unit: W m-2}
      urban_latent_heat: {from: LE, unit: W m-2}
      wind_speed: {from: Wind, unit: m s-1}

  GEBA:
    role: reference
    source: "Global Energy Balance Archive, ETH Zurich, https://geba.ethz.ch"
    checked: OpenBench's catalog only
    variables:
      downward_longwave: {from: LWin, unit: W m-2}
      net_radiation: {from: Rn, unit: W m-2}
      sensible_heat: {from: H, unit: W m-2}

  FLUXNET-CH4:
    role: reference
    aliases: [CH4_FluxnetANN, FLUXNET-CH4_Monthly]
    source: "FLUXNET, https://fluxnet.org"
    checked: OpenBench's catalog only
    variables:
      methane_flux: FCH4

  SAPFLUXNET:
    role: reference
    aliases: [Transpiration_OpenBench_Daily, Transpiration_SAPFLUXNET_Daily]
    source: "Poyatos et al. (2021), on Zenodo"
    checked: OpenBench's catalog only
    variables:
      transpiration: {from: E_canopy_mm_day, unit: mm day-1}

  Transpiration_GLEAM_hybird:
    role: reference
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      transpiration: {from: et, unit: mm day-1}

  Xu_et_al2025_stn:
    role: reference
    aliases: [GLEAM_hybird_PLUMBER2]
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      evapotranspiration: {from: et, unit: mm day-1}

  LAI_Yuan2011:
    role: reference
    aliases: [LAI_Yuan2011_8Day, LAI_Yuan2011_Monthly]
    source: "Yuan et al. (2011), Sun Yat-sen University,
      http://globalchange.bnu.edu.cn/research/lai"

  Rodai2025_NPP:
    role: reference
    source: "Prepared by the OpenBench authors (CoLM-SYSU/OpenBench on GitHub),
      https://github.com/CoLM-SYSU/OpenBench"
    checked: Its makers' catalog (OpenBench 3.0.9)
    variables:
      npp: {from: NPP_total_best, unit: g C m-2 yr-1}

  NDBC:
    title: NDBC buoys, standard meteorological files
    role: reference
    source: "NOAA National Data Buoy Center, https://www.ndbc.noaa.gov"
    checked: Real files, recent and archived
    tried: true
    recognise:
      attributes: {source: NDBC}
    time: {kind: snapshot}
    variables:
      significant_wave_height: {from: WVHT, unit: m}
      sea_surface_temperature: {from: WTMP, unit: degC}
      air_temperature: {from: ATMP, unit: degC}
      wind_speed: {from: WSPD, unit: m s-1}  # at the height of the anemometer

  ISMN:
    title: International Soil Moisture Network
    role: reference
    source: "International Soil Moisture Network, https://ismn.earth"
    checked: Real files, with a header and in the CEOP format
    tried: true
    recognise:
      attributes: {source: ISMN}
    time: {kind: snapshot}
    variables:
      soil_moisture: soil_moisture
      soil_temperature: soil_temperature
      surface_soil_moisture: surface_soil_moisture
      surface_soil_temperature: surface_soil_temperature
      air_temperature: air_temperature

  ARM-met:
    title: Weather at the sites of ARM
    role: reference
    source: The Atmospheric Radiation Measurement user facility
    tried: true
    recognise:
      attributes: {platform_id: [met, metwxt]}
    wrong_attributes:
      temp_mean: {standard_name: surface_temperature}
    checked: Real files
    variables:
      air_temperature: temp_mean
      relative_humidity: rh_mean
      surface_pressure: atmos_pressure
      vapor_pressure: vapor_pressure_mean
      wind_speed: wspd_arith_mean
      precipitation: {from: tbrg_precip_total_corr, unit: mm step-1, inputs: mm}

  ARM-ebbr:
    title: Bowen ratio stations at the sites of ARM
    role: reference
    source: The Atmospheric Radiation Measurement user facility
    tried: true
    recognise:
      attributes: {platform_id: 30ebbr}
    checked: A real file, whose energy balance closes only with these signs
    variables:  # positive toward the surface, though their standard names say upward
      latent_heat: -latent_heat_flux
      sensible_heat: -sensible_heat_flux

  ARM-ecor:
    title: Eddy covariance at the sites of ARM, in its datastream 30ecor
    role: reference
    source: The Atmospheric Radiation Measurement user facility
    tried: true
    recognise:
      attributes: {platform_id: 30ecor}
    time: {label: start}
    checked: Real files, and the examples of ARM's toolkit ACT for the stamps
    variables:
      sensible_heat: h
      latent_heat: lv_e
