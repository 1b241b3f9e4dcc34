"""Maps: a raster of cells or a dot per station, under shipped coastlines."""
