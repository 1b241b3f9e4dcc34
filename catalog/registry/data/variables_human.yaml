# Cities and crops.
variables:
  anthropogenic_heat:
    title: Anthropogenic heat
    category: urban
    unit: W m-2
    range: [-1000, 10000]
    openbench: [Urban_Anthropogenic_Heat_Flux]
  urban_latent_heat:
    title: Urban latent heat
    category: urban
    unit: W m-2
    per_area_of: the town
    range: [-900, 2000]
    positive: up
    mass_of: water
    latent: true
    openbench: [Urban_Latent_Heat_Flux, Latent_Heat_From_Urban]
  urban_sensible_heat:
    title: Urban sensible heat
    category: urban
    unit: W m-2
    per_area_of: the town
    range: [-900, 2000]
    positive: up
    openbench: [Sensible_Heat_From_Urban]
  roof_latent_heat:
    title: Roof latent heat
    category: urban
    unit: W m-2
    per_area_of: the roofs
    range: [-900, 2000]
    positive: up
    mass_of: water
    latent: true
    openbench: [Latent_Heat_From_Urban_Roof]
  roof_sensible_heat:
    title: Roof sensible heat
    category: urban
    unit: W m-2
    per_area_of: the roofs
    range: [-900, 2000]
    positive: up
    openbench: [Sensible_Heat_From_Urban_Roof]
  traffic_heat:
    title: Traffic heat
    category: urban
    unit: W m-2
    range: [-1000, 10000]
    openbench: [Flux_From_Traffic]
  metabolic_heat:
    title: Metabolic heat
    category: urban
    unit: W m-2
    range: [-1000, 10000]
    openbench: [Flux_From_Metabolism]
  air_conditioning_sensible_heat:
    title: Air conditioning sensible heat
    category: urban
    unit: W m-2
    range: [-1000, 10000]
    openbench: [Sensible_Flux_From_Heat_or_Cool_AC]
  air_conditioning_waste_heat:
    title: Air conditioning waste heat
    category: urban
    unit: W m-2
    range: [-1000, 10000]
    openbench: [Waste_Heat_From_Heat_or_Cool_AC]
  urban_surface_temperature:
    title: Urban surface temperature
    category: urban
    unit: K
    range: [150, 400]
    openbench: [Urban_Surface_Temperature]
  urban_day_surface_temperature:
    title: Urban day surface temperature
    category: urban
    unit: K
    range: [150, 400]
    openbench: [Urban_Daytime_Surface_Temperature]
  urban_night_surface_temperature:
    title: Urban night surface temperature
    category: urban
    unit: K
    range: [150, 400]
    openbench: [Urban_Nittime_Surface_Temperature]
  urban_max_air_temperature:
    title: Urban daily maximum air temperature
    category: urban
    unit: K
    range: [150, 400]
    openbench: [Urban_Air_Temperature_Max]
  urban_min_air_temperature:
    title: Urban daily minimum air temperature
    category: urban
    unit: K
    range: [150, 400]
    openbench: [Urban_Air_Temperature_Min]
  roof_temperature:
    title: Roof temperature
    category: urban
    unit: K
    range: [150, 400]
    openbench: [Temperature_Of_Urban_Roof]
  urban_albedo:
    title: Urban albedo
    category: urban
    unit: "1"
    aggregation: ratio
    range: [-0.1, 1.5]
    openbench: [Urban_Albedo]
  maize_yield:
    title: Maize yield
    category: crop
    unit: t ha-1
    per_area_of: the crop
    spellings: &of_a_year {t ha-1 yr-1: t ha-1}
    range: [0, 200]
    openbench:
      - Crop_Yield_Maize
      - Crop_Yield_Corn
      - Crop_Yield_Maize_2000
      - Crop_Yield_Maize_2010
      - Crop_Yield_Maize_2020
  rice_yield:
    title: Rice yield
    category: crop
    unit: t ha-1
    per_area_of: the crop
    spellings: *of_a_year
    range: [0, 200]
    openbench: [Crop_Yield_Rice, Crop_Yield_Rice_2000, Crop_Yield_Rice_2010, Crop_Yield_Rice_2020]
  soybean_yield:
    title: Soybean yield
    category: crop
    unit: t ha-1
    per_area_of: the crop
    spellings: *of_a_year
    range: [0, 200]
    openbench:
      - Crop_Yield_Soybean
      - Crop_Yield_Soybean_2000
      - Crop_Yield_Soybean_2010
      - Crop_Yield_Soybean_2020
  wheat_yield:
    title: Wheat yield
    category: crop
    unit: t ha-1
    per_area_of: the crop
    spellings: *of_a_year
    range: [0, 200]
    openbench:
      - Crop_Yield_Wheat
      - Crop_Yield_Wheat_2000
      - Crop_Yield_Wheat_2010
      - Crop_Yield_Wheat_2020
  maize_major_yield:
    title: Maize major yield
    category: crop
    unit: t ha-1
    per_area_of: the crop
    spellings: *of_a_year
    range: [0, 200]
    openbench: [Crop_Yield_Maize_Major]
  maize_second_yield:
    title: Maize second yield
    category: crop
    unit: t ha-1
    per_area_of: the crop
    spellings: *of_a_year
    range: [0, 200]
    openbench: [Crop_Yield_Maize_Second]
  rice_major_yield:
    title: Rice major yield
    category: crop
    unit: t ha-1
    per_area_of: the crop
    spellings: *of_a_year
    range: [0, 200]
    openbench: [Crop_Yield_Rice_Major]
  rice_second_yield:
    title: Rice second yield
    category: crop
    unit: t ha-1
    per_area_of: the crop
    spellings: *of_a_year
    range: [0, 200]
    openbench: [Crop_Yield_Rice_Second]
  spring_wheat_yield:
    title: Spring wheat yield
    category: crop
    unit: t ha-1
    per_area_of: the crop
    spellings: *of_a_year
    range: [0, 200]
    openbench: [Crop_Yield_Wheat_Spring]
  winter_wheat_yield:
    title: Winter wheat yield
    category: crop
    unit: t ha-1
    per_area_of: the crop
    spellings: *of_a_year
    range: [0, 200]
    openbench: [Crop_Yield_Wheat_Winter]
  irrigation:
    title: Irrigation
    category: crop
    unit: mm day-1
    range: [-500, 5000]
    mass_of: water
    openbench: [Total_Irrigation_Amount]
    rarely_negative: true
  grain_to_seed_carbon:
    title: Grain to seed carbon
    category: crop
    unit: g m-2 day-1
    range: [-500, 500]
    mass_of: C
    openbench: [Grain_To_Crop_Seed_Carbon]
  crop_phase:
    title: Crop phase
    category: crop
    unit: "1"
    aggregation: class
    range: [0, 10]
    openbench: [Crop_Phase]
  rice_area_fraction:
    title: Rice area fraction
    category: crop
    unit: "1"
    range: [-0.01, 1.01]
    openbench: [Rice_Area_Fraction]
  maize_heading_day:
    title: Maize heading day
    category: crop
    unit: day of year
    range: [-366, 732]
    openbench: [Crop_Heading_DOY_Corn]
  maize_maturity_day:
    title: Maize maturity day
    category: crop
    unit: day of year
    range: [-366, 732]
    openbench: [Crop_Maturity_DOY_Corn]
  maize_v3_day:
    title: Maize third-leaf day
    category: crop
    unit: day of year
    range: [-366, 732]
    openbench: [Crop_V3_DOY_Corn]
  wheat_heading_day:
    title: Wheat heading day
    category: crop
    unit: day of year
    range: [-366, 732]
    openbench: [Crop_Heading_DOY_Wheat]
  wheat_maturity_day:
    title: Wheat maturity day
    category: crop
    unit: day of year
    range: [-366, 732]
    openbench: [Crop_Maturity_DOY_Wheat]
  wheat_emergence_day:
    title: Wheat emergence day
    category: crop
    unit: day of year
    range: [-366, 732]
    openbench: [Crop_Emergence_DOY_Wheat, Crop_Emergence_DOY_wheat]
  maize_cropped_area:
    title: Maize cropped area
    category: crop
    unit: ha
    aggregation: area
    range: [0, 1e9]
    share: maize_cropped_fraction
    openbench: [Crop_Cropped_Area_Maize]
  maize_cropped_fraction:
    title: Maize cropped area, as a share of the cell
    category: crop
    unit: "1"
    range: [0, 4]
    share_of_cell: true
  maize_harvested_area:
    title: Maize harvested area
    category: crop
    unit: ha
    aggregation: area
    range: [0, 1e9]
    share: maize_harvested_fraction
    openbench: [Crop_Harvested_Area_Maize]
  maize_harvested_fraction:
    title: Maize harvested area, as a share of the cell
    category: crop
    unit: "1"
    range: [0, 4]
    share_of_cell: true
  rice_cropped_area:
    title: Rice cropped area
    category: crop
    unit: ha
    aggregation: area
    range: [0, 1e9]
    share: rice_cropped_fraction
    openbench: [Crop_Cropped_Area_Rice]
  rice_cropped_fraction:
    title: Rice cropped area, as a share of the cell
    category: crop
    unit: "1"
    range: [0, 4]
    share_of_cell: true
  rice_harvested_area:
    title: Rice harvested area
    category: crop
    unit: ha
    aggregation: area
    range: [0, 1e9]
    share: rice_harvested_fraction
    openbench: [Crop_Harvested_Area_Rice]
  rice_harvested_fraction:
    title: Rice harvested area, as a share of the cell
    category: crop
    unit: "1"
    range: [0, 4]
    share_of_cell: true
  soybean_cropped_area:
    title: Soybean cropped area
    category: crop
    unit: ha
    aggregation: area
    range: [0, 1e9]
    share: soybean_cropped_fraction
    openbench: [Crop_Cropped_Area_Soybean]
  soybean_cropped_fraction:
    title: Soybean cropped area, as a share of the cell
    category: crop
    unit: "1"
    range: [0, 4]
    share_of_cell: true
  soybean_harvested_area:
    title: Soybean harvested area
    category: crop
    unit: ha
    aggregation: area
    range: [0, 1e9]
    share: soybean_harvested_fraction
    openbench: [Crop_Harvested_Area_Soybean]
  soybean_harvested_fraction:
    title: Soybean harvested area, as a share of the cell
    category: crop
    unit: "1"
    range: [0, 4]
    share_of_cell: true
  wheat_cropped_area:
    title: Wheat cropped area
    category: crop
    unit: ha
    aggregation: area
    range: [0, 1e9]
    share: wheat_cropped_fraction
    openbench: [Crop_Cropped_Area_Wheat]
  wheat_cropped_fraction:
    title: Wheat cropped area, as a share of the cell
    category: crop
    unit: "1"
    range: [0, 4]
    share_of_cell: true
  wheat_harvested_area:
    title: Wheat harvested area
    category: crop
    unit: ha
    aggregation: area
    range: [0, 1e9]
    share: wheat_harvested_fraction
    openbench: [Crop_Harvested_Area_Wheat]
  wheat_harvested_fraction:
    title: Wheat harvested area, as a share of the cell
    category: crop
    unit: "1"
    range: [0, 4]
    share_of_cell: true
