"""The Hex pane."""
