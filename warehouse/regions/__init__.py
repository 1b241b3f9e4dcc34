"""Region sets: their shapes, their files in a workspace, and which places lie in them."""
