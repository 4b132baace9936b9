"""How a model is viewed and played: its camera, lights and choices, and the file that keeps them."""
