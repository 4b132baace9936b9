"""What a file's bytes are: one tree of nodes that the Structure, Details and Hex panes all read."""
