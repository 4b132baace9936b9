"""A level's TIE trees as geometry, instances and prototypes."""
