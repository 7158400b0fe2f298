import pytest

import netsieve as ns
from netsieve.papers import growth_paper


def test_a_given_seed_is_never_answered_with_another_seeds_simulations(tmp_path, monkeypatch):
    def figure_2(rng):
        raise LookupError(rng)

    monkeypatch.setattr(growth_paper, "figure_2", figure_2)
    (tmp_path / "calibrated").mkdir()
    (tmp_path / "calibrated" / "simulations.json").write_text("{}")
    with pytest.raises(LookupError, match="7"):
        ns.reproduce(tmp_path, networks="simulations", rng=7)
