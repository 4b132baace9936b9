"""Move textures in VRAM, find a layout without faults, and save it."""
