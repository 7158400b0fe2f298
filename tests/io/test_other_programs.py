"""Reading and writing inside other people's programs."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import netsieve as ns
from netsieve.io import check_output

linux = pytest.mark.skipif(sys.platform != "linux", reason="forks, kills or caps as Linux does")


def run(code, folder, **environment):
    command = [sys.executable, "-W", "ignore", "-c", f"if True:{code}"]
    options = {"cwd": folder, "env": os.environ | environment, "timeout": 120}
    return subprocess.run(command, capture_output=True, text=True, **options)


@linux
def test_a_forked_pool_reads_and_writes(saved, tmp_path):
    saved("from,to\n" + "".join(f"n{i},m{i // 2}\n" for i in range(10_000)), "a.csv")
    code = """
        import multiprocessing, sys, netsieve as ns
        def work(name):
            try:
                ns.write("a.csv", name) if name != "a.parquet" else None
                return ns.read(name).n_links
            except ns.InputError as error:
                return "spawn" in str(error)
        ns.to_frame(ns.read("a.csv")).write_parquet("a.parquet")
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.map(work, ["b.csv", "b.txt", "b.gexf", "b.net", "a.parquet"]))
    """
    assert run(code, tmp_path).stdout == "[10000, 10000, 10000, 10000, True]\n"


@linux
def test_the_next_write_removes_what_a_killed_writer_left(tmp_path):
    code = """
        import os, netsieve.io
        with netsieve.io.atomic_path("a.txt") as path:
            path.write_text("half")
            netsieve.io.remove_abandoned(path.parent)
            os.kill(os.getpid(), 9)
    """
    run(code, tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["half"]
    ns.write([(1, 2)], tmp_path / "b.txt")
    assert [file.name for file in tmp_path.iterdir()] == ["b.txt"]


def test_outputs_are_checked_without_a_trace(saved, tmp_path):
    file = saved("1 2\n")
    check_output(tmp_path / "new" / "a.csv", inputs=[file])
    check_output(tmp_path / "study", folder=True)
    assert list(tmp_path.iterdir()) == [file]
    for path, folder, message in [
        (file, False, "is the input"),
        (file, True, "is a file"),
        (tmp_path, False, "is a folder"),
        (file / "a.csv", False, "cannot write"),
        (tmp_path / ("x" * 300), False, "cannot write"),
    ]:
        with pytest.raises(ns.InputError, match=message):
            check_output(path, inputs=[file], folder=folder)


@linux
def test_casts_that_do_not_fit_in_memory_name_the_remedy(saved, tmp_path):
    code = """
        import resource, numpy as np, netsieve as ns
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        for size in (30_000, 10_000):
            cast = ns.Interactions(np.arange(size, dtype=np.int32), np.array([0, size]))
            try:
                ns.Network(range(size), cast).graph
            except ns.InputError as error:
                print("fit in memory" in str(error) and "--two-mode" in str(error))
    """
    assert run(code, tmp_path, OPENBLAS_NUM_THREADS="1").stdout == "True\nTrue\n"


def test_a_long_list_is_written_as_a_short_one_is(tmp_path):
    rows = np.tile([[0, -9], [2**63 - 1, 100]], (40_000, 1))
    ns.write(rows, file := tmp_path / "a.txt")
    assert file.read_text().endswith("target\n" + "".join(f"{a}\t{b}\n" for a, b in rows))


def test_the_kernels_stay_within_their_arrays(tmp_path):
    code = """
        import random, numpy as np
        from netsieve.io.kernels import number_by_hashing
        from netsieve.io.integers import scan_integers
        rng = random.Random(1)
        for _ in range(20_000):
            text = bytes(rng.choices(b"0119 \\t\\r\\n\\n,#%x", k=rng.randrange(12)))
            scan_integers(text, rng.choice(" ,\\t"))
        for size in (0, 1, 2048, 2049, 50_000):
            values = np.random.default_rng(size).integers(2**63 - 1, size=size)
            assert (number_by_hashing(values)[1] == np.arange(size)).all()
    """
    done = run(code, Path.cwd(), NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=str(tmp_path))
    assert done.returncode == 0, done.stderr
