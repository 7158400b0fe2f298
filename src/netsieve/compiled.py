"""How kernels are compiled, and the array types that they see."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

Nodes = NDArray[np.int32]
Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _digest_of_sources(package: Path) -> bytes:
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.digest()


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba's disk cache, keyed on the whole package. A cache that fails only costs time."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Numba looks at the kernel's own file alone, and would miss a change to a callee.
        self._cache_file._source_stamp = _digest_of_sources(Path(__file__).parent)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # A damaged pickle can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile on first use, to serial code that releases the GIL and is cached on disk."""
    compiled = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    # Numba refuses to cache where no folder is writable; each run then compiles anew.
    with suppress(RuntimeError):
        compiled._cache = _KernelCache(function)
    return compiled


def subroutine(function: Function) -> Function:
    """A kernel that only other kernels call. With no Python entry point it compiles faster."""
    return numba.extending.register_jitable(error_model="numpy")(function)


@numba.extending.intrinsic  # type: ignore[untyped-decorator]
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Start to load `array[index]` into the cache. An index out of range does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        utilities = numba.core.cgutils
        address = builder.bitcast(builder.gep(data, [arguments[1]]), utilities.voidptr_t)
        # For reading, to be kept in every level, as data.
        operands = [address, *map(utilities.int32_t, (0, 3, 1))]
        kind = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
        call = utilities.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(call, operands)

    return numba.void(array, numba.intp), generate


def on_first_compile(notify: Callable[[], None]) -> None:
    """Call `notify` once, when a kernel is not in the disk cache and has to be compiled."""

    class FirstCompile(numba.core.event.Listener):  # type: ignore[misc]
        notified = False

        def on_start(self, event: object) -> None:
            if not self.notified:
                self.notified = True
                notify()

        def on_end(self, event: object) -> None:
            pass

    numba.core.event.register("numba:compile", FirstCompile())
