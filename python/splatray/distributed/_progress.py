import sys
import time

_BAR_WIDTH = 30


class ProgressBar:
    """On standard error. A log gets a line for each tenth, and a terminal or notebook one line."""

    def __init__(self, done: int, total: int) -> None:
        self._first = self._done = done
        self._total = total
        self._start = time.monotonic()
        self._redraws = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._draw()

    def advance(self) -> None:
        tenths = 10 * self._done // self._total
        self._done += 1
        if self._redraws or 10 * self._done // self._total > tenths:
            self._draw()

    def _draw(self) -> None:
        filled = _BAR_WIDTH * self._done // self._total
        line = f"[{'#' * filled:-<{_BAR_WIDTH}}] {self._done}/{self._total}"
        if self._first < self._done < self._total:
            pace = (time.monotonic() - self._start) / (self._done - self._first)
            line += f", {pace * (self._total - self._done):.0f} s left"
        end = "\r" if self._redraws and self._done < self._total else "\n"
        print(line.ljust(72) if self._redraws else line, end=end, file=sys.stderr, flush=True)
