"""NumPy, PyTorch and CuPy behind one interface. The last two are never imported unasked.

Results are allocated by the caller's own library. So it frees them too, in the order of its own
streams, and they depend on no scene.
"""

import importlib
import sys
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any
"""A NumPy array, a PyTorch tensor or a CuPy array."""

_FLOAT32 = np.dtype(np.float32)
_DLPACK_CUDA = 2
_CUDA_DEFAULT_STREAM = 1  # as DLPack numbers it; scenes work on this one


def to_host(value: Any) -> Any:
    """What NumPy can read: a view where there can be one."""
    if _is_a(value, "torch", "Tensor"):
        tensor = value.detach().cpu()
        return (tensor.float() if str(tensor.dtype) == "torch.bfloat16" else tensor).numpy()
    if _is_a(value, "cupy", "ndarray"):
        return value.get()
    if hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
        return np.from_dlpack(value)
    return value


def _is_a(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


class Library:
    """NumPy, on whose habits the others are variations."""

    module: Any = np
    gpu: int | None = None

    def adopt(self, value: Any) -> Array:
        """`value` as one of this library's arrays, of whatever type it has."""
        return np.asarray(value if type(value) is np.ndarray else to_host(value))

    def kind(self, array: Array) -> str:
        """NumPy's letter for the kind of its elements."""
        return str(array.dtype.kind)

    def strides(self, array: Array) -> tuple[int, ...]:
        return tuple(array.strides)

    def is_native(self, array: Array, dtype: str) -> bool:
        return array.dtype.type is getattr(np, dtype) and array.dtype.isnative and _aligned(array)

    def is_plain(self, vectors: Any) -> bool:
        """Whether it is packed (N, 3) float32: the usual case, worth telling in a microsecond."""
        return (
            type(vectors) is np.ndarray
            and self.module is np
            and vectors.dtype is _FLOAT32
            and vectors.strides == (12, 4)
            and vectors.shape[1] == 3
            and vectors.flags.aligned
        )

    def packed_copy(self, array: Array, dtype: str) -> Array:
        return array.astype(dtype, order="C")

    def empty(self, shape: tuple[int, ...], dtype: str = "float32") -> Array:
        return self.module.empty(shape, dtype)

    def lend(self, array: Array) -> object:
        """What the extension takes. On a GPU, scenes wait for the work queued before this."""
        return array


def _aligned(array: Array) -> bool:
    return bool(array.flags.aligned if isinstance(array, np.ndarray) else array.data.ptr % 4 == 0)


class _CuPy(Library):
    def __init__(self, gpu: int) -> None:
        self.module = importlib.import_module("cupy")
        self.gpu = gpu
        self._device = self.module.cuda.Device(gpu)

    def adopt(self, value: Any) -> Array:
        with self._device:
            if _gpu_of(value) is None:
                return self.module.asarray(NUMPY.adopt(value))
            is_own = isinstance(value, self.module.ndarray)
            return self.module.asarray(value if is_own else self.module.from_dlpack(value))

    def packed_copy(self, array: Array, dtype: str) -> Array:
        with self._device:
            return super().packed_copy(array, dtype)

    def empty(self, shape: tuple[int, ...], dtype: str = "float32") -> Array:
        with self._device:
            return super().empty(shape, dtype)

    def lend(self, array: Array) -> object:
        with self._device:
            return array.__dlpack__(stream=_CUDA_DEFAULT_STREAM)


class _Torch(Library):
    def __init__(self, gpu: int | None) -> None:
        self.module = importlib.import_module("torch")
        self.gpu = gpu
        self._device = self.module.device("cpu" if gpu is None else f"cuda:{gpu}")
        self._is_in_order = gpu is None or self.module.cuda.current_stream(gpu).cuda_stream == 0

    def adopt(self, value: Any) -> Array:
        if not isinstance(value, self.module.Tensor):
            on_host = _gpu_of(value) is None
            value = self.module.from_dlpack(NUMPY.adopt(value).copy() if on_host else value)
        return value.detach().resolve_neg().to(self._device)

    def kind(self, array: Array) -> str:
        if array.is_complex():
            return "c"
        return "f" if array.is_floating_point() else "b" if array.dtype is self.module.bool else "i"

    def strides(self, array: Array) -> tuple[int, ...]:
        return tuple(step * array.element_size() for step in array.stride())

    def is_native(self, array: Array, dtype: str) -> bool:
        return array.dtype is getattr(self.module, dtype) and array.data_ptr() % 4 == 0

    def is_plain(self, vectors: Any) -> bool:
        return (
            type(vectors) is self.module.Tensor
            and vectors.device == self._device
            and self.is_native(vectors, "float32")
            and vectors.stride() == (3, 1)
            and vectors.shape[1] == 3
            and not vectors.is_neg()
        )

    def packed_copy(self, array: Array, dtype: str) -> Array:
        return self.empty(array.shape, dtype).copy_(array)

    def empty(self, shape: tuple[int, ...], dtype: str = "float32") -> Array:
        return self.module.empty(shape, dtype=getattr(self.module, dtype), device=self._device)

    def lend(self, array: Array) -> object:
        if self._is_in_order:  # with no stream to wait for, this is many times quicker
            return self.module.utils.dlpack.to_dlpack(array)
        with self.module.cuda.device(self.gpu):
            return array.detach().__dlpack__(stream=_CUDA_DEFAULT_STREAM)


NUMPY = Library()


def _gpu_of(value: Any) -> int | None:
    kind, index = value.__dlpack_device__() if hasattr(value, "__dlpack_device__") else (None, 0)
    return int(index) if kind == _DLPACK_CUDA else None


def library_of(*values: Any) -> Library:
    """That of the first array on a GPU, or else of the first tensor."""
    library = NUMPY
    for value in values:
        if type(value) is np.ndarray:
            continue
        if _is_a(value, "cupy", "ndarray"):
            return _CuPy(value.device.id)
        if _is_a(value, "torch", "Tensor"):
            if value.is_cuda:
                return _Torch(value.get_device())
            library = _Torch(None)
    return library


def library_named(name: str, gpu: int | None) -> Library:
    if name == "numpy":
        return NUMPY
    if name == "torch":
        return _Torch(gpu)
    if name != "cupy":
        raise ValueError(f"arrays: expected one of 'numpy', 'torch', 'cupy', not {name!r}")
    if gpu is None:
        raise ValueError("arrays: 'cupy' needs a scene on a GPU")
    return _CuPy(gpu)
