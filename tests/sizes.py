"""Running a check on a sample in every test run, and in full when an engine is certified."""

import pytest


def sizes(name, usually, when_certifying):
    in_full = pytest.param(when_certifying, marks=pytest.mark.certifying)
    return pytest.mark.parametrize(name, [usually, in_full])
