import json
import os
import signal

import pytest

import netsieve as ns
from tests.studies.facts import facts

distributed = pytest.importorskip("distributed")

OPTIONS = {"samplers": ["rnd", "bfs"], "realizations": 12, "rng": 1}


@pytest.fixture(scope="module")
def client():
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    loopback["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    loopback["scheduler_kwargs"]["allowed_failures"] = 1
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_a_worker_killed_in_mid_run_changes_nothing(client, tmp_path):
    killed = []

    def kill_a_worker(stage, done, total):
        if stage == "samples" and done >= 5 and not killed:
            pids = client.run(os.getpid)
            busy = next(worker for worker, tasks in client.processing().items() if tasks)
            os.kill(pids[busy], signal.SIGKILL)
            killed.append(busy)

    study = ns.study(**OPTIONS, client=client, folder=tmp_path, progress=kill_a_worker)
    assert killed[0] not in client.nthreads()
    assert facts(study) == facts(ns.study(**OPTIONS)) == facts(ns.load_study(tmp_path))


def test_a_users_function_and_its_error_cross_the_cluster(client):
    here = os.getpid()

    def uniform(network, size, rng):
        return rng.choice(network.labels, size, replace=False)

    def only_here(network, size, rng):
        return uniform(network, size, rng) if os.getpid() == here else []

    options = {"realizations": 2, "control": True, "rng": 1}
    assert facts(ns.study(samplers=uniform, client=client, **options)) == facts(
        ns.study(samplers=uniform, **options)
    )
    with pytest.raises(ns.InputError, match="only_here returned no nodes"):
        ns.study(samplers=only_here, client=client, **options)


def test_a_users_finder_and_property_cross_the_cluster(client):
    options = {"samplers": "rnd", "realizations": 2, "rng": 1}
    options["finder"] = lambda network, rng: ns.extract_groups(network, max_groups=3, rng=rng)
    options["properties"] = {"kmax": lambda network: ns.as_network(network).degrees.max()}
    assert facts(ns.study(client=client, **options)) == facts(ns.study(**options))


def test_a_task_that_kills_its_workers_ends_in_a_word_on_resuming(client, tmp_path):
    fatal = tmp_path / "fatal"

    def size(network):
        if network.n_nodes < 2000 and fatal.exists():
            os.kill(os.getpid(), signal.SIGKILL)
        return network.n_nodes

    options = {"samplers": "rnd", "realizations": 1, "properties": [size], "curve": False, "rng": 1}
    fatal.touch()
    with pytest.raises(ns.InputError, match=r"killed every Dask worker.*resumes"):
        ns.study(client=client, folder=tmp_path / "out", **options)
    fatal.unlink()
    assert len(ns.load_study(tmp_path / "out").groups) == 7
    assert facts(ns.study(client=client, folder=tmp_path / "out", **options)) == facts(
        ns.study(**options)
    )


def test_the_command_takes_a_schedulers_address(client, cli):
    done = cli(
        "study", "--realizations=1", "--seed=1", "--json", "--scheduler", client.scheduler.address
    )
    assert json.loads(done.stdout) == ns.study(realizations=1, rng=1).to_dict()
