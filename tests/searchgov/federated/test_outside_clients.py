"""Programs that we did not write, against a real server."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from django.db import connection

from indexing.index.writer import send_changes

DOCS = Path(__file__).parents[3] / "docs" / "federated-search.md"
NODE_JOB = """
const zendesk = require("node-zendesk").createClient({
  username: "sync@example.gov", token: process.env.KEY, endpointUri: `${process.env.BASE}/api/v2`,
});
const records = ["guide", "external_content", "records"];
const client = zendesk.users;  // any of its clients has the generic calls
client.jsonAPINames = ["records", "record"];
(async () => {
  const { result: made } = await client.post([...records], { record: JSON.parse(process.argv[1]) });
  await client.put([...records, made.id], { record: { title: "Changed" } });
  console.log(JSON.stringify(await client.getAll([...records])));
})();
"""


@pytest.fixture
def run(live_server, job, tmp_path):
    def run(*command):
        environment = os.environ | {"BASE": live_server.url, "KEY": job.secret}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, text=True, capture_output=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_node_zendesk_writes_lists_and_pages(job, run):
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    run("npm", "install", "--prefix=.", "--ignore-scripts", "--no-audit", "node-zendesk@6.0.1")
    job.bulk([job.record(str(n)) for n in range(250)])
    listed = json.loads(run("node", "-e", NODE_JOB, json.dumps(job.record("250"))))
    assert [record["external_id"] for record in listed] == [str(n) for n in range(251)]
    assert listed[-1]["title"] == "Changed"


def test_the_walk_through_finds_its_record(job, run):
    job.type.delete()
    finished = threading.Event()

    def worker():
        while not finished.wait(0.1):
            send_changes()
        connection.close()

    (thread := threading.Thread(target=worker)).start()
    try:
        output = run("bash", "-ec", re.search("```bash\n(.*?)```", DOCS.read_text(), re.S)[1])
    finally:
        finished.set()
        thread.join()
    assert '"title":"Kayaking for beginners"' in output


def test_schemathesis_finds_no_server_error(job, site, run, live_server, tmp_path):
    # Real ids and addresses, so that many requests get past the look-ups and are stored.
    real = {"path.site": "parks", "query.site": "parks", "body.best_bet.url": "example.gov"}
    for name in ("url", "source_id", "type_id"):
        real[f"body.record.{name}"] = real[f"body.records[*].{name}"] = job.record("a")[name]
    lines = ["[parameters]", *(f'"{name}" = "{value}"' for name, value in real.items())]
    lines += ["[[operations]]", 'include-operation-id = "update_record"']
    lines += [f'parameters = {{ "path.id" = "{job.push("a")["id"]}" }}']
    (tmp_path / "schemathesis.toml").write_text("\n".join(lines))
    report = run(
        Path(sys.executable).with_name("schemathesis"),
        *("run", f"{live_server.url}/api/openapi.json", f"--url={live_server.url}"),
        *("--include-path-regex=^/(api/v2/guide|oauth)/", f"-HAuthorization: Bearer {job.secret}"),
        *("--checks=not_a_server_error,response_schema_conformance", "--phases=fuzzing"),
        *("--seed=1", "--max-examples=5", "--generation-database=none", "--no-color"),
        *("--suppress-health-check=all", "--no-shrink"),
    )
    assert "Tested: 23" in report
