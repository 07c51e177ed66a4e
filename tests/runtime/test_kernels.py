import importlib
import os
import subprocess
import sys

from seedlex.runtime import kernels

MODULE = """
from seedlex.runtime.kernels import kernel

STEP = None  # stands for a helper in another file


@kernel
def following(number):
    return number + STEP
"""

PROGRAM = r"""
import seedlex
from seedlex.text.corpus import Corpus

texts = [
    "Mr. Li's room was not clean, quiet or good. I wish it were nice, but it's very dirty!",
    "<p>Caf&eacute; &amp; bar: #NotGood @good www.good.com/good</p><br>No g00d :( \U0001f621",
    "\u623f\u95f4\u5e72\u51c0 cafe\u0301 check-in l'eau " + "good " * 70,
]
poles = {"up": ["good", "clean", "quiet", "nice", "caf*", "\u5e72\u51c0", "check in"], "down": ["dirty", ":("]}
rows = [{"term": term, "category": pole, "dimension": "way"} for pole in poles for term in poles[pole]]
matcher = seedlex.Matcher(seedlex.Lexicon(rows), language="en", variants=True)
print(matcher.match(texts, show=["value", "clause"]).rows(), matcher.find(texts[1]))
print(matcher.score(texts, unit="sentence").rows(), matcher.classify(texts).rows())
corpus = Corpus.from_texts(texts)
print(corpus.digest, corpus.sample.rows())
"""


def test_an_upgrade_of_shared_code_compiles_an_unchanged_kernel_again(tmp_path, monkeypatch):
    (tmp_path / "counting.py").write_text(MODULE)

    def result(step, shared_code):
        monkeypatch.setattr(kernels, "_shared_code_hash", lambda: shared_code)
        monkeypatch.syspath_prepend(tmp_path)
        module = importlib.reload(importlib.import_module("counting"))
        module.STEP = step
        return module.following(0)

    assert result(1, "first") == 1
    assert result(2, "first") == 1
    assert result(2, "second") == 2


def test_without_compiling_the_results_are_the_same():
    def printed(disable_jit):
        environment = os.environ | {"NUMBA_DISABLE_JIT": disable_jit}
        command = [sys.executable, "-X", "utf8", "-W", "error::RuntimeWarning", "-c", PROGRAM]
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert printed("1") == printed("0") != ""
