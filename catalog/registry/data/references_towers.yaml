profiles:
  PLUMBER2:
    title: PLUMBER2 flux towers
    role: reference
    aliases: [FLUXNET_PLUMBER2, PLUMBER2S]
    source: "Ukkola et al. (2022), from the NCI data catalogue and modelevaluation.org,
      https://modelevaluation.org"
    tried: true
    recognise:
      attributes: {title: "PLUMBER2*"}
      files: ["*_FLUXNET2015_Flux.nc", "*_OzFlux_Flux.nc", "*_LaThuile_Flux.nc",
              "*_FLUXNET2015_Met.nc", "*_OzFlux_Met.nc", "*_LaThuile_Met.nc"]
    time: {label: start, clock: local}
    checked: Real files, and the tables of FluxnetLSM (2716bc8), which writes them
    wrong_attributes:
      NEE: {standard_name: surface_net_downward_*}  # it is positive upward, as in FLUXNET
      RH: {standard_name: relative_humidty}
    variables:
      latent_heat:
        - {from: Qle_cor, unit: W m-2, variant: corrected}
        - {from: Qle, unit: W m-2, variant: raw}
      sensible_heat:
        - {from: Qh_cor, unit: W m-2, variant: corrected}
        - {from: Qh, unit: W m-2, variant: raw}
      ground_heat: {from: Qg, unit: W m-2}
      net_radiation: {from: Rnet, unit: W m-2}
      upward_shortwave: {from: SWup, unit: W m-2}
      upward_longwave: {from: LWup, unit: W m-2}
      gpp: {from: GPP, unit: umol CO2 m-2 s-1}
      nee: {from: NEE, unit: umol CO2 m-2 s-1}
      ecosystem_respiration: {from: Resp, unit: umol CO2 m-2 s-1}
      air_temperature: {from: Tair, unit: K}
      downward_shortwave: {from: SWdown, unit: W m-2}
      downward_longwave: {from: LWdown, unit: W m-2}
      specific_humidity: {from: Qair, unit: kg kg-1}
      relative_humidity: {from: RH, unit: "%"}
      surface_pressure: {from: Psurf, unit: Pa}
      precipitation: {from: Precip, unit: kg m-2 s-1}
      wind_speed: {from: Wind, unit: m s-1}

  FLUXNET2015:
    title: FLUXNET2015 and AmeriFlux tables, whose units follow from their time step
    role: reference
    aliases: [FLUXNET, AmeriFlux]
    source: "FLUXNET and AmeriFlux, https://fluxnet.org"
    tried: true
    recognise:
      attributes: {source: [FLUXNET2015, AmeriFlux BASE]}
    checked: Real files
    variables:
      latent_heat:
        - {from: LE_CORR, variant: corrected}
        - {from: LE_F_MDS, variant: raw}
        - {from: LE, variant: raw}
      sensible_heat:
        - {from: H_CORR, variant: corrected}
        - {from: H_F_MDS, variant: raw}
        - {from: H, variant: raw}
      ground_heat: [G_F_MDS, G]
      net_radiation: NETRAD
      downward_shortwave: [SW_IN_F, SW_IN, SW_IN_F_MDS]
      downward_longwave: [LW_IN_F, LW_IN, LW_IN_F_MDS]
      upward_shortwave: SW_OUT
      upward_longwave: LW_OUT
      air_temperature: [TA_F, TA, TA_F_MDS]
      precipitation: [P_F, P]
      wind_speed: [WS_F, WS]
      surface_pressure: [PA_F, PA]
      gpp: GPP_NT_VUT_REF
      ecosystem_respiration: RECO_NT_VUT_REF
      nee: [NEE_VUT_REF, NEE_PI, NEE, FC]

  REddyProc:
    title: Tower tables as REddyProc takes and gives them
    role: reference
    source: "Max Planck Institute for Biogeochemistry, https://www.bgc-jena.mpg.de"
    checked: Its example file, and its web service's pages on the input and output formats
    tried: true
    recognise:
      attributes: {source: REddyProc}
    time: {label: end, clock: local, kind: mean}
    fixed_units: false
    variables:
      latent_heat: [{from: LE_f, unit: W m-2}, {from: LE, unit: W m-2}]
      sensible_heat: [{from: H_f, unit: W m-2}, {from: H, unit: W m-2}]
      downward_shortwave: [{from: Rg_f, unit: W m-2}, {from: Rg, unit: W m-2}]
      air_temperature: [{from: Tair_f, unit: degC}, {from: Tair, unit: degC}]
      relative_humidity: {from: rH, unit: "%"}
      nee:
        - {from: NEE_uStar_f, unit: umol CO2 m-2 s-1}
        - {from: NEE_f, unit: umol CO2 m-2 s-1}
        - {from: NEE, unit: umol CO2 m-2 s-1}
      gpp: [{from: GPP_uStar_f, unit: umol CO2 m-2 s-1}, {from: GPP_f, unit: umol CO2 m-2 s-1}]
      ecosystem_respiration:
        - {from: Reco_uStar, unit: umol CO2 m-2 s-1}
        - {from: Reco, unit: umol CO2 m-2 s-1}
