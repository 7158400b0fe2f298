import pytest

import netsieve as ns
from netsieve.io import integers
from netsieve.io.tables import cells


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes under a name, and return the path."""

    def save(contents, name="links.txt"):
        path = tmp_path / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    return save


@pytest.fixture(params=["short", "long"])
def read_text(saved, request, monkeypatch):
    """Read a network from the given contents of a file, also in the ways that long files go."""
    monkeypatch.setattr(integers, "worth_a_kernel", lambda size: request.param == "long")
    if request.param == "long":
        monkeypatch.setattr(cells, "SHORT_BYTES", 0)
    return lambda contents, name="links.txt", **options: ns.read(saved(contents, name), **options)
