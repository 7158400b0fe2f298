import gzip
import os
import random
import re
import subprocess
import sys

import openpyxl
import polars as pl
import pytest

import netsieve as ns
from netsieve.io import read_values_or_network, summarize
from tests.io.views import INPUTS

ROUNDS = int(os.environ.get("NETSIEVE_FUZZ_ROUNDS", "150"))
SEEDS = {path.name: path.read_bytes() for path in INPUTS.iterdir() if "_" in path.name} | {
    **{name: (INPUTS / name).read_bytes() for name in ("islands.mtx", "spells.gexf")},
    "weights.graph": b"% c\n3 2 11\n1 2 5\n1 1 5 3 2\n1 2 2\n",
    "matrix.net": b"*Vertices 2\n*Matrix\n0 1\n1 0\n*Edges\n1 2 0.5\n",
    "matrix.csv": b",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n",
    "log.txt": b"% bip\n1 2 1.5 1082040961\n2 3 2 1082040962\n",
    "dates.csv": b"Source,Target,Type,time,netsieve\na,b,Directed,2024-01-02,escaped\nc,,Node,,\n",
    "marked.txt": b"# netsieve: escaped text\n# node\t&#10;\n# source\ttarget\n1\t2\n",
    "small.gexf": b'<gexf><graph><nodes><node id="0" label="a"/></nodes>'
    b'<edges><edge source="0" target="0" weight="2" start="5"/></edges></graph></gexf>',
    "a.sif": b"a\tpp\tb\tc\nd\n",
    "a.adjlist": b"a: b c\nb: d\n",
    "full.dl": b"dl nr=2 nc=2 nm=1 diagonal=present\nlabels embedded\ndata:\na b\na 0 1\nb 2 0\n",
    "list.dl": b'dl n=3 format=edgelist1\nlabels:\na,"b c",d\ndata:\n1 2 3\n2 3\n',
    "out.bip": b"% bip dynamic\n% 2 3 3\n1 2 +1 5\n1 2 -1 6\n2 2 1 7\n",
    "events.csv": b",x,y,z\na,1,0,1\nb,0,1,1\n",
    "both.csv": b"Source,Target,Source: k,Target: k,Type\na,b,1,2,Directed\nc,,3,,Node\n",
    "known.txt": b'# netsieve: casts\n# attributes\t"crawled"\n# node\t1\ttrue\n1\t1\t1\n',
    "project.paj": b"*Vertices 2 1\n*Edges\n1 2\n*Vector v\n*Vertices 2\n.5\n2\n",
    "keys.graphml": b'<graphml><key id="k" for="all" attr.type="int"><default>1</default></key>'
    b'<graph><node id="a"><data key="k">2</data></node><edge source="a" target="a">'
    b'<data key="weight">2</data></edge></graph></graphml>',
    "packed.gz": gzip.compress(b"1 2\n", mtime=0),
}
PIECES = [*(bytes([byte]) for byte in b'\0\xff\n\r\t ,;"#%*[]<>&-0{'), b"9" * 30, b"1e999"]
PIECES += [b"9" * 5000, "²٣".encode(), b"nan", b"\xef\xbb\xbf"]


def mutate(data, rng):
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        piece = rng.choice([rng.choice(PIECES), rng.choice(PIECES), b"", data[other : other + 12]])
        data = data[:at] + piece + data[at + rng.choice([0, 0, 1, 1, 8, len(data)]) :]
    return data


@pytest.mark.parametrize("name", sorted(SEEDS))
def test_damaged_files_load_or_give_one_error_that_names_them(saved, name):
    rng = random.Random(name)
    for _ in range(ROUNDS):
        file = saved(data := mutate(SEEDS[name], rng), name)
        try:
            found = read_values_or_network(file, casts=rng.random() < 0.05)
        except ns.InputError as error:
            found = str(error)
        except Exception as error:
            error.add_note(f"{data!r:.600}")
            raise
        if isinstance(found, str):
            assert re.fullmatch(rf"{re.escape(str(file))}(, (line|row|cell) \w+)?: .+", found), data
        elif isinstance(found, ns.Network):
            assert summarize(found).n_nodes == len(set(found.labels.tolist())), data


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_files_past_a_limit_are_refused_under_a_memory_cap(saved, tmp_path):
    many = 10**12
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    banner = "%%MatrixMarket matrix coordinate pattern general\n"
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "corner"
    book.save(tmp_path / "a.xlsx")
    pl.select(a=pl.repeat(True, 2 * 10**7)).write_parquet(tmp_path / "a.parquet")
    causes = {
        saved(f"*Vertices {many}\n", "a.net"): "limit",
        saved(f"{many} 1\n2\n1\n", "a.graph"): "limit",
        saved(f"{banner}{many} {many} 1\n1 2\n", "a.mtx"): "limit",
        saved(f"{banner}5 5 {many}\n1 2\n", "b.mtx"): "too short",
        saved(f'<!DOCTYPE x [<!ENTITY e0 "x">{entities}]><gexf>&e12;</gexf>', "a.gexf"): "entity",
        saved(gzip.compress(b"1 2\n" * 2**20) * 4000, "a.gz"): "limit",
        saved("1 " * 20_000, "wide.txt"): "limit",
        tmp_path / "a.xlsx": "limit",
        tmp_path / "a.parquet": "limit",
    }
    code = """if True:
        import resource, sys, netsieve
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
        for file in sys.argv[1:]:
            try:
                print(netsieve.read(file))
            except netsieve.InputError as error:
                print(error)
    """
    threads = {"OPENBLAS_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1"}
    command = [sys.executable, "-c", code, *causes]
    lines = subprocess.check_output(command, text=True, env=os.environ | threads).splitlines()
    for line, (file, cause) in zip(lines, causes.items(), strict=True):
        assert cause in line.removeprefix(str(file))
