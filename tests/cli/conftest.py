import pytest

from panels import ROLES, leak, panel


@pytest.fixture
def small_panel():
    """3,000 rows in 12 months, with a column `leak` of pure noise."""
    frame = panel(entities=250, months=12, features=5, seed=1)
    return frame.assign(leak=leak(frame, 0.0, 1))


@pytest.fixture
def audit(assay, save):
    """Audits a panel as JSON."""

    def run(frame, *flags, forbid="leak", roles=ROLES, **options):
        forbidden = ["--forbid", forbid] if forbid else []
        return assay("audit", save(frame), *roles, *forbidden, "--json", *flags, **options)

    return run
