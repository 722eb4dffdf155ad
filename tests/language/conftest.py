import pytest

from chimp_studio.downloads import fetch
from chimp_studio.text import tagging
from chimp_studio.text.language import catalogue, critic, loading, vocabulary
from tests.language import tiny
from tests.ui.conftest import open_studio  # noqa: F401


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    return tiny.publish(folder), folder


@pytest.fixture(scope="session")
def language_home(tmp_path_factory):
    """Apart from the home of the other tests, which must find no language model."""
    return tmp_path_factory.mktemp("language")


@pytest.fixture
def offered(published, monkeypatch):
    """The tiny model takes the place of the real one, but has not been downloaded."""
    monkeypatch.setattr(catalogue, "STANDARD", published[0])
    monkeypatch.setitem(catalogue.BY_MODEL, "language", published[0])
    monkeypatch.setattr(vocabulary, "english_words", lambda _: {w: tagging.tags_of(w) for w in tiny.WORDS})
    # The published critic reads the state of another model. This one reads only likelihoods.
    monkeypatch.setattr(critic, "weights_for", lambda _: tiny.CRITIC)
    return published


@pytest.fixture
def model(offered, language_home, monkeypatch):
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(language_home))
    fetch(*offered)
    return loading.load(offered[0])
