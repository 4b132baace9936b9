"""Fixed and active subdivision: 48 of Sony's drivers as one walk over a polygon's pieces."""

from inspector.libhmd.drivers.subdivision.driver import bind

__all__ = ["bind"]
