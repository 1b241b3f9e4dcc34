"""Signs of a misread file in the pairs, and honest errors that are no such sign."""

import numpy as np
import pytest

from support.files import WATTS, tower

HOURS = np.arange(24 * 30)
RANDOM = np.random.default_rng(0)
# At longitude 30, the sun stands highest at 10:00 UTC.
SUN = np.clip(np.cos((HOURS + 0.5 - 10) / 24 * 2 * np.pi), 0, None) * RANDOM.uniform(0.3, 1, 720)
MODELLED, MEASURED = 200 * SUN, 200 * SUN + RANDOM.normal(0, 35, 720)


def findings(workspace, modelled, name="hfss", attrs=WATTS, measured=MEASURED):
    for role, numbers in (("model", modelled), ("reference", measured)):
        data = tower(numbers, HOURS, attrs=attrs, units="hours since 2001-06-01").rename(hfls=name)
        workspace.ingest(role, data, role=role, time_label="start")
    workspace.evaluate("model")
    return dict(workspace.sql("select kind, message from findings").to_numpy())


@pytest.mark.parametrize("modelled", [MODELLED, 0.28 * MODELLED, MODELLED + 80])
def test_a_poor_model_is_no_misread_file(workspace, modelled):
    assert findings(workspace, modelled) == {}


@pytest.mark.parametrize(
    ("modelled", "expected"),
    [
        (-MODELLED, {"reversed sign": "runs opposite"}),
        (np.roll(MODELLED, 1), {"lag": "1 step"}),
        (np.roll(MODELLED, -2), {"lag": "earlier"}),
        (np.roll(MODELLED, 6), {"lag": "6 steps", "daily peak": "around 18:00"}),
        (MODELLED * 0.0864, {"unit factor": "MJ m-2"}),
    ],
)
def test_a_slip_is_found_through_the_noise_of_a_tower(workspace, modelled, expected):
    found = findings(workspace, modelled)
    assert found.keys() == expected.keys()
    assert all(words in found[kind] for kind, words in expected.items())


def test_a_factor_is_one_that_the_variable_can_suffer(workspace):
    flow = {"name": "discharge", "attrs": {"units": "m3 s-1"}, "measured": MODELLED}
    [message] = findings(workspace, MODELLED * 30, **flow).values()
    assert message.endswith("between cubic feet and cubic metres (35.31).")
