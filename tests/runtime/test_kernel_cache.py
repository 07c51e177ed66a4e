import importlib

from seedlex.runtime import kernel_cache

MODULE = """
from seedlex.runtime.kernels import kernel

STEP = None  # stands for a helper in another file


@kernel
def following(number):
    return number + STEP
"""


def test_an_upgrade_of_shared_code_compiles_an_unchanged_kernel_again(tmp_path, monkeypatch):
    (tmp_path / "counting.py").write_text(MODULE)

    def result(step, shared_code):
        monkeypatch.setattr(kernel_cache, "_shared_code_hash", lambda: shared_code)
        monkeypatch.syspath_prepend(tmp_path)
        module = importlib.reload(importlib.import_module("counting"))
        module.STEP = step
        return module.following(0)

    assert result(1, "first") == 1
    assert result(2, "first") == 1
    assert result(2, "second") == 2
