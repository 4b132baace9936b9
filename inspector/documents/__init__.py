"""Open files: one module for each format, listed in `registry`."""
