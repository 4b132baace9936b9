import subprocess
import sys

NOT_COMPILED = """
import gc
from inspector.kernels import compile_all
list(compile_all())
from numba.core.dispatcher import Dispatcher
ours = [each for each in gc.get_objects() if isinstance(each, Dispatcher) and each.stats.cache_path]
print(len(ours), *(each.__name__ for each in ours if not each.signatures))
"""


def test_the_first_start_compiles_every_kernel():
    """One that it missed would freeze the window on its first use."""
    count, *missed = subprocess.check_output([sys.executable, "-c", NOT_COMPILED], text=True).split()
    assert int(count) > 5 and missed == []
