"""Remember a costly function of arrays, which overlapping training sets and several learners call alike."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

Result = TypeVar("Result")


def checksum(*arrays: np.ndarray) -> bytes:
    total = hashlib.sha256()
    for array in arrays:
        total.update(f"{array.shape}{array.dtype}".encode())
        if array.dtype == object:  # its bytes are addresses
            total.update(repr(array.tolist()).encode())
        else:
            total.update(np.ascontiguousarray(array).view(np.uint8).data)
    return total.digest()


class Memo(Generic[Result]):
    """The latest `size` results, by key. A thread that asks for one in the making waits for it."""

    def __init__(self, size: int) -> None:
        self.size, self.lock = size, threading.Lock()
        self.entries: OrderedDict[Any, tuple[threading.Lock, list[Result]]] = OrderedDict()

    def get(self, key: Any, compute: Callable[[], Result]) -> Result:
        with self.lock:
            lock, result = self.entries.setdefault(key, (threading.Lock(), []))
            self.entries.move_to_end(key)
            if len(self.entries) > self.size:
                self.entries.popitem(last=False)
        with lock:
            if not result:
                result.append(compute())
        return result[0]
