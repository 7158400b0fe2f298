"""Redraw the pictures of the docs. Usage: python docs/images/make_images.py DATA_FOLDER"""

import shutil
import sys
import tempfile
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import sync_playwright

import netsieve as ns

HERE = Path(__file__).parent
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def draw_groups(football: Path) -> None:
    network, figure = ns.read(football), Figure((4.6, 4.6))
    ns.plot.network_plot(network, ns.extract_groups(network), ax=figure.add_axes((0, 0, 1, 1)))
    figure.savefig(HERE / "groups.png", dpi=150, bbox_inches="tight", pad_inches=0.03)


def photograph_report(collab: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        ns.study(collab, folder=folder, name="Collaborations in high-energy physics", rng=1)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1200, "height": 780}, device_scale_factor=1.5)
        page.goto(Path(folder, "report.html").as_uri())
        page.screenshot(path=HERE / "report.png")


if __name__ == "__main__":
    networks = Path(sys.argv[1], "networks")
    draw_groups(networks / "football.gml")
    photograph_report(networks / "ca-HepTh.txt.gz")
    for path in HERE.glob("*.png"):
        Image.open(path).convert("RGB").quantize(256).save(path)
