"""A round temple of shiny scenery, in which one prototype has wrong normals."""
