"""The Normals pane."""
