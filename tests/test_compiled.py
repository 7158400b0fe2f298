"""The cache of compiled kernels never serves old code, and never stops a run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import netsieve

CALLER = """
from netsieve.callee import number
from netsieve.compiled import kernel

@kernel
def answer():
    return number()
"""
CALLEE = "from netsieve.compiled import subroutine\n@subroutine\ndef number():\n    return {}\n"
PROGRAM = "from netsieve.caller import answer as f; print(f(), sum(f.stats.cache_hits.values()))"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "netsieve"
    folder.mkdir()
    shutil.copy(Path(netsieve.__file__).with_name("compiled.py"), folder)
    (folder / "__init__.py").touch()
    (folder / "caller.py").write_text(CALLER)
    (folder / "callee.py").write_text(CALLEE.format(1))
    return folder


def answer_and_cache_hits(package, before=""):
    done = subprocess.run(
        [sys.executable, "-B", "-c", before + PROGRAM],
        cwd=package.parent,
        env=os.environ | {"NUMBA_CACHE_DIR": str(package.parent / "cache"), "PYTHONPATH": ""},
        capture_output=True,
        text=True,
        check=True,
    )
    return tuple(map(int, done.stdout.split()))


def test_a_change_to_a_callee_in_another_file_is_compiled(package):
    assert answer_and_cache_hits(package) == (1, 0)
    assert answer_and_cache_hits(package) == (1, 1)
    (package / "callee.py").write_text(CALLEE.format(2))
    assert answer_and_cache_hits(package) == (2, 0)


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_rebuilt(package, pattern):
    answer_and_cache_hits(package)
    (path,) = package.parent.rglob(pattern)
    path.write_bytes(path.read_bytes()[:10])
    assert answer_and_cache_hits(package) == (1, 0)
    assert answer_and_cache_hits(package) == (1, 1)


def test_a_cache_that_cannot_be_written_is_done_without(package):
    pytest.importorskip("resource")
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)); "
    assert answer_and_cache_hits(package, no_room) == (1, 0)
