import json
import stat

import pytest

from tests.support.service import Install

pytestmark = pytest.mark.faults


def test_a_restored_backup_has_the_same_people_keys_and_results(
    install, crawled, website, tmp_path
):
    file = tmp_path / "backup.zip"
    key = install.run("create_key", "--agency", crawled.handle).strip()
    install.run("takedown", crawled.urls[0], "--reason", "Withdrawn")
    link = install.run("login_link", f"{crawled.handle}@example.gov").strip()
    session = install.get(link.removeprefix(install.url), allow_redirects=False).cookies
    results = install.found(crawled.site, "otter page")
    website.crawl_a_part()
    install.run("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "not empty" in install.attempt("restore", file).stderr
    members = json.loads(install.run("list", "members", "--json"))
    install.stop()

    with Install(tmp_path / "restored") as restored:
        (cut := tmp_path / "cut.zip").write_bytes(file.read_bytes()[:-100])
        assert "damaged" in restored.attempt("restore", cut).stderr
        restored.run("restore", file)
        restored.up().run("status", "--wait")
        assert restored.found(crawled.site, "otter page") == results
        assert sorted(results) == crawled.urls[1:]
        assert sorted(restored.found(website.site, "otter")) == website.urls
        assert json.loads(restored.run("list", "members", "--json")) == members
        assert restored.get("/admin/", cookies=session, allow_redirects=False).status_code == 200
        bearer = {"Authorization": f"Bearer {key}"}
        assert restored.get("/api/v2/guide/external_content/sources", headers=bearer).ok
