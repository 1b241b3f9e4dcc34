"""The built-in derived variables. Each module lists its own in `TRANSFORMS`.

Every evaluation imports them all, so a module imports its compiled code only when it is used.
"""
