"""Which notebook to run next, when several run at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    """Neighbours in reading order share their models: run together, one waits for the other or fits them again,
    and run in turn, the second finds them cached.

    So the next is the furthest from those that run; of equals the later, which take longer."""

    def __init__(self, n_notebooks: int) -> None:
        self.waiting, self.running, self.lock = set(range(n_notebooks)), set[int](), threading.Lock()

    @contextmanager
    def take(self) -> Iterator[int]:
        with self.lock:
            position = max(self.waiting, key=lambda each: (self._distance(each), each))
            self.waiting.remove(position)
            self.running.add(position)
        try:
            yield position
        finally:
            with self.lock:
                self.running.remove(position)

    def _distance(self, position: int) -> int:
        return min((abs(position - other) for other in self.running), default=0)
