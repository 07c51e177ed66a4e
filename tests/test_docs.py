import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from seedlex.cli.main import COMMANDS, DESCRIPTION

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
WITH_EXAMPLES = [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))]
EXTRA = re.compile(r"^(?:from|import) (spacy|sklearn|pyspark)\b", re.MULTILINE)


def name(page):
    return page.stem


def with_extras(page):
    extras = EXTRA.findall(page.read_text("utf-8"))
    return pytest.param(page, marks=[pytest.mark.extras(*dict.fromkeys(extras))] if extras else [])


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are shell scripts")
@pytest.mark.parametrize("page", [with_extras(page) for page in WITH_EXAMPLES], ids=name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    program = ["import subprocess"]
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        program.append(code if language == "python" else f"subprocess.run(['bash', '-ec', {code!r}], check=True)")
    (tmp_path / "page.py").write_text("\n".join(program), "utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "SPARK_LOCAL_IP": "127.0.0.1"}
    done = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.extras("pyspark", "sklearn", "spacy")
def test_the_reference_is_current():
    page = runpy.run_path(str(ROOT / "scripts/build_reference.py"))["api_page"]()
    assert (ROOT / "docs/api.md").read_text("utf-8") == page, "run: python scripts/build_reference.py"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_an_example(command):
    assert any(f"seedlex {command} " in page.read_text("utf-8") for page in PAGES)


def test_the_help_names_every_guide():
    guides = {guide.relative_to(ROOT).as_posix() for guide in (ROOT / "docs/guides").iterdir()}
    assert set(re.findall(r"docs/\S+\.md", DESCRIPTION)) == guides
