import os
import subprocess
import sys

import pytest

PROGRAM = """
from seedlex.runtime.kernels import kernel

@kernel
def double(number):
    return 2 * number

print(double(21))
"""


@pytest.mark.skipif(os.name != "posix", reason="relies on HOME and TMPDIR")
def test_kernels_run_where_neither_the_install_nor_the_home_can_be_written(tmp_path):
    # A file in the place of a folder stops even root.
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    (tmp_path / "program.py").write_text(PROGRAM)
    unset = ("SEEDLEX_CACHE", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment |= {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, tmp_path / "program.py"], env=environment, capture_output=True, text=True)
    assert done.stdout == "42\n", done.stderr
    folder = tmp_path / f"seedlex-{os.getuid()}"
    assert list(folder.rglob("*.nbi"))
    assert folder.stat().st_mode & 0o777 == 0o700
