"""The product as real processes, driven through its commands and its public API."""

import csv
import email
import email.policy
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import requests

from searchgov.embedded.data_folder import DataFolder
from searchgov.embedded.supervisor import free_port

SEARCHGOV = [sys.executable, "-m", "searchgov"]
PATIENCE = 300  # seconds, for a busy machine


def eventually(look, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(requests.ConnectionError, psutil.NoSuchProcess):
            if found := look():
                return found
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)


class Install:
    """One data folder, and the programs started on it."""

    def __init__(self, path, **settings):
        self.folder, self.port, self.programs = DataFolder(path), free_port(), []
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {"SEARCHGOV_DATA_DIR": str(path), "WEB_CONCURRENCY": "2"}
        self.environment |= settings
        del self.environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
        self.output = self.folder.path.with_suffix(".out")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self, *arguments):
        with self.output.open("a") as output:
            command = [*SEARCHGOV, *map(str, arguments)]
            program = psutil.Popen(command, env=self.environment, stdout=output, stderr=output)
        self.programs.append(program)
        return program

    def up(self, *flags):
        program = self.start("up", "--port", self.port, *flags)
        eventually(lambda: program.poll() is not None or self.get("/healthz").ok)
        assert program.poll() is None, self.output.read_text()
        return self

    def processes(self):
        running = [program for program in self.programs if program.poll() is None]
        return [one for program in running for one in (program, *program.children(recursive=True))]

    def child(self, name):
        return psutil.Process(self.folder.read("processes")[name][0])

    def stop(self):
        for program in reversed(self.programs):
            if program.poll() is None:
                program.terminate()
                program.wait(PATIENCE)

    def kill(self):
        """As a power cut would, except that written files survive."""
        doomed = self.processes()
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for process in doomed:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(number)
        for program in self.programs:
            program.wait(PATIENCE)

    def attempt(self, *arguments):
        command = [*SEARCHGOV, *map(str, arguments)]
        options = {"capture_output": True, "text": True, "timeout": 3 * PATIENCE}
        return subprocess.run(command, env=self.environment, **options)

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def add_site(self, handle, url, delay=0):
        owner = ["--agency", handle, "--owner", f"{handle}@example.gov"]
        flags = ["--vouch", "--delay", delay, "--json"]
        return json.loads(self.run("add_site", handle, url, *owner, *flags))

    def report(self, handle, *flags):
        """Crawls, and gives each address's outcome."""
        file = self.output.with_suffix(".csv")
        self.run("crawl", handle, "--report", file, *flags)
        return outcomes(file.read_text("utf-8-sig"))

    def get(self, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.get(self.url + path, timeout=30, **options)

    def search(self, site, query, **more):
        given = {"affiliate": site["handle"], "access_key": site["access_key"], "query": query}
        return self.get("/api/v2/search/i14y", params=given | more)

    def found(self, site, query):
        """Every address that the search gives."""
        urls = []
        while True:
            reply = self.search(site, query, limit=50, offset=len(urls))
            assert reply.ok, reply.text
            urls += (more := [hit["url"] for hit in reply.json()["web"]["results"]])
            if len(more) < 50:
                return urls

    def reports(self, to):
        """The outcomes in each crawl report that was mailed to this address."""
        texts = (file.read_bytes() for file in self.folder.path.glob("mail/*"))
        parts = (part for text in texts for part in text.split(b"\n" + b"-" * 79 + b"\n"))
        mails = (email.message_from_bytes(part, policy=email.policy.default) for part in parts)
        files = (file for mail in mails if mail["To"] == to for file in mail.iter_attachments())
        return [outcomes(file.get_payload(decode=True).decode("utf-8-sig")) for file in files]


def outcomes(report):
    return sorted((row["url"], row["outcome"]) for row in csv.DictReader(report.splitlines()))
