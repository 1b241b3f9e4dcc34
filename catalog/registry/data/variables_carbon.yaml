# Carbon and vegetation.
variables:
  gpp:
    title: Gross primary productivity
    category: carbon
    unit: g m-2 day-1
    range: [-100, 500]
    peak: 0.001
    mass_of: C
    standard_names:
      - gross_primary_productivity_of_biomass_expressed_as_carbon
      - gross_primary_productivity_of_carbon
    cmip: gpp
    long_names: [gross primary production]
    openbench: [Gross_Primary_Productivity]
    rarely_negative: true
  npp:
    title: Net primary productivity
    category: carbon
    unit: g m-2 day-1
    range: [-100, 500]
    mass_of: C
    standard_names:
      - net_primary_productivity_of_biomass_expressed_as_carbon
      - net_primary_productivity_of_carbon
    cmip: npp
    long_names: [net primary production]
    openbench: [Net_Primary_Production]
  nee:
    title: Net ecosystem exchange
    category: carbon
    unit: g m-2 day-1
    range: [-500, 500]
    positive: up
    mass_of: C
    must_state: sign
    standard_names:
      - surface_upward_mole_flux_of_carbon_dioxide
      - surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon
    shared_standard_names:  # which may also count the sea
      - surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_emission_from_natural_sources
    opposite_standard_names:
      - surface_net_downward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_all_land_processes_excluding_anthropogenic_land_use_change
      - surface_downward_mole_flux_of_carbon_dioxide
      - surface_downward_mass_flux_of_carbon_dioxide_expressed_as_carbon
    long_names: [net ecosystem exchange of CO2, net ecosystem exchange of carbon]
    openbench: [Net_Ecosystem_Exchange, Net_Ecosystem Exchange]
  ecosystem_respiration:
    title: Ecosystem respiration
    category: carbon
    unit: g m-2 day-1
    range: [-100, 500]
    peak: 0.001
    mass_of: C
    names: [reco, TER]
    long_names: [total ecosystem respiration]
    openbench: [Ecosystem_Respiration]
  canopy_assimilation:
    title: Canopy assimilation
    category: carbon
    unit: g m-2 day-1
    range: [-100, 500]
    mass_of: C
    openbench: [Canopy_Assimilation_Rate]
  methane_flux:
    title: Methane flux
    category: carbon
    unit: g m-2 day-1
    range: [-20, 100]
    positive: up
    mass_of: C
    must_state: mass
    names: [FCH4]
    openbench: [Methane, FCH4]
  wetland_methane_flux:
    title: Wetland methane flux
    category: carbon
    unit: g m-2 day-1
    range: [-20, 100]
    positive: up
    mass_of: C
    must_state: mass
    openbench: [Wetland_Methane_Emission]
  lake_methane_flux:
    title: Lake methane flux
    category: carbon
    unit: g m-2 day-1
    range: [-20, 100]
    positive: up
    mass_of: C
    must_state: mass
    openbench: [Lake_Methane_Emission]
  rice_methane_flux:
    title: Rice methane flux
    category: carbon
    unit: g m-2 day-1
    range: [-20, 100]
    positive: up
    mass_of: C
    must_state: mass
    openbench: [Rice_Methane_Emission]
  nitrogen_fixation:
    title: Nitrogen fixation
    category: carbon
    unit: g m-2 day-1
    range: [-1, 50]
    mass_of: N
    standard_names:
      - tendency_of_soil_and_vegetation_mass_content_of_nitrogen_compounds_expressed_as_nitrogen_due_to_fixation
    cmip: fBNF
    openbench: [Nitrogen_Fixation]
  biomass:
    title: "Biomass, as carbon"
    category: carbon
    unit: kg m-2
    range: [0, 500]
    mass_of: C
    must_state: mass
    standard_names: [vegetation_carbon_content]
    cmip: cVeg
    names: [agb]
    long_names: [biomass, above ground biomass, aboveground biomass]
    openbench: [Biomass]
  soil_carbon:
    title: Soil carbon
    category: carbon
    unit: kg m-2
    range: [0, 5000]
    mass_of: C
    standard_names: [soil_mass_content_of_carbon, soil_carbon_content]
    cmip: cSoil
    openbench: [Soil_Carbon]
  lai:
    title: Leaf area index
    category: carbon
    unit: "1"
    range: [-1, 40]
    standard_names: [leaf_area_index]
    cmip: lai
    openbench: [Leaf_Area_Index]
  stem_area_index:
    title: Stem area index
    category: carbon
    unit: "1"
    range: [-1, 40]
    openbench: [Stem_Area_Index]
  leaf_greenness:
    title: Leaf greenness
    category: carbon
    unit: "1"
    range: [-0.01, 1.01]
    openbench: [Leaf_Greenness]
  vegetation_fraction:
    title: Vegetation fraction
    category: carbon
    unit: "1"
    range: [-0.01, 1.01]
    standard_names: [vegetation_area_fraction]
    cmip: vegFrac
    openbench: [Veg_Cover_In_Fraction]
  burned_area:
    title: Burned area fraction
    category: carbon
    unit: "1"
    range: [0, 2]
    share_of_cell: true
    standard_names: [burned_area_fraction]
    shared_standard_names: [area_fraction]
    cmip: burntFractionAll
    openbench: [Burned_Area]
  carbon_dioxide:
    title: Carbon dioxide
    category: carbon
    unit: ppm
    range: [50, 20000]
    standard_names: [mole_fraction_of_carbon_dioxide_in_air]
    cmip: co2
    long_names: [CO2 concentration]
    openbench: [Carbon_Dioxide]
  nbp:
    title: Net biome productivity
    category: carbon
    unit: g m-2 day-1
    range: [-5000, 500]
    positive: down
    mass_of: C
    must_state: sign
    standard_names:
      - surface_net_downward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_all_land_processes
    long_names: [net biome production]
  global_nbp:  # one series; a model's is the total of its nbp
    title: Global land carbon sink
    category: carbon
    unit: Pg yr-1
    range: [-100, 100]
    positive: down
    mass_of: C
