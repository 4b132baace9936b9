"""A Madnight scene with two planted faults in its VRAM layout."""
