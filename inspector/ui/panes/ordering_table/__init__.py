"""The Ordering table pane."""
