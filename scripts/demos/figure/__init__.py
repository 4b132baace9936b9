"""The figure: a jointed, textured fox explorer. Lengths are in design units; y is down and it faces -z."""
