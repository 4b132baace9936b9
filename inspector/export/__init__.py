"""Models as glTF, and textures as PNG."""
