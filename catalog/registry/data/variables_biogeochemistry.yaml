# The ocean's chemistry and life. An amount per kilogram is taken at a density of 1025 kg m-3.
variables:
  oxygen:
    title: Dissolved oxygen
    category: ocean
    unit: mmol m-3
    range: [-50, 1000]
    spellings: &per_mass {umol kg-1: 1.025 mmol m-3, umol/kg: 1.025 mmol m-3}
    has_depth: true
    cmip: o2
  nitrate:
    title: Nitrate
    category: ocean
    unit: mmol m-3
    range: [-50, 1000]
    spellings: *per_mass
    has_depth: true
    cmip: no3
  phosphate:
    title: Phosphate
    category: ocean
    unit: mmol m-3
    range: [-50, 100]
    spellings: *per_mass
    has_depth: true
    cmip: po4
  silicate:
    title: Silicate
    category: ocean
    unit: mmol m-3
    range: [-50, 1000]
    spellings: *per_mass
    has_depth: true
    cmip: si
    names: [sio3]
  alkalinity:
    title: Total alkalinity
    category: ocean
    unit: mmol m-3
    range: [-50, 10000]
    spellings: *per_mass
    has_depth: true
    cmip: talk
  dissolved_inorganic_carbon:
    title: Dissolved inorganic carbon
    category: ocean
    unit: mmol m-3
    range: [-50, 10000]
    spellings: *per_mass
    has_depth: true
    cmip: dissic
  chlorophyll:
    title: Chlorophyll
    category: ocean
    unit: mg m-3
    range: [-5, 1000]
    spellings: {ug kg-1: 1.025 mg m-3, ug/kg: 1.025 mg m-3}
    has_depth: true
    cmip: chl
    names: [chla]
