import shutil
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from indexing import store
from indexing.crawl import control, ending
from indexing.index.writer import send_changes
from ranking import changes
from ranking.meaning import model, nearest, queue
from ranking.meaning.encoder import FILES
from ranking.meaning.nearest import compare
from ranking.models import Passage, SentenceModel
from ranking.profile import site_profile
from ranking.request import SearchRequest
from ranking.scope import Scope
from ranking.search import search
from tenants.addresses import Address
from tenants.models import Takedown
from tests.support import build

MODEL = "Xenova/all-MiniLM-L6-v2"
DOGS = {"title": "Dogs", "body": "Keep your dog on a leash on every trail."}
FEES = {"title": "Entrance fees", "body": "Admission is twenty dollars for each vehicle."}
QUESTION = "can I bring my puppy hiking"


@pytest.fixture(autouse=True)
def meaning_on(settings, site):
    settings.MODEL = MODEL


def embedded(crawler, pages, **fields):
    made = build.indexed(crawler, pages, **fields)
    queue.embed_pages()
    assert (queue.backlog(), model.model_problem()) == (0, "")
    return [page.pk for page in made]


def comparison(text=QUESTION, **scope):
    return compare(Scope(site_profile("parks"), **{"language": "en", **scope}), text)


def found(text):
    hits = search(SearchRequest(site_profile("parks"), text)).hits
    return [hit.url.removeprefix("https://www.example.gov") for hit in hits]


def test_a_page_is_found_by_meaning_once_embedded_and_nonsense_finds_nothing(crawler):
    [dogs] = build.indexed(crawler, {"/dogs": DOGS})
    assert comparison() is None
    [fees] = embedded(crawler, {"/fees": FEES})
    [late] = build.indexed(crawler, {"/late": DOGS})
    assert comparison().nearest(40) == [dogs.pk]
    near, far, unknown = comparison().cosines([dogs.pk, fees, late.pk])
    assert near > nearest.MIN_COSINE > far
    assert np.isnan(unknown)
    assert comparison("xqzv wkjh").nearest(40) == []


def test_only_changed_text_is_embedded_again_and_a_deleted_page_loses_its_vectors(
    crawler, monkeypatch
):
    dogs, fees = embedded(crawler, {"/dogs": DOGS, "/fees": FEES})
    encode_some, asked = queue.encode_some, []
    monkeypatch.setattr(queue, "encode_some", lambda *a: asked.extend(a[2]) or encode_some(*a))
    embedded(crawler, {"/dogs": DOGS, "/fees": FEES | {"body": "Free."}})
    assert asked == ["Entrance fees. Free."]
    store.withdraw([dogs])
    send_changes()
    assert set(Passage.objects.values_list("page_id", flat=True)) == {fees}
    assert comparison().nearest(40) == []
    queue.embed_pages()
    assert np.isnan(comparison().cosines([dogs])).all()


def test_nearer_pages_outside_the_scope_or_its_limits_do_not_crowd_out_those_inside(crawler):
    ideal = {"title": QUESTION}
    roads = build.crawler(build.agency("Roads"), "https://www.example.gov/")
    build.indexed(roads, {"/private": ideal})
    build.indexed(crawler, {"/staff": ideal}, user_segment="staff")
    build.indexed(crawler, {f"https://other.gov/{n}": ideal for n in range(50)} | {"/down": ideal})
    best, dogs = embedded(crawler, {"/best": ideal, "/rules/dogs": DOGS})
    Takedown.objects.create(url="https://www.example.gov/down")
    assert comparison().nearest(2) == [best, dogs]
    assert comparison(within=((Address("www.example.gov", "/rules"),),)).nearest(1) == [dogs]


def test_during_a_crawl_pages_wait_for_company_but_not_for_long(crawler, monkeypatch):
    control.start(crawler, "a test")
    build.indexed(crawler, {"/dogs": DOGS})
    queue.embed_pages()
    assert queue.backlog() == 1
    monkeypatch.setattr(queue, "GATHER_FOR", timedelta(0))
    queue.embed_pages()
    assert queue.backlog() == 0


def test_the_end_of_a_crawl_wakes_the_embedder_for_the_pages_that_waited(crawler, monkeypatch):
    crawl, woken = control.start(crawler, "a test"), []
    build.indexed(crawler, {"/dogs": DOGS})
    monkeypatch.setattr(changes, "wake", woken.append)
    ending.settle(crawl)
    assert woken == [queue.embed_pages]


def test_a_model_loaded_ahead_is_the_one_that_searches_use(crawler):
    [dogs] = embedded(crawler, {"/dogs": DOGS})
    nearest.load_model()
    (model.folder_of(model.current()) / "network").write_text("no longer a model")
    assert comparison().nearest(1) == [dogs]


def test_the_model_keeps_no_telemetry_for_its_maker(crawler, monkeypatch, tmp_path):
    embedded(crawler, {"/dogs": DOGS})
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    embedded(crawler, {"/fees": FEES})
    assert not list(tmp_path.rglob("Microsoft"))


def test_a_large_scope_is_shortlisted_without_losing_the_nearest(crawler, monkeypatch):
    monkeypatch.setattr(nearest, "SHORTLIST", 5)
    others = {f"/{n}": {"title": f"Tax form {n}"} for n in range(40)}
    *_, dogs = embedded(crawler, others | {"/dogs": DOGS})
    assert comparison().nearest(1) == [dogs]


def test_a_language_that_the_model_does_not_know_is_left_alone(crawler):
    embedded(crawler, {"/perros": {"title": "Perros", "language": "es"}})
    assert not Passage.objects.exists()
    assert comparison(language="es") is None


def test_a_model_that_cannot_be_had_is_reported_and_tried_again_later(crawler, settings, tmp_path):
    embedded(crawler, {"/dogs": DOGS})
    (tmp_path / "good/onnx").mkdir(parents=True)
    for name, path in FILES.items():
        shutil.copy(model.folder_of(model.current()) / name, tmp_path / "good" / path)
    settings.MODEL = str(tmp_path / "chosen")
    queue.embed_pages()
    assert "No such file" in model.model_problem()
    assert queue.backlog() == 0
    build.indexed(crawler, {"/fees": FEES})
    assert comparison() is None

    (tmp_path / "good").rename(settings.MODEL)
    SentenceModel.objects.update(failed_at=timezone.now() - model.RETRY_AFTER)
    embedded(crawler, {})
    assert len(comparison().nearest(40)) == 1


def test_a_hub_that_lacks_the_model_leaves_keyword_search_working(
    crawler, settings, serve, monkeypatch
):
    monkeypatch.setenv("HF_ENDPOINT", serve({}).url.rstrip("/"))
    settings.MODEL = "nobody/nothing"
    build.indexed(crawler, {"/dogs": DOGS})
    queue.embed_pages()
    assert "nobody/nothing" in model.model_problem()
    assert queue.backlog() == 0
    assert found("leash") == ["/dogs"]


def test_search_finds_by_meaning_alone_and_still_obeys_its_filters(crawler):
    build.indexed(crawler, {"/dogs": DOGS, "/fees": FEES})
    assert found(QUESTION) == []
    queue.embed_pages()
    assert found(QUESTION) == found(f"{QUESTION} \ud800") == ["/dogs"]
    assert found(f"{QUESTION} filetype:pdf") == found(f"{QUESTION} -leash") == []


def test_another_machine_answers_without_meaning_while_it_fetches_the_model(crawler, monkeypatch):
    [dogs] = build.indexed(crawler, {"/dogs": DOGS})
    queue.embed_pages()
    folder, started = model.folder_of(model.current()), []
    shutil.rmtree(folder)
    monkeypatch.setattr(nearest, "_start_installing", started.append)
    assert comparison() is None
    queue.encode_some(MODEL, *started, [])
    assert comparison().nearest(40) == [dogs.pk]


def test_with_meaning_off_nothing_waits(crawler, settings):
    settings.MODEL = "off"
    build.indexed(crawler, {"/dogs": DOGS})
    assert (queue.backlog(), model.model_problem(), comparison()) == (0, "", None)
