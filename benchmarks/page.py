"""The time and size of pages. Run: python -m benchmarks.page"""

import tempfile
import time
from pathlib import Path

import netsieve as ns
from benchmarks.timing import data_file, report


def main():
    networks = {"Collab": ("ca-HepTh", 100, 1.5), "Citation": ("cit-HepTh", 5, None)}
    for name, (file, realizations, most_seconds) in networks.items():
        study = ns.study(data_file(f"networks/{file}.txt.gz"), realizations=realizations, rng=1)
        with tempfile.TemporaryDirectory() as folder:
            path, start = Path(folder, "report.html"), time.process_time()
            # The first page also pays for importing matplotlib and Jinja.
            ns.write_report(study, path)
            seconds = time.process_time() - start
            report(f"CPU time for {name}'s page", seconds, "s", at_most=most_seconds)
            report(f"Size of {name}'s page", path.stat().st_size / 1e6, "MB", at_most=5)


if __name__ == "__main__":
    main()
