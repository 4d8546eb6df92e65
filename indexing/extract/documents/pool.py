"""Long-lived parser processes, lent to one thread at a time and replaced when they die."""

import json
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from queue import LifoQueue

from indexing.extract.documents import limits
from indexing.extract.documents.parts import Part

PACKAGE_ROOT = Path(__file__).parents[3]
# A parser handles strangers' files, so it is given none of the service's secrets.
INHERITED_VARIABLES = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "TESSDATA_PREFIX")


class Parser:
    """One process, started when it is first needed."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def parse(self, kind: str, body: bytes, content_type: str) -> list[Part]:
        process = self._running_process()
        assert process.stdin and process.stdout
        parts: list[Part] = []
        try:
            pickle.dump((kind, body, content_type, limits.MAX_SECONDS), process.stdin)
            process.stdin.flush()
            # The process ends itself when its time is up, so this cannot wait for ever.
            while (part := json.loads(process.stdout.readline())) is not None:
                parts.append(part)
        except (BrokenPipeError, json.JSONDecodeError):
            self.stop()
            overran = process.wait() == -signal.SIGALRM
            parts.append(Part(problem="too_large" if overran else "unreadable"))
        except BaseException:
            self.stop()  # or the rest of its reply would be taken for the next file's
            raise
        return parts

    def _running_process(self) -> subprocess.Popen[bytes]:
        if self.process is None or self.process.poll() is not None:
            environment = {k: v for k, v in os.environ.items() if k in INHERITED_VARIABLES}
            self.process = subprocess.Popen(
                [sys.executable, "-m", "indexing.extract.documents.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=PACKAGE_ROOT,
                env=environment | {"OMP_THREAD_LIMIT": "1", "MALLOC_ARENA_MAX": "1"},
                start_new_session=True,
            )
        return self.process

    def stop(self) -> None:
        if self.process:
            with suppress(OSError), self.process:
                os.killpg(self.process.pid, signal.SIGKILL)  # the group holds Tesseract too
            self.process = None


class Pool:
    def __init__(self) -> None:
        self._fill()
        os.register_at_fork(after_in_child=self._fill)  # two parents must not share a parser

    def _fill(self) -> None:
        # Last in, first out: a further process starts only when the others are busy.
        self.idle: LifoQueue[Parser] = LifoQueue()
        for _ in range(limits.PARSER_PROCESSES):
            self.idle.put(Parser())

    def parse(self, kind: str, body: bytes, content_type: str) -> list[Part]:
        parser = self.idle.get()
        try:
            return parser.parse(kind, body, content_type)
        finally:
            self.idle.put(parser)


pool = Pool()
