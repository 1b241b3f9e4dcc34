# The public files of ILAMB and IOMB, with the addresses and SHA-1 sums that ilamb3 2026.6.15 lists.
# Each item of `datasets` becomes the reference SOURCE_ITEM. `older` names the same product in ILAMB
# 2's tree, which is used where a user's folder has only that. `variables` is as for `ingest`.
# Licences and citations are those in ILAMB's conversion scripts; where one is absent, they give none.
# `carbon_share` makes a map of biomass carbon. ILAMB 2 takes 0.5 / 0.7 for dry mass above the ground.
# The maps of permafrost hold classes: 0 is glacier, which is left out, and no value is no permafrost.
hosts:
  ilamb: https://www.ilamb.org/ILAMB-Data/DATA
  ilamb3: https://www.ilamb.org/ilamb3-data
  iomb: https://www.ilamb.org/IOMB-Data/DATA

sources:
  Thurner:
    host: ilamb
    datasets:
      biomass:
        files:
          biomass/Thurner/biomass_0.5x0.5.nc: "d76bb837865b8bb4ed42ddd04a20454ed68db9bb"
        carbon_share: 1
  XuSaatchi2021:
    host: ilamb
    citation: "doi:10.5281/zenodo.4161694"
    datasets:
      biomass:
        files:
          biomass/XuSaatchi2021/XuSaatchi.nc: "244543e731dfd46f9842d6e40f4a2eeead122ee3"
  USForest:
    host: ilamb
    datasets:
      biomass:
        files:
          biomass/USForest/biomass_0.5x0.5.nc: "cde74c443271f3e98d7d59e2c827e686a5abe95f"
        carbon_share: 0.714
  ESACCI:
    host: ilamb
    citation: "doi:10.5285/5f331c418e9f4935b8eb1b836f8a91b8"
    datasets:
      biomass:
        files:
          biomass/ESACCI/biomass.nc: "2eeac984738fc17e8b6cdf0564fff192a4a08718"
        carbon_share: 0.714
  Saatchi2011:
    host: ilamb
    datasets:
      biomass:
        files:
          biomass/Saatchi2011/biomass_0.5x0.5.nc: "af0dad922bc2d174293a22ab374b8662220f0ea0"
        carbon_share: 1
  NBCD2000:
    host: ilamb
    datasets:
      biomass:
        files:
          biomass/NBCD2000/biomass_0.5x0.5.nc: "6354c20dfb61f97454ba0fa70023ee3e959c0c77"
        carbon_share: 1
  GEOCARBON:
    host: ilamb
    datasets:
      biomass:
        files:
          biomass/GEOCARBON/biomass.nc: "369235319774f273e376a9e7e3ffd665e5d1c83d"
        carbon_share: 0.714
  GFED-5-0:
    host: ilamb3
    licence: CC BY 4.0
    citation: "Chen et al., Earth Syst. Sci. Data 15, 5227-5259; doi:10.5281/zenodo.7668424"
    datasets:
      burnt:
        files:
          GFED-5-0/obs4MIPs_NASA-NOSR_GFED-5-0_mon_burntFractionAll_gr_v20260302.nc: "34e6a5eafbf8bf6a9301940c518e3c57d6ab00c1"
  Fluxnet-2015:
    host: ilamb3
    licence: CC BY 4.0
    citation: "Pastorello et al., doi:10.1038/s41597-020-0534-3"
    datasets:
      gpp:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_gpp_site_v20260302.nc: "3c32253e5ec447635402efd89919402a2d128bda"
        older: [gpp/FLUXNET2015/gpp.nc]
      nee:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_nee_site_v20260302.nc: "6818c91d482b215d46a9b27c86385f4d09a61cdc"
        older: [nee/FLUXNET2015/nee.nc]
      reco:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_reco_site_v20260302.nc: "1bc73d8f2222304fe63a83808355b653f751c0a0"
        older: [reco/FLUXNET2015/reco.nc]
      ef:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_hfss_site_v20260302.nc: "e852c4e8f164c6ca418b33349c696595fbe1d9c1"
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_hfls_site_v20260302.nc: "b0b35096a2bfb5099693cf44b85bd195f898b3cb"
      hfls:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_hfls_site_v20260302.nc: "b0b35096a2bfb5099693cf44b85bd195f898b3cb"
        older: [hfls/FLUXNET2015/hfls.nc]
      hfss:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_hfss_site_v20260302.nc: "e852c4e8f164c6ca418b33349c696595fbe1d9c1"
        older: [hfss/FLUXNET2015/hfss.nc]
      albedo:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_rsus_site_v20260302.nc: "52d86ff94db734751c1b668645751a7de5a70934"
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_rsds_site_v20260302.nc: "e7b947f6f718ad00bd1a58cd5b78758d50f069a4"
      rsus:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_rsus_site_v20260302.nc: "52d86ff94db734751c1b668645751a7de5a70934"
        older: [rsus/FLUXNET2015/rsus.nc]
      rlus:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_rlus_site_v20260302.nc: "75400e841d9d0865b6ce0736d607b278f91b12c0"
        older: [rlus/FLUXNET2015/rlus.nc]
      rsns:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_rsds_site_v20260302.nc: "e7b947f6f718ad00bd1a58cd5b78758d50f069a4"
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_rsus_site_v20260302.nc: "52d86ff94db734751c1b668645751a7de5a70934"
        older: [rsns/FLUXNET2015/rsns.nc]
      rlns:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_rlds_site_v20260302.nc: "1da6de5721614a4c5a5f1f3dd118fa8c8c453317"
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_rlus_site_v20260302.nc: "75400e841d9d0865b6ce0736d607b278f91b12c0"
        older: [rlns/FLUXNET2015/rlns.nc]
      rns:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_rns_site_v20260302.nc: "e385401d384eee537cd287f5b80791b9df877409"
        older: [rns/FLUXNET2015/rns.nc]
      tas:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_tas_site_v20260302.nc: "a5d86d0bc664610e5cf773d6845887b6364b8308"
        older: [tas/FLUXNET2015/tas.nc]
      pr:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_pr_site_v20260302.nc: "5068803c0d1d7eae3896ce0dfc533d3189603dd3"
        older: [pr/FLUXNET2015/pr.nc]
      rsds:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_rsds_site_v20260302.nc: "e7b947f6f718ad00bd1a58cd5b78758d50f069a4"
        older: [rsds/FLUXNET2015/rsds.nc]
      rlds:
        files:
          Fluxnet-2015/obs4MIPs_Fluxnet_Fluxnet-2015_mon_rlds_site_v20260302.nc: "1da6de5721614a4c5a5f1f3dd118fa8c8c453317"
        older: [rlds/FLUXNET2015/rlds.nc]
  FLUXCOM-1:
    host: ilamb3
    licence: CC BY 4.0
    citation: "doi:10.1038/s41597-019-0076-8"
    datasets:
      gpp:
        files:
          FLUXCOM-1/obs4MIPs_MPI-BGC-BGI_FLUXCOM-1_mon_gpp_gn_v20260302.nc: "692017a85a5785d6e92baf66c59c448b1951b83d"
        older: [gpp/FLUXCOM/gpp.nc]
      reco:
        files:
          FLUXCOM-1/obs4MIPs_MPI-BGC-BGI_FLUXCOM-1_mon_reco_gn_v20260302.nc: "6ed0f0e18fc8ebe1479f4db36d74d325541224b2"
        older: [reco/FLUXCOM/reco.nc]
      hfls:
        files:
          FLUXCOM-1/obs4MIPs_MPI-BGC-BGI_FLUXCOM-1_mon_hfls_gn_v20260302.nc: "2cbf281baa91cca42fc696ecaf96488cd4374ad9"
        older: [hfls/FLUXCOM/le.nc, hfls/FLUXCOM/hfls.nc]
      hfss:
        files:
          FLUXCOM-1/obs4MIPs_MPI-BGC-BGI_FLUXCOM-1_mon_hfss_gn_v20260302.nc: "734f7481e573a1512d3016442040d3d8958f4bc5"
        older: [hfss/FLUXCOM/sh.nc, hfss/FLUXCOM/hfss.nc]
  WECANN-1-0:
    host: ilamb3
    licence: https://avdc.gsfc.nasa.gov/pub/data/project/WECANN/WECANN_Readme.pdf
    citation: "Alemohammad et al., Water, Energy, and Carbon with Artificial Neural Networks (WECANN)"
    datasets:
      gpp:
        files:
          WECANN-1-0/obs4MIPs_ColumbiaU_WECANN-1-0_mon_gpp_gn_v20260302.nc: "63d09c98d75bd6a85b90040a60eb60affb075423"
        older: [gpp/WECANN/gpp.nc]
      ef:
        files:
          WECANN-1-0/obs4MIPs_ColumbiaU_WECANN-1-0_mon_hfss_gn_v20260302.nc: "4b140b10ca747c545b58115c193f427b44bbe647"
          WECANN-1-0/obs4MIPs_ColumbiaU_WECANN-1-0_mon_hfls_gn_v20260302.nc: "50e89eea4fb2f2a996b33a8f886dbda976f70c52"
      hfls:
        files:
          WECANN-1-0/obs4MIPs_ColumbiaU_WECANN-1-0_mon_hfls_gn_v20260302.nc: "50e89eea4fb2f2a996b33a8f886dbda976f70c52"
        older: [hfls/WECANN/hfls.nc]
      hfss:
        files:
          WECANN-1-0/obs4MIPs_ColumbiaU_WECANN-1-0_mon_hfss_gn_v20260302.nc: "4b140b10ca747c545b58115c193f427b44bbe647"
        older: [hfss/WECANN/hfss.nc]
  GIMMS_LAI4g:
    host: ilamb
    citation: "doi:10.5194/essd-2023-68"
    datasets:
      lai:
        files:
          lai/GIMMS_LAI4g/cao2023_lai.nc: "aa1886c5b4f52b531b49b84120aa7274eb7865f5"
  AVH15C1:
    host: ilamb
    datasets:
      lai:
        files:
          lai/AVH15C1/lai.nc: "ccace4f84912d63acbb9ee09ee7b743412207a0d"
  MODIS:
    host: ilamb
    datasets:
      lai:
        files:
          lai/MODIS/lai_0.5x0.5.nc: "77c198e1b6fc768deb374a90611726ff87f398b1"
      et:
        files:
          evspsbl/MODIS/et_0.5x0.5.nc: "54b5e5a9cbc16d1d9e5330e0c5a23ee689f5fb41"
  AVHRR:
    host: ilamb
    datasets:
      lai:
        files:
          lai/AVHRR/lai_0.5x0.5.nc: "8b2bdece87b97c3cef8533bbcf34d9d1d7a28fbd"
  Hoffman-1-0:
    host: ilamb3
    licence: CC BY 4.0
    citation: "Hoffman et al. (2014)"
    datasets:
      nbp:
        files:
          Hoffman-1-0/obs4MIPs_UCI-ORNL_Hoffman-1-0_yr_nbp_gm_v20260302.nc: "eb5fbe0976b9314f2176ea90a3ab4ca82efbf8e1"
        older: [nbp/HOFFMAN/nbp_1850-2010.nc]
        variables: {global_nbp: nbp}
  GCP:
    host: ilamb
    citation: "Global Carbon Budget 2016, version 1.0"
    datasets:
      nbp:
        files:
          nbp/GCP/nbp_1959-2016.nc: "1f0ba5517e67c3820ac216893ea22b152fba9636"
        variables: {global_nbp: nbp}
  Wang2024:
    host: ilamb
    datasets:
      cSoil:
        files:
          cSoil/Wang2024/wang2024_cSoil.nc: "aa0121a465cb631ca15b47a39f5fc581522e708c"
  HWSD-2-0:
    host: ilamb3
    licence: CC BY-NC-SA 4.0
    citation: "Nachtergaele et al. (2023), Harmonized World Soil Database Version 2.0"
    datasets:
      cSoil:
        files:
          HWSD-2-0/obs4MIPs_IIASA-FAO_HWSD-2-0_fx_cSoil_gn_v20260302.nc: "2cf596adb2a0ae2999610b1aef9f48ac55be46c8"
        older: [cSoil/HWSD2/hwsd2_cSoil.nc]
  NCSCDV22:
    host: ilamb
    datasets:
      cSoil:
        files:
          cSoil/NCSCDV22/soilc_0.5x0.5.nc: "605efa69f547277309eca87cb581374dd3a76000"
  Davies-Barnard:
    host: ilamb
    citation: "doi:10.1029/2019GB006387"
    datasets:
      fBNF:
        files:
          fBNF/DaviesBarnard/fBNF_0.5x0.5.nc: "2801cac281c13231cca68234d0c90329e1ae03ba"
  MOD16A2:
    host: ilamb
    datasets:
      et:
        files:
          evspsbl/MOD16A2/et.nc: "50aa114cb720cf03a124874bbba57c7b56aad99c"
  GLEAMv3.3a:
    host: ilamb
    datasets:
      et:
        files:
          evspsbl/GLEAMv3.3a/et.nc: "5aaf73949af8c6b509ef16f684aa8efeccd983e2"
  CLASS-1-1:
    host: ilamb3
    licence: CC BY-NC-SA 4.0
    citation: "Hobeichi et al. (2020), doi:10.1175/JCLI-D-19-0036.1"
    datasets:
      ef:
        files:
          CLASS-1-1/obs4MIPs_UNSW_CLASS-1-1_mon_hfss_gn_v20260302.nc: "9815ae48f6a96cc02e6d8ec66250c32bcad6ee52"
          CLASS-1-1/obs4MIPs_UNSW_CLASS-1-1_mon_hfls_gn_v20260302.nc: "850128a7eb56117483482fb755e996a3fce1fa3a"
      hfls:
        files:
          CLASS-1-1/obs4MIPs_UNSW_CLASS-1-1_mon_hfls_gn_v20260302.nc: "850128a7eb56117483482fb755e996a3fce1fa3a"
        older: [hfls/CLASS/hfls.nc]
      mrro:
        files:
          CLASS-1-1/obs4MIPs_UNSW_CLASS-1-1_mon_mrro_gn_v20260302.nc: "18da7f43227df42b4ed75b9a6481d9a0455853b1"
        older: [mrro/CLASS/mrro.nc]
      hfss:
        files:
          CLASS-1-1/obs4MIPs_UNSW_CLASS-1-1_mon_hfss_gn_v20260302.nc: "9815ae48f6a96cc02e6d8ec66250c32bcad6ee52"
        older: [hfss/CLASS/hfss.nc]
      rns:
        files:
          CLASS-1-1/obs4MIPs_UNSW_CLASS-1-1_mon_rns_gn_v20260302.nc: "16bb4f2a9be7824107416c0b0306d67ebf65b433"
        older: [rns/CLASS/rns.nc]
      pr:
        files:
          CLASS-1-1/obs4MIPs_UNSW_CLASS-1-1_mon_pr_gn_v20260302.nc: "c5936ed2bdb744965d8f15ffac46ffa3e7f9b723"
        older: [pr/CLASS/pr.nc]
  DOLCE:
    host: ilamb
    datasets:
      hfls:
        files:
          evspsbl/DOLCE/DOLCE.nc: "1eea9627efde39e31a00774b5e164be20a2f4457"
  LORA-1-0:
    host: ilamb3
    licence: CC BY-NC-SA 4.0
    citation: "Hobeichi (2018), doi:10.25914/5b612e993d8ea"
    datasets:
      mrro:
        files:
          LORA-1-0/obs4MIPs_ARCCSS_LORA-1-0_mon_mrro_gn_v20260302.nc: "a44f91414f292e6f53b5ce92e08eb8e45bf65dba"
        older: [mrro/LORA/LORA.nc]
  WangMao:
    host: ilamb
    citation: "Wang et al. (2021), doi:10.5194/essd-13-4385-2021"
    datasets:
      mrsol:
        files:
          mrsol/WangMao/mrsol_olc.nc: "24cbc9df69569bed3a39c20e499cfe4f911bd30e"
        variables:
          surface_soil_moisture: &per_volume "mrsol / 998 / (depth_bnds[bnds=1] - depth_bnds[bnds=0])"
          root_zone_soil_moisture: *per_volume
        units: {surface_soil_moisture: m3 m-3, root_zone_soil_moisture: m3 m-3}
  CCI-CryoClim-FSC-1:
    host: ilamb3
    licence: CC BY-NC-SA 4.0
    citation: "Solberg et al. (2023), doi:10.5285/f4654030223445b0bac63a23aaa60620"
    datasets:
      snc:
        files:
          CCI-CryoClim-FSC-1/snc_mon_Snow-cci_BE_gn_198201-201906.nc: "c0bfecd2f8b886e9301428d28bb6ff0507601be2"
  Brown2002:
    host: ilamb
    citation: "Brown et al., Circum-Arctic Map of Permafrost and Ground-Ice Conditions, version 2"
    datasets:
      permafrost:
        files:
          permafrost/Brown2002/Brown2002.nc: "830875e7f3392704f1f1061e2e4c0b7699eb6862"
        variables:
          permafrost_extent: "where(total(permafrost_extent + 1, 0) != 1, total(permafrost_extent, 0) > 0)"
        units: {permafrost_extent: "1"}
  Obu2018:
    host: ilamb
    citation: "doi:10.1016/j.earscirev.2019.04.023"
    datasets:
      permafrost:
        files:
          permafrost/Obu2018/Obu2018.nc: "d990330cc657ddae5cb603c4e0e228b1d0e30f81"
        variables:
          permafrost_extent: "where(total(permafrost_extent + 1, 0) != 1, total(permafrost_extent, 0) > 0)"
        units: {permafrost_extent: "1"}
  CALM:
    host: ilamb
    citation: "Circumpolar Active Layer Monitoring Network, https://www2.gwu.edu/~calm/"
    datasets:
      alt:
        files:
          active_layer_thickness/CALM/CALM_1990-2024.nc: "d874d6efb07ceeb135c30607729653cf0d0c6651"
  CERES-EBAF-4-2-1:
    host: ilamb3
    licence: CC0 1.0
    citation: "Kato et al. (2018), J. Climate 31; doi:10.5067/TERRA-AQUA-NOAA20/CERES/EBAF_L3B004.2.1"
    datasets:
      albedo:
        files:
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rsus_gn_v20260302.nc: "81ea8feba75305c93fcfbb112f450e68743ec18c"
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rsds_gn_v20260302.nc: "79d82c99c580b6d86424cdade069619d34eda528"
      rsus:
        files:
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rsus_gn_v20260302.nc: "81ea8feba75305c93fcfbb112f450e68743ec18c"
        older: [rsus/CERESed4.2/rsus.nc]
      rlus:
        files:
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rlus_gn_v20260302.nc: "3819d908b72be796f0168502bbe8e2aa2e49390d"
        older: [rlus/CERESed4.2/rlus.nc]
      rsns:
        files:
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rss_gn_v20260302.nc: "61412427e4c376d50de2676131ff95e8c4517479"
        older: [rsns/CERESed4.2/rsns.nc]
      rlns:
        files:
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rls_gn_v20260302.nc: "1a16560cc48ef84986c0d4723dc9970a83fa7262"
        older: [rlns/CERESed4.2/rlns.nc]
      rns:
        files:
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rlds_gn_v20260302.nc: "9d08eaa32c84673701214fe5dd7be0fc384465c0"
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rlus_gn_v20260302.nc: "3819d908b72be796f0168502bbe8e2aa2e49390d"
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rsds_gn_v20260302.nc: "79d82c99c580b6d86424cdade069619d34eda528"
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rsus_gn_v20260302.nc: "81ea8feba75305c93fcfbb112f450e68743ec18c"
        older: [rns/CERESed4.2/rns.nc]
      rsds:
        files:
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rsds_gn_v20260302.nc: "79d82c99c580b6d86424cdade069619d34eda528"
        older: [rsds/CERESed4.2/rsds.nc]
      rlds:
        files:
          CERES-EBAF-4-2-1/obs4MIPs_NASA-LaRC_CERES-EBAF-4-2-1_mon_rlds_gn_v20260302.nc: "9d08eaa32c84673701214fe5dd7be0fc384465c0"
        older: [rlds/CERESed4.2/rlds.nc]
  GEWEX-SRB-4-IP:
    host: ilamb3
    licence: https://science.larc.nasa.gov/gewex-srb/data-usage-acknowledgement/
    citation: "Cox et al. (2017); doi:10.5067/GEWEXSRB/Rel4-IP_Shortwave_monthly_utc_1"
    datasets:
      albedo:
        files:
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rsus_gn_v20260302.nc: "fcf343bf3b4c8f6a05b338b48906c60f59afeb82"
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rsds_gn_v20260302.nc: "ab59ff561306d8d5ee56f01799dc78f7520150ab"
      rsus:
        files:
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rsus_gn_v20260302.nc: "fcf343bf3b4c8f6a05b338b48906c60f59afeb82"
        older: [rsus/GEWEX.SRB/rsus_0.5x0.5.nc]
      rlus:
        files:
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rlus_gn_v20260302.nc: "77b415eff6165404ad71160e709c6c51342696eb"
        older: [rlus/GEWEX.SRB/rlus_0.5x0.5.nc]
      rsns:
        files:
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rsds_gn_v20260302.nc: "ab59ff561306d8d5ee56f01799dc78f7520150ab"
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rsus_gn_v20260302.nc: "fcf343bf3b4c8f6a05b338b48906c60f59afeb82"
        older: [rsns/GEWEX.SRB/rsns_0.5x0.5.nc]
      rlns:
        files:
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rlds_gn_v20260302.nc: "ec2d80b16bd48c95acb6c045f4878e44a2f61fbf"
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rlus_gn_v20260302.nc: "77b415eff6165404ad71160e709c6c51342696eb"
        older: [rlns/GEWEX.SRB/rlns_0.5x0.5.nc]
      rns:
        files:
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rlds_gn_v20260302.nc: "ec2d80b16bd48c95acb6c045f4878e44a2f61fbf"
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rlus_gn_v20260302.nc: "77b415eff6165404ad71160e709c6c51342696eb"
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rsds_gn_v20260302.nc: "ab59ff561306d8d5ee56f01799dc78f7520150ab"
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rsus_gn_v20260302.nc: "fcf343bf3b4c8f6a05b338b48906c60f59afeb82"
        older: [rns/GEWEX.SRB/rns_0.5x0.5.nc]
      rsds:
        files:
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rsds_gn_v20260302.nc: "ab59ff561306d8d5ee56f01799dc78f7520150ab"
        older: [rsds/GEWEX.SRB/rsds_0.5x0.5.nc]
      rlds:
        files:
          GEWEX-SRB-4-IP/obs4MIPs_NASA-LaRC_GEWEX-SRB-4-IP_mon_rlds_gn_v20260302.nc: "ec2d80b16bd48c95acb6c045f4878e44a2f61fbf"
        older: [rlds/GEWEX.SRB/rlds_0.5x0.5.nc]
  WRMC.BSRN:
    host: ilamb
    datasets:
      rsus:
        files:
          rsus/WRMC.BSRN/rsus.nc: "765aaf3699f5b4f050c42825e262cc587f9519e5"
      rlus:
        files:
          rlus/WRMC.BSRN/rlus.nc: "0881b474a631a8ca921f3643da42cd31f64adbc5"
      rsns:
        files:
          rsns/WRMC.BSRN/rsns.nc: "0447a85b6b6c34650dc7db5f2b901edbbe261265"
      rlns:
        files:
          rlns/WRMC.BSRN/rlns.nc: "21aa4a77654bcef738194fb348c62dd1b1e49f4f"
      rns:
        files:
          rns/WRMC.BSRN/rns.nc: "20f37a63b42f670ecdb29157183824578ded9f0b"
      rsds:
        files:
          rsds/WRMC.BSRN/rsds.nc: "dc5301e9e477625097133c0ebb8fc4fe4afa917b"
      rlds:
        files:
          rlds/WRMC.BSRN/rlds.nc: "a7784203e5b1651507683df20806bf1c034b6b0d"
  CRU4.02:
    host: ilamb
    datasets:
      tas:
        files:
          tas/CRU4.02/tas.nc: "2674da18a1a93483b50b1626e7a7ab741bf53d09"
      tasmax:
        files:
          tasmax/CRU4.02/tasmax.nc: "7ad4945bdcc93c633580b52f9e0531cd4b91f827"
      tasmin:
        files:
          tasmin/CRU4.02/tasmin.nc: "7135fc723baa4954e1dfdc176ae17642a0ad0a2e"
      dtr:
        files:
          dtr/CRU4.02/dtr.nc: "6df77d8b941742df4c0f24c3c226ac3eebe01b09"
      rhums:
        files:
          rhums/CRU4.02/rhums.nc: "8267af22eeeaafb956b95b553397e285295ef79e"
  CMAPv1904:
    host: ilamb
    datasets:
      pr:
        files:
          pr/CMAPv1904/pr.nc: "4b6479f267f1ac162c0f9f1407c08059fe060249"
  GPCPv2.3:
    host: ilamb
    datasets:
      pr:
        files:
          pr/GPCPv2.3/pr.nc: "e1b942863ec76a75aa972b6d75e2e08646741259"
  GPCCv2018:
    host: ilamb
    datasets:
      pr:
        files:
          pr/GPCCv2018/pr.nc: "c1db21fc07bcab7470676aa34954ce1fbac469f7"
  GLODAP2.2022:
    host: iomb
    datasets:
      chla:
        files:
          GLODAP2.2022/chla.nc: "ef04cd7b4351d6cfe859c8c429021bb6b0ac7da8"
      o2:
        files:
          GLODAP2.2022/o2.nc: "f1fb30db471541ce63b7c16b52d99009c1c3e0e9"
      no3:
        files:
          GLODAP2.2022/no3.nc: "960fe907b6edda59ea9092ff42dd51178e2499e1"
      po4:
        files:
          GLODAP2.2022/po4.nc: "7d8ddf22c4827417a15e5663d4c543d34f306e4e"
      sio3:
        files:
          GLODAP2.2022/sio3.nc: "20fac1109ff804527dc1b427b57a7a2c133296d2"
      talk:
        files:
          GLODAP2.2022/talk.nc: "45d9268b5fd50c762acb5cddce7b87e80d9c17e6"
      dissic:
        files:
          GLODAP2.2022/dissic.nc: "4985b765e23315f316ee7073ba6af4a6789b16ff"
      thetao:
        files:
          GLODAP2.2022/thetao.nc: "9385d5b3039b56527cb2dd585e04452b0a95d499"
      so:
        files:
          GLODAP2.2022/so.nc: "b0524b17b496b39347f505be3266882aa1fae496"
  SeaWIFS:
    host: iomb
    datasets:
      chl:
        files:
          SeaWIFS/SeaWIFS.nc: "346638e795f7f2184bc6dfa64371f2e76cd203f2"
  MODISAqua:
    host: iomb
    datasets:
      chl:
        files:
          MODISAqua/MODISAqua.nc: "787972cefbb4f28265806111d172d6326c5b6913"
  WOA-23:
    host: ilamb3
    licence: CC0 1.0
    citation: "World Ocean Atlas 2023, doi:10.25921/va26-hv25"
    datasets:
      o2:
        files:
          WOA-23/obs4MIPs_NOAA-NCEI-OCL_WOA-23_monC_o2_gn_v20260302.nc: "a1f2bb18ee0e65706df0b39553146706b4ffb2c6"
      no3:
        files:
          WOA-23/obs4MIPs_NOAA-NCEI-OCL_WOA-23_monC_no3_gn_v20260302.nc: "645dee9914172d435373db701e508b489b560a30"
      po4:
        files:
          WOA-23/obs4MIPs_NOAA-NCEI-OCL_WOA-23_monC_po4_gn_v20260302.nc: "77a5a5d04d9e788ef0a09ea35dac18a26e8057dd"
      si:
        files:
          WOA-23/obs4MIPs_NOAA-NCEI-OCL_WOA-23_monC_si_gn_v20260302.nc: "a6cbba4a0ba58068719480a146f21f8bba2fb258"
      thetao:
        files:
          WOA-23/obs4MIPs_NOAA-NCEI-OCL_WOA-23_monC_thetao_gn_v20260302.nc: "f7461dab4571cd58d108cf2059dcb2f0da823296"
      so:
        files:
          WOA-23/obs4MIPs_NOAA-NCEI-OCL_WOA-23_monC_so_gn_v20260302.nc: "65c232dedf874c30a6f54853b924827be5792098"
  Boyer:
    host: iomb
    datasets:
      mlotstmax:
        files:
          Boyer/mlotstmax.nc: "e2cc21e2295301fe865a3b0df453828b4f4abadf"
