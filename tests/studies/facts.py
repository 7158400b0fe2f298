"""Ways to compare studies and folders."""

from netsieve.studies.packed import fingerprint


def facts(study):
    """Everything that a study recorded and derived, as values that compare with ==."""
    recorded = [
        (one.draw, one.nodes.tolist(), one.n_links, one.properties, fingerprint(one.groups.pairs))
        for one in (*study.searches, *study.replicates)
    ]
    tables = study.to_dict(), study.returns, study.origins, study.groups.to_dict()
    return recorded, tables, study.control and facts(study.control)


def contents(folder):
    """The bytes and times of every file in a folder but its lock."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}
