from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest

import seedlex

LEXICON = """\
term,category,dimension,weight,confidence,status,count,evidence,note
great,good,tone,1,1,seed,,,
clean,good,tone,1,0.9,learned,,like great,mine
great food,good,tone,1,0.5,learned,,like great,
delight,good,tone,1,0.8,learned,,like great,
delights,good,tone,1,0.95,learned,,like great,
noisy,good,tone,1,0.2,learned,,like great,
awful,bad,tone,-1,1,seed,,,
dirty,bad,tone,-1,0.7,learned,,like awful,
"""
TEXTS = [
    "We came late. The room was noisy, but clean. We left early.",
    "Great food and a noisy <script>ran = 1</script> bar.",
    "A great delight: the cakes are delights.",
    "Awful, dirty and noisy.",
    "We ordered soup, and the order was great food. They ordered us out.",
    None,
]


class Client:
    """Talks to a review server as the page does."""

    def __init__(self, url, coder=None):
        address, token = url.split("#")
        self.identity = {"tab": str(id(self)), "coder": coder}
        self.http = httpx.Client(
            base_url=address, headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=120
        )
        self.load()

    def load(self):
        self.state = self.http.get("api/state", params={"tab": self.identity["tab"]}).raise_for_status().json()
        self.revision = self.state["revision"]
        return {row["id"]: row for row in self.state["rows"]}

    def send(self, action, **change):
        return self.http.post("api/edit", json={"action": action, "revision": self.revision, **self.identity, **change})

    def edit(self, action, **change):
        response = self.send(action, **change)
        assert response.status_code == 200, response.text
        self.revision = response.json()["revision"]
        return response.json()

    def ask(self, what, **body):
        response = self.http.post(f"api/{what}", json=self.identity | body)
        assert response.status_code == 200, response.text
        return response.json()

    def uses(self, term):
        return self.ask("uses", term=term)

    def grow(self, category=None):
        self.ask("grow", category=category)
        return self.edit("grow")


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "lexicon.csv"
    path.write_text(LEXICON)
    return path


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(path, texts=TEXTS, **options):
            options = {"browser": False, "vectors": "corpus", **options}
            return stack.enter_context(seedlex.review(path, texts, **options))

        yield start


@pytest.fixture
def connect():
    with ExitStack() as stack:

        def open_client(url, coder=None):
            client = Client(url, coder)
            stack.callback(client.http.close)
            return client

        yield open_client


@pytest.fixture
def held_open(monkeypatch):
    """Within this, no file can be replaced, as on Windows while Excel has it open."""

    def refuse(*_):
        raise PermissionError(13, "The file is being used by another process")

    @contextmanager
    def hold(only=None):
        replace = Path.replace
        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", lambda new, old: refuse() if only in (None, old) else replace(new, old))
            yield

    return hold


@pytest.fixture
def saved():
    """A lexicon file's statuses, by category and term."""

    def read(path):
        table = seedlex.Lexicon.load(path).table
        return {(row["category"], row["term"]): row["status"] for row in table.to_dicts()}

    return read
