"""Dask, or a word on how to get it."""

import importlib
from typing import Any

try:
    distributed: Any = importlib.import_module("distributed")
except ImportError as error:
    raise ImportError("splatray.distributed needs Dask: pip install 'splatray[dask]'") from error
