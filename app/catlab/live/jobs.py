"""Long work on a thread of its own, which a page asks about and may cancel."""

import logging
import threading
from collections.abc import Callable
from typing import Generic, Literal, TypeVar

from catlab.errors import CatlabError, InputError

T = TypeVar("T")
JobState = Literal["working", "done", "failed"]

log = logging.getLogger("catlab")


class _CancelledError(Exception):
    pass


class Job(Generic[T]):
    def __init__(self, work: Callable[[Callable[[int, int], None]], T]) -> None:
        """`work` is given a function to report (done, total) to."""
        self.state: JobState = "working"
        self.done = self.total = 0
        self.result: T | None = None
        self.error: CatlabError | None = None
        self._cancelled = False
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def cancel(self, patience: float) -> None:
        """Ask it to stop, and wait that many seconds for it to."""
        self._cancelled = True
        self._thread.join(patience)

    def _report(self, done: int, total: int) -> None:
        if self._cancelled:
            raise _CancelledError
        self.done, self.total = done, total

    def _run(self, work: Callable[[Callable[[int, int], None]], T]) -> None:
        try:
            self.result = work(self._report)
            self.state = "done"
            return
        except _CancelledError:
            self.error = InputError("Cancelled.")
        except CatlabError as error:
            self.error = error.with_traceback(None)
        except Exception as error:
            log.exception("A background job failed")
            self.error = InputError("This failed unexpectedly: {cause}", cause=repr(error))
        self.state = "failed"
