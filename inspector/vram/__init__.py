"""What is loaded into VRAM, by whom, and what else has a claim on it."""
