"""The Motion pane."""
