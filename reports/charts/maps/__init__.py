"""Maps: a raster of cells or a dot per station, under shipped coastlines.

By default a map is drawn in longitude and latitude, whatever the grid, and in one piece across
180°. Places that ring a pole beyond 45° get a polar map. A map of up to 100° of longitude also has
lakes, rivers and borders. Maps are never coarsened below 4320 × 2160 pixels.
"""
