"""Ocean models' output as they write it, made into plain fields.

While a file is inspected, `layout` finds each variable's true positions, land mask and vertical
coordinate, in the file or in the grid files beside it. Once the files are joined, `joining` settles
what takes several of them, such as where the two components of a current meet. `fields` then reads
by those records.
"""
