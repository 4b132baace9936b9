"""The PlayStation's geometry coprocessor, and the fixed-point routines built on it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gte.coprocessor import Gte

__all__ = ["Gte"]


def __getattr__(name: str) -> object:
    # On demand, so that the plain-Python modules can be used without importing numba.
    if name == "Gte":
        from gte.coprocessor import Gte

        return Gte
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
