"""A crawl that is interrupted ends with the index and the report of one that was not."""

import psycopg
import pytest

from tests.support.service import eventually

pytestmark = pytest.mark.faults


def crawling_worker(install):
    with psycopg.connect(install.folder.database_url) as database:
        [port] = database.execute(
            "SELECT client_port FROM pg_locks JOIN pg_stat_activity USING (pid)"
            " WHERE locktype = 'advisory' GROUP BY 1 HAVING count(*) > 1"
        ).fetchone()
    workers = install.child("workers").children()
    return next(one for one in workers if port in [c.laddr.port for c in one.net_connections()])


def test_the_crawling_worker_is_killed(install, website):
    website.crawl_a_part()
    crawling_worker(install).kill()
    eventually(website.reports, seconds=50)  # with no command to hurry it
    website.assert_undisturbed()


def test_every_idle_process_of_the_cluster_is_killed(install, website):
    website.crawl_a_part()
    busy = crawling_worker(install)
    for process in install.child("workers").children():
        if process != busy:
            process.kill()
    website.assert_undisturbed()


def test_the_whole_service_is_killed(install, website):
    website.crawl_a_part()
    install.kill()
    install.up()
    website.assert_undisturbed()


@pytest.mark.parametrize("name", ["postgres", "meilisearch", "workers", "web"])
def test_a_child_that_dies_is_restarted(install, website, name):
    website.crawl_a_part()
    dead = install.child(name)
    dead.kill()
    eventually(lambda: install.child(name) != dead and install.get("/healthz").ok)
    website.assert_undisturbed()


def test_no_search_fails_once_postgres_is_back(install, crawled):
    for _ in range(30):  # so that every web thread has a connection to lose
        install.search(crawled.site, "otter")
    dead = install.child("postgres")
    dead.kill()
    eventually(lambda: install.attempt("list", "sites").returncode == 0 and not dead.is_running())
    assert {install.search(crawled.site, "otter").status_code for _ in range(30)} == {200}
