from xml.etree import ElementTree

import numpy as np
import pytest

from support.samples import grid
from support.stored_runs import commit, noisy, truth

REFERENCE = truth()
BASELINE = noisy(REFERENCE, 1, 1)
GATE = ("check", "m@2", "--baseline", "m@1")


def without_worst_fifth():
    worst = np.argsort(np.mean((BASELINE - REFERENCE) ** 2, axis=0))[-4:]
    return np.where(np.isin(np.arange(20), worst), np.nan, BASELINE)


@pytest.mark.parametrize(
    ("values", "exit_code"),
    [(noisy(REFERENCE, 1.3, 2), 1), (noisy(REFERENCE, 1, 2), 0), (without_worst_fifth(), 1)],
    ids=["larger errors", "other noise", "blanked cells"],
)
def test_the_gate_from_ingest_to_exit_code(workspace, cli, values, exit_code):
    for name, field in {"obs": REFERENCE, "m@1": BASELINE, "m@2": values}.items():
        dataset = grid(field.reshape(60, 4, 5), [5, 15, 25, 35], np.arange(5) * 10.0)
        workspace.ingest(name, dataset, role="reference" if name == "obs" else "model")
    cli("evaluate", "m@1")
    assert "no evaluated model 'm@2'" in cli("check", "m", "--baseline", "m@1", exit_code=2).stderr
    cli("evaluate", "m@2")
    cli(*GATE, exit_code=exit_code)


def test_a_clear_worsening_within_the_tolerance_passes(workspace, cli):
    commit(workspace, "m@1", BASELINE, REFERENCE)
    commit(workspace, "m@2", noisy(REFERENCE, 1.005, 1), REFERENCE)
    assert "within the tolerance" in cli(*GATE, "--format", "csv").stdout
    cli(*GATE, "--tolerance", "0.2%", exit_code=1)
    cli(*GATE, "--tolerance", "5", exit_code=2)


def test_lost_coverage_fails_with_no_input_file_and_a_gain_is_undecided(workspace, cli):
    commit(workspace, "m@1", BASELINE, REFERENCE)
    commit(workspace, "m@2", without_worst_fifth(), REFERENCE)
    assert "240 of the baseline's 1,200 pairs" in cli(*GATE, exit_code=1).stdout
    assert "undecided" in cli("check", "m@1", "--baseline", "m@2", exit_code=2).stderr


def test_a_variable_that_has_gone_fails_in_markdown_and_junit(workspace, cli, tmp_path):
    commit(workspace, "m@1", BASELINE, REFERENCE, variable="a|<b>")
    for label in ("m@1", "m@2"):
        commit(workspace, label, BASELINE, REFERENCE)
    cli(*GATE, "--markdown", tmp_path / "c.md", "--junit", tmp_path / "c.xml", exit_code=1)
    assert r"| a\|\<b\> against obs | variable | failed |" in (tmp_path / "c.md").read_text()
    suite = ElementTree.parse(tmp_path / "c.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("5", "1")
    assert suite.find("testcase[failure]").get("classname") == "a|<b> against obs"
    cli("check", "m@1", "--baseline", "m@2")
    cli("check", "m@1", "--baseline", "m@2", "--variable", "a|<b>", exit_code=2)


def test_coverage_across_grids_is_undecided_but_for_whole_steps(workspace):
    def coverage():
        return workspace.check("m@2", baseline="m@1").findings[0].status

    commit(workspace, "m@1", BASELINE, REFERENCE)
    commit(workspace, "m@2", BASELINE[:, :5], REFERENCE[:, :5], grid="coarser")
    assert coverage() == "undecided"
    commit(workspace, "m@2", BASELINE[:48, :5], REFERENCE[:48, :5], grid="coarser")
    assert coverage() == "failed"


@pytest.mark.parametrize("stations", [False, True], ids=["one step", "one station"])
def test_a_model_that_blows_up_once_is_clearly_worse(workspace, cli, stations):
    blown = BASELINE.copy()
    blown[7, 3] = 1e8
    commit(workspace, "m@1", BASELINE, REFERENCE, stations=stations)
    commit(workspace, "m@2", blown, REFERENCE, stations=stations)
    cli(*GATE, exit_code=1)
    assert workspace.leaderboard()["rank"].tolist() == [1, 2, 1, 2]


@pytest.mark.parametrize(("error", "exit_code"), [(1.09, 0), (1.11, 2)])
def test_a_large_worsening_does_not_pass_for_want_of_a_test(workspace, cli, error, exit_code):
    commit(workspace, "m@1", [[1], [1]], [[0], [0]])
    commit(workspace, "m@2", [[error], [error]], [[0], [0]])
    cli(*GATE, exit_code=exit_code)
    cli(*GATE, "--max-unclear", "12%")


def test_two_broken_towers_of_twenty_fail(workspace, cli):
    commit(workspace, "m@1", BASELINE, REFERENCE, stations=True)
    commit(workspace, "m@2", BASELINE + 3 * (np.arange(20) < 2), REFERENCE, stations=True)
    cli(*GATE, exit_code=1)


def test_a_protocol_of_the_baseline_must_be_compared_unless_a_newer_replaces_it(workspace, cli):
    commit(workspace, "m@1", BASELINE, REFERENCE, protocol="of an older release")
    for label in ("m@1", "m@2"):
        commit(workspace, label, BASELINE, REFERENCE)
    cli(*GATE)
    commit(workspace, "m@1", BASELINE, REFERENCE, protocol="tropics", options='{"region": "ibi"}')
    assert "protocol tropics" in cli(*GATE, exit_code=2).stderr
    cli(*GATE, "--protocol", "p")


def test_a_bias_that_is_noise_leaves_the_gate_open(workspace, cli):
    commit(workspace, "m@1", [[1], [-1]], [[0], [0]])
    commit(workspace, "m@2", [[1], [1]], [[0], [0]])
    cli(*GATE)


def test_a_damaged_run_of_the_baseline_does_not_open_the_gate(workspace, warehouse, cli):
    for label in ("m@1", "m@2"):
        commit(workspace, label, BASELINE, REFERENCE)
    run_id = commit(workspace, "m@1", BASELINE, REFERENCE, variable="nee")
    commit(workspace, "m@2", noisy(REFERENCE, 9, 2), REFERENCE, variable="nee")
    warehouse.layout.file(run_id, "run").write_bytes(b"")
    assert run_id in cli(*GATE, "--format", "csv", exit_code=2).stdout


def test_coverage_on_another_grid_is_not_passed_unseen(workspace, cli):
    def field(values, degrees):
        centres = (np.arange(8 // degrees) + 0.5) * degrees
        return grid(values[:, None, None] * np.ones((centres.size,) * 2), centres, centres)

    workspace.ingest("obs", field(REFERENCE[:, 0], 1), role="reference")
    workspace.ingest("m@1", field(BASELINE[:, 0], 2), role="model")
    workspace.ingest("m@2", field(BASELINE[:, 0], 4), role="model")
    cli("evaluate", "m@1", "m@2")
    assert "one --grid" in cli(*GATE, exit_code=2).stdout
    workspace.evaluate("m@1", "m@2", grid=4)
    protocol = workspace.sql("SELECT protocol FROM runs ORDER BY created_at DESC").protocol[0]
    cli(*GATE, "--protocol", protocol)
