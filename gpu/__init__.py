"""The PlayStation's GPU: video memory, GP0 commands and a bit-exact rasteriser."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gpu.device import Gpu
else:

    def __getattr__(name: str) -> type:
        # Importing numba is slow, and `gpu.vram` and `gpu.gp0` have no need of it.
        if name == "Gpu":
            from gpu.device import Gpu

            return Gpu
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["Gpu"]
