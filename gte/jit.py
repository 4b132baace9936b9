"""How the geometry kernels are compiled. They never allocate, so reference counting is off."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

P = ParamSpec("P")
R = TypeVar("R")

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that Python calls, and keep the result on disk."""
    return cast(Callable[P, R], njit(cache=True, **_OPTIONS)(function))


def routine(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function for kernels to call. It is stored as part of them.

    Unlike `njit`, this compiles once for all integer constants, rather than once for each.
    """
    register_jitable(no_cpython_wrapper=True, **_OPTIONS)(function)
    return function
