"""The kinds of temperature and salinity, and their conversion by TEOS-10."""
