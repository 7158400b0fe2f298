"""`netsieve sample` and `netsieve estimate`, as a user runs them."""

import json

import networkx as nx
import pytest
from typer.testing import CliRunner

import netsieve as ns
from netsieve.cli.app import app

GRAPH = nx.relabel_nodes(nx.powerlaw_cluster_graph(600, 3, 0.5, seed=1), "São Tomé {}".format)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in this process, which is far quicker, and return its standard output."""
    monkeypatch.chdir(tmp_path)
    ns.write(GRAPH, "net.txt")
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout


def test_a_sample_goes_to_standard_output_with_its_ids_digit_for_digit(cli, tmp_path):
    ids = ["1", "9007199254740992", "9007199254740993", "18446744073709551617", "5"]
    (tmp_path / "ids.txt").write_text("".join(f"{ids[i]} {ids[i + 1]}\n" for i in range(4)))
    done = cli("sample", "ids.txt", "-s", "bfs:start=1", "--size", 4)
    lines = [line.split() for line in done.stdout.splitlines() if not line.startswith("#")]
    assert lines == [ids[i : i + 2] for i in range(3)]
    assert "Drew 4 of 5 nodes" in done.stderr

    refused = cli("sample", "ids.txt", "--size", 6)
    assert refused.returncode == 1
    assert refused.stderr == "Error: cannot sample 6 nodes: the network has only 5 nodes\n"


def test_json_holds_the_sample_of_the_library(run):
    printed = json.loads(run("sample net.txt --sampler ffs:p=0.5 --seed 3 --json"))
    part = ns.sample("net.txt", "ffs", p=0.5, rng=3)
    assert printed["labels"] == part.labels.tolist()
    assert printed["links"] == part.labels[part.graph.links()].tolist()


def test_samplers_are_listed(run):
    assert [line.split()[0] for line in run("sample --list").splitlines()[1:]] == [*ns.SAMPLERS]


def test_the_input_is_never_overwritten(run):
    with pytest.raises(ns.InputError, match="is the input"):
        run("sample net.txt -o net.txt")
    assert ns.read("net.txt").n_nodes == 600


@pytest.mark.parametrize("name", ["part.txt", "part.csv.gz", "part.graphml", "part.net"])
@pytest.mark.parametrize(
    "sampler",
    [
        "nodes",
        "rls",
        "walk",
        "frontier",
        "interactions",
        "bfs",
        "ffs",
        "rds",
        "rnd",
        "bfs:keep=all",
        "nodes:keep=all",
    ],
)
def test_a_saved_sample_gives_the_estimates_of_the_library(run, sampler, name):
    run(f"sample net.txt -s {sampler} --fraction 0.3 --seed 1 -o {name}")
    expected = ns.estimate(ns.sample("net.txt", sampler, fraction=0.3, rng=1), rng=1)
    assert json.loads(run(f"estimate {name} --json --seed 1")) == expected.to_dict()


def test_a_record_that_does_not_fit_is_refused(run, tmp_path):
    run("sample net.txt -s walk --seed 1 -o part.txt")
    with pytest.raises(ns.InputError, match="drawn by walk, not by nodes"):
        run("estimate part.txt -s nodes")
    ns.write(ns.sample("net.txt", "walk", rng=2), "part.txt")
    with pytest.raises(ns.InputError, match="another sample"):
        run("estimate part.txt")
    for damaged in ["{", "[]", "{}"]:
        (tmp_path / "part.txt.design.json").write_text(damaged)
        with pytest.raises(ns.InputError, match="delete it"):
            run("estimate part.txt")


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(("title", "separator"), [("", "\t"), ("\ufeffnode", ","), ("Node", ";")])
def test_a_crawl_that_a_user_saved(run, tmp_path, title, separator, named):
    graph = GRAPH if named else nx.convert_node_labels_to_integers(GRAPH)
    part = ns.sample(graph, "metropolis", rng=1)
    ns.write(part, "crawl.txt")
    visits = part.labels[part.visits].tolist()
    degrees = [f"{label}{separator}{graph.degree(label)}" for label in visits]
    for name, lines in [
        ("visits.csv", [title, *map(str, visits)]),
        ("degrees.csv", [title and f"{title}{separator}degree", *degrees]),
    ]:
        (tmp_path / name).write_bytes("\r\n".join(lines).encode())
    options = "-s metropolis --visits visits.csv --degrees degrees.csv --nodes 600"
    assert json.loads(run(f"estimate crawl.txt {options} --json")) == ns.estimate(part).to_dict()
