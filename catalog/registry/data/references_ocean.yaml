profiles:
  OceanSITES:
    title: Moorings of OceanSITES and Copernicus In Situ
    source: "Files of the Copernicus Marine In Situ service, https://marine.copernicus.eu"
    tried: true
    recognise:
      attributes: {data_type: OceanSITES*}
    variables:
      # Many current meters give only a speed, and the direction towards which the water flows.
      eastward_velocity: [EWCT, {from: HCSP * sin(HCDT * 0.017453292519943295), unit: m s-1}]
      northward_velocity: [NSCT, {from: HCSP * cos(HCDT * 0.017453292519943295), unit: m s-1}]
