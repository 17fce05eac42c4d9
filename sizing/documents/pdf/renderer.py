"""The one way that HTML becomes a PDF: in a warm child process, with a time limit.

Laying out a PDF holds Python's lock for seconds, and its libraries are native code. In a child it neither
stalls the threads that serve pages nor takes them down with it.
"""

import atexit
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path

from django.contrib.staticfiles import finders

# For a whole document, its wait in the queue included. A proxy usually gives up after 60 seconds.
TIMEOUT_S = 50.0
NO_PANGO = os.EX_UNAVAILABLE
RENDERS_PER_CHILD = 100
# Each one that waits holds a thread of the web server, and pages need the rest.
MAX_QUEUED = 6
_MAX_NAMED_CHARACTERS = 8
# Those that the program started with, on Linux. A worker keeps to some of them, and its child takes any.
PROCESSORS = os.sched_getaffinity(0) if sys.platform == "linux" else set()

logger = logging.getLogger(__name__)


class RenderError(Exception):
    """No PDF was made. The message is fit to show to whoever asked for it."""


@dataclass(frozen=True)
class Pdf:
    content: bytes
    pages: int
    missing_characters: str = ""

    @property
    def warning(self) -> str:
        if not self.missing_characters:
            return ""
        named = ", ".join(_name(char) for char in self.missing_characters[:_MAX_NAMED_CHARACTERS])
        return (
            f"Some characters show as boxes in the PDF, because no font on the server has them: {named}. "
            "Reword the text, or ask the site’s operator to install the Noto fonts."
        )


def _name(character: str) -> str:
    return character if character.isprintable() else f"U+{ord(character):04X}"


class _Child:
    def __init__(self) -> None:
        self.renders = 0
        self.timed_out = False
        self.connection, theirs = Pipe()
        stylesheet = Path(str(finders.find("css/pdf.css")))
        fonts = stylesheet.parent.parent / "fonts"
        # Not multiprocessing: forking a threaded server is unsafe, and spawning would rerun its main module.
        script = [sys.executable, "-P", str(Path(__file__).with_name("child.py"))]
        with theirs:
            self.process = subprocess.Popen(  # noqa: S603
                [*script, str(theirs.fileno()), stylesheet, fonts],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                # Ctrl-C is for the parent, which then closes the socket. A new session would do that too,
                # but Linux shares the processors equally between sessions, whatever their niceness.
                process_group=0,
            )
        if PROCESSORS:
            with suppress(OSError):  # it has left already
                os.sched_setaffinity(self.process.pid, PROCESSORS)

    def render(self, job: tuple[object, ...], timeout_s: float) -> Pdf:
        self.renders += 1
        watchdog = threading.Timer(timeout_s, self._time_out)
        watchdog.daemon = True
        watchdog.start()
        try:
            self.connection.send(job)
            return Pdf(*self.connection.recv())
        finally:
            watchdog.cancel()

    def _time_out(self) -> None:
        self.timed_out = True
        self.process.kill()

    def stop(self) -> None:
        self.connection.close()
        # An idle child leaves by itself, and clears away its temporary font files as it goes.
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=2)
        self.process.kill()
        self.process.wait()


class Renderer:
    """One child, which renders one document at a time for all of a process's threads."""

    def __init__(self, timeout_s: float = TIMEOUT_S, renders_per_child: int = RENDERS_PER_CHILD) -> None:
        self.timeout_s = timeout_s
        self.renders_per_child = renders_per_child
        self.forget()

    def forget(self) -> None:
        """Start afresh, as a forked process must: the child and the locks are its parent's."""
        self._child: _Child | None = None
        self._lock = threading.Lock()
        self._queue = threading.BoundedSemaphore(MAX_QUEUED)

    @property
    def pid(self) -> int | None:
        return self._child.process.pid if self._child else None

    def warm_up(self) -> None:
        """Start the child now, so that the first PDF need not wait for it. Returns at once."""
        if self._lock.acquire(blocking=False):
            try:
                self._living_child()
            finally:
                self._lock.release()

    def render(
        self,
        html: str,
        assets: Mapping[str, bytes],
        max_pages: int | None = None,
        started: float | None = None,
    ) -> Pdf:
        """`assets`, by URL, are all that the HTML can load. Over `max_pages`, the PDF has no content.

        A document that takes several tries gives each the `time.monotonic()` at which the first `started`.
        """
        deadline = (started or time.monotonic()) + self.timeout_s
        with self._turn(deadline):
            child = self._living_child()
            try:
                pdf = child.render((html, dict(assets), max_pages), deadline - time.monotonic())
            except (EOFError, OSError):
                self.stop()
                if child.process.returncode == NO_PANGO:
                    raise RenderError("PDFs need the Pango library, which the server lacks.") from None
                fault = "took too long" if child.timed_out else "failed"
                logger.error("A PDF %s; the renderer's exit code was %s", fault, child.process.returncode)
                raise RenderError(f"Making the PDF {fault}. Nothing was lost: please try again.") from None
            except BaseException:
                # Its late reply must not be taken for the next document.
                self.stop()
                raise
            if child.renders >= self.renders_per_child:
                self.stop()
                self._living_child()
            return pdf

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.stop()

    def _living_child(self) -> _Child:
        if self._child is None or self._child.process.poll() is not None:
            self.stop()
            self._child = _Child()
        return self._child

    @contextmanager
    def _turn(self, deadline: float) -> Iterator[None]:
        with ExitStack() as held:
            for lock, wait_s in (self._queue, 0), (self._lock, max(0, deadline - time.monotonic())):
                if not lock.acquire(timeout=wait_s):
                    raise RenderError("Many PDFs are being made just now. Please try again in a moment.")
                held.callback(lock.release)
            yield


shared = Renderer()
warm_up = shared.warm_up
atexit.register(shared.stop)
os.register_at_fork(after_in_child=shared.forget)
