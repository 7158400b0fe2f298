import json
import signal
import subprocess
import sys
import time

import pytest

import netsieve as ns
from tests.studies.facts import facts


def test_a_file_is_studied_printed_and_saved(cli, tmp_path):
    ns.write(ns.planted_network(rng=2), tmp_path / "net.txt")
    done = cli("study", "net.txt", "-o", "out", "--realizations=2", "--fractions=0.1,0.2")
    stored = ns.load_study(tmp_path / "out")
    assert done.stdout == f"{stored}\n"
    assert done.stdout.startswith("net.txt: ")
    assert f"{stored.summary[1]['links_kept']:.1%}" in done.stdout
    assert len(done.stdout.splitlines()) < 60
    assert len((tmp_path / "out" / "summary.csv").read_text().splitlines()) == 1 + 1 + 6 * 2


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_resumes_to_the_result_of_an_unbroken_run(how, cli, tmp_path):
    arguments = ["study", "-o", "out", "--samplers=rnd,bfs", "--realizations=100", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "netsieve", *arguments],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background jobs ignore SIGINT, and their children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and len(list(tmp_path.glob("out/replicates/[rb]*"))) < 3:
            time.sleep(0.005)
        process.send_signal(how)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode in (130, -signal.SIGKILL)
    partial = ns.load_study(tmp_path / "out")
    assert 3 <= len(partial.replicates) < 200

    unbroken = ns.study(samplers="rnd,bfs", realizations=100, rng=partial.settings.seed)
    assert json.loads(cli(*arguments).stdout) == unbroken.to_dict()
    assert facts(ns.load_study(tmp_path / "out")) == facts(unbroken)


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--fractions=15%", "15%"), ("--samplers=nope", "nope"), ("--scheduler=a://b", "a://b")],
)
def test_a_mistake_gives_one_line(cli, option, cause):
    done = cli("study", option)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.splitlines()[-1].startswith("Error: ")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
