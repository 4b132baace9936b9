"""Sony's HMD models: a table of blocks, each a chain of sets of primitives."""
