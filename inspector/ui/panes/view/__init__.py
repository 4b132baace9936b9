"""The View pane."""
