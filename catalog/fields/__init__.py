"""Join the files of a dataset into fields, and read them."""
