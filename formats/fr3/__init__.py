"""OpenGOAL's level file, as far as its TIE trees: instanced scenery, some of it environment-mapped."""
