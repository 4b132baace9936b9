"""Generators of the files in resources/demos. Run `python -m scripts.demos` to write them afresh."""
