from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from hypothesis import settings

from seedlex.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        needed = [module for marker in item.iter_markers("extras") for module in marker.args]
        if missing := [module for module in needed if not find_spec(module)]:
            item.add_marker(pytest.mark.skip(reason=f"needs {', '.join(missing)}, which the dev extra installs"))


@pytest.fixture(autouse=True, scope="session")
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEEDLEX_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def cli(capfd):
    """Run the command in this process and give its exit code, standard output and standard error."""

    def run(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        out, err = capfd.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
