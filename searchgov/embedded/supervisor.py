"""Starts child processes, restarts one that dies, and leaves none behind."""

import ctypes
import fcntl
import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import psutil
from django.core.management import CommandError

from searchgov.embedded.data_folder import DataFolder

log = logging.getLogger(__name__)

START_SECONDS = 120
MAX_LOG_BYTES = 10 * 2**20
PR_SET_PDEATHSIG = 1


@dataclass
class Service:
    name: str
    command: Sequence[str | Path]
    is_ready: Callable[[], bool] = lambda: True
    environment: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)  # for Popen
    stop_signal: int = signal.SIGTERM
    stop_seconds: float = 10
    # For a service whose data can be made again:
    has_data: Callable[[], bool] = lambda: True  # asked all the time
    reads_data: Callable[[], bool] = lambda: True  # asked once it is ready
    discard_data: Callable[[], None] | None = None


def free_port(preferred: int = 0) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", preferred))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Supervisor:
    """Holds the data folder while it is entered, and stops its children when it is left."""

    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self._children: dict[str, tuple[Service, subprocess.Popen]] = {}

    def __enter__(self) -> Self:
        self._lock = (self.folder.path / "lock").open("w")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(f"searchgov is already running on {self.folder.path}.") from None
        # A copy of a folder lists the processes of the original, which may be running still.
        stat = self.folder.path.stat()
        identity = {"device": stat.st_dev, "inode": stat.st_ino}
        if self.folder.read("identity") != identity:
            self.folder.write("processes", {})
            self.folder.write("identity", identity)
        self._kill_leftovers()  # of a supervisor that was killed
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
        self._lock.close()

    def stop(self) -> None:
        for service, process in reversed(self._children.values()):
            process.send_signal(service.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                process.wait(service.stop_seconds)
            self._kill_leftovers(service.name)
        self._children.clear()

    def start(self, service: Service) -> None:
        is_running = self._try(service)
        if not is_running and service.discard_data:
            log.warning("%s cannot use its data, which will be made again", service.name)
            service.discard_data()
            is_running = self._try(service)
        if not is_running:
            said = self._log_file(service).read_text(errors="replace").splitlines()[-10:]
            raise CommandError("\n".join([f"{service.name} did not start. It said:", *said]))

    def tend(self) -> bool:
        """Restart what has died, and trim the logs. Returns whether anything was restarted."""
        restarted = False
        for service, process in list(self._children.values()):
            self._trim(self._log_file(service))
            if process.poll() is None and service.has_data():
                continue
            log.warning("Restarting %s (exit code %s)", service.name, process.returncode)
            self._kill_leftovers(service.name)
            process.wait()
            try:
                self.start(service)
            except CommandError as error:
                log.error("%s", error)
            restarted = True
        return restarted

    def _try(self, service: Service) -> bool:
        process = self._spawn(service)
        deadline = time.monotonic() + START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            if service.is_ready():
                if service.reads_data():
                    return True
                break
            time.sleep(0.05)
        self._kill_leftovers(service.name)
        return False

    def _trim(self, file: Path) -> None:
        """Keeps one older part. The child appends, so its next line starts the emptied file."""
        with suppress(OSError):  # a full disk or a deleted log must not stop the service
            if file.stat().st_size > MAX_LOG_BYTES:
                shutil.copyfile(file, file.with_suffix(".log.1"))
                os.truncate(file, 0)

    def _log_file(self, service: Service) -> Path:
        return self.folder.path / "logs" / f"{service.name}.log"

    def _spawn(self, service: Service) -> subprocess.Popen:
        ours = {"SEARCHGOV_DATA_DIR": str(self.folder.path)}
        self._log_file(service).parent.mkdir(exist_ok=True)
        with self._log_file(service).open("a") as output:
            process = subprocess.Popen(
                service.command,
                env=os.environ | ours | service.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # Ctrl-C reaches us alone, and we stop them in order
                preexec_fn=_on_parent_death(service.stop_signal),
                **{"cwd": self.folder.path, **service.options},
            )
        self._children[service.name] = service, process
        started = {
            name: [child.pid, psutil.Process(child.pid).create_time()]
            for name, (_, child) in self._children.items()
            if child.returncode is None
        }
        self.folder.write("processes", started)
        return process

    def _kill_leftovers(self, only: str = "") -> None:
        """Each child leads a session, which all that it started belongs to."""
        for name, (pid, started) in self.folder.read("processes").items():
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(pid).create_time() != started:
                    continue  # the number now belongs to another program
            if only in ("", name):
                _kill_session(pid, started)


def _kill_session(leader: int, started: float) -> None:
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if os.getsid(process.pid) == leader and started >= psutil.boot_time():
                found += [process, *process.children(recursive=True)]
    for process in found:
        with suppress(psutil.Error):
            process.kill()
    deadline = time.monotonic() + 5
    while time.monotonic() < deadline and any(map(_is_alive, found)):
        time.sleep(0.02)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _on_parent_death(stop_signal: int) -> Callable[[], Any] | None:
    if sys.platform != "linux":
        return None  # the next start clears up instead
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(PR_SET_PDEATHSIG, stop_signal)
