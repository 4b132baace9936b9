"""The VRAM pane."""
