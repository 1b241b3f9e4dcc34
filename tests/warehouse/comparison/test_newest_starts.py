import numpy as np
import pytest
from scipy import stats

from strandline.warehouse.comparison.newest_starts import usual_error
from support.ocean import daily, forecast, observed, per_step


def test_the_limit_of_a_record_without_memory_is_the_prediction_interval():
    logs = np.tile([0.1, -0.1], 10)
    wanted = stats.t(19, 0, logs.std(ddof=1) * np.sqrt(1 + 1 / 20)).isf(0.01)
    assert usual_error(np.exp(logs), 0.01) == pytest.approx((1, np.exp(wanted)))
    assert usual_error(np.exp([*logs, 3]), 0.01).limit < 1.4, "an old bad day hides no new one"


def test_false_alarms_are_about_as_rare_as_promised():
    records = np.exp(np.random.default_rng(0).normal(0, 0.1, (3000, 31)))
    alarms = sum(own[-1] > usual_error(own[:-1], 0.02).limit for own in records)
    assert 30 <= alarms <= 85


@pytest.mark.parametrize(
    ("starts", "last", "exit_code", "words"),
    [
        (15, 1.02, 0, "passes"),
        (15, 3, 1, "2024-01-17, temperature against truth"),
        (15, [np.nan, 1], 1, "It lacks 50% of the values"),
        (5, 3, 2, "10 earlier starts"),
    ],
)
def test_check_judges_the_newest_start(workspace, cli, starts, last, exit_code, words):
    errors = np.tile(per_step(np.random.default_rng(1).normal(1, 0.03, (starts, 2))), (2, 2))
    errors[-1, 1] = last
    workspace.ingest("model", forecast(np.arange(starts), 2, thetao=10 + errors), role="model")
    workspace.ingest("truth", daily(np.arange(starts + 1), thetao=10), role="reference")
    workspace.evaluate("model")
    assert (
        words
        in cli("check", "model", "--newest", 1, "--format", "table", exit_code=exit_code).output
    )


def test_check_needs_one_yardstick(cli):
    assert "--newest N" in cli("check", "model", exit_code=2).output
    assert "need --baseline" in cli("check", "m", "--newest=1", "--max-lost=1%", exit_code=2).output


@pytest.mark.parametrize(("cut", "passes"), [(13, False), (3, True)])
def test_an_older_start_does_not_pass_for_a_half_copied_one(workspace, tmp_path, cut, passes):
    (folder := tmp_path / "starts").mkdir()
    for start in range(14):
        forecast([start], 2, thetao=11).to_netcdf(path := folder / f"202401{start + 10}.nc")
        if start == cut:
            path.write_bytes(path.read_bytes()[:2000])
    workspace.ingest("model", folder, role="model")
    workspace.ingest("truth", daily(np.arange(16), thetao=10), role="reference")
    workspace.evaluate("model")
    check = workspace.check("model", newest=1)
    assert check.passed == passes
    assert f"202401{cut + 10}.nc" in check.findings[0].detail
    kinds = {row["kind"] for row in workspace._warehouse.rows("SELECT kind FROM findings")}
    assert kinds == {"incomplete file" if passes else "awaited file"}


@pytest.mark.parametrize(("profiles", "passes"), [(1, True), (30, False)])
def test_one_profile_beside_a_coast_raises_no_alarm(workspace, profiles, passes):
    days, place, depth = np.meshgrid(np.arange(14), np.arange(profiles), np.arange(1, 31))
    values = np.full((14, 1, 2, 2, 2), 11.0)
    values[-1, ..., 0, 0] = np.nan
    workspace.ingest("m", forecast(np.arange(14), 1, depth=[0, 50], thetao=values), role="model")
    times = (days + 0.2 + place / 100).ravel()
    workspace.ingest("floats", observed(times, depth=depth.ravel(), thetao=10.0), role="reference")
    workspace.evaluate("m")
    assert workspace.check("m", newest=1).passed == passes
