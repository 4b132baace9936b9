"""The Pixel pane."""
