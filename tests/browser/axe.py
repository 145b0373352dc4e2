"""Accessibility checks with axe-core, which `npm ci` installs."""

from pathlib import Path

from tests.corpora import unavailable

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


def serious_faults(page):
    """Each serious or critical fault on the page as it now stands: the rule, and where."""
    if not AXE.exists():
        unavailable("axe-core is absent: run `npm ci`.")
    page.evaluate(AXE.read_text())  # A script element would be refused by the page's policy.
    return [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in page.evaluate("axe.run()")["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
