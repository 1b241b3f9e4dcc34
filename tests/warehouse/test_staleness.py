"""Comparisons of models whose files changed after they were scored."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from strandline import StrandlineError, Workspace
from support.ocean import dates, forecast, gridded
from support.samples import grid, tower


@pytest.fixture
def write(workspace, tmp_path):
    """The models a, b and c are scored, with errors of 1, 2 and 3."""

    def write(name, error):
        tower([10 + error, 20 + error]).to_netcdf(tmp_path / f"{name}.nc")
        return tmp_path / f"{name}.nc"

    workspace.ingest("obs", tower([10, 20]), role="reference")
    for error, name in enumerate("abc", 1):
        workspace.ingest(name, write(name, error), role="model")
    workspace.evaluate("a", "b", "c")
    return write


def ranks(workspace, **options):
    board = workspace.leaderboard(**options).query("variable != 'overall'")
    return dict(zip(board.model, board["rank"].fillna(0), strict=True))


def test_changed_output_is_not_ranked_on_its_old_scores(workspace, cli, write):
    write("a", 9)
    assert ranks(workspace) == {"b": 1, "c": 2, "a": 0}
    (row,) = workspace.compare("a", "b").itertuples()
    assert (row.verdict, "a.nc, have changed" in row.note) == ("not comparable", True)
    for model, baseline in ("ab", "ba"):
        assert "have changed" in cli("check", model, "--baseline", baseline, exit_code=2).stderr
    workspace.evaluate("a")
    assert ranks(workspace) == {"b": 1, "c": 2, "a": 3}


def test_a_superseded_run_is_kept_if_it_cannot_be_made_again(workspace, write, tmp_path):
    workspace.evaluate("a", "c", force=True)
    write("a", 9)
    workspace.ingest("b", tmp_path / "b.nc", role="model", units={"latent_heat": "0.5 W m-2"})
    workspace.evaluate("a", "b")
    (tmp_path / "c.nc").unlink()
    assert len(workspace.remove_runs(superseded=True)) == 3  # a repeat of a, one of c, and b's
    (kept,) = workspace.runs(superseded=True).itertuples()
    assert kept.model == "a"
    assert list(workspace.remove_runs(kept.run_id)) == [kept.run_id]


def test_a_run_stands_when_its_files_are_gone_or_belong_to_a_later_model(workspace, write):
    write("b", 9).unlink()
    workspace.ingest("d", write("a", 4), role="model")
    workspace.evaluate("d")
    assert ranks(workspace) == {"a": 1, "b": 2, "c": 3, "d": 4}


def test_other_ingest_options_need_a_new_run(workspace, write, tmp_path):
    doubled = {"variables": {"latent_heat": "2 * flux"}, "units": {"latent_heat": "W m-2"}}
    workspace.ingest("a", tmp_path / "a.nc", role="model", replace=True, **doubled)
    assert ranks(workspace) == {"b": 1, "c": 2, "a": 0}
    workspace.evaluate("a")
    assert ranks(workspace) == {"b": 1, "c": 2, "a": 3}


def test_files_that_are_copied_with_the_workspace_are_the_same(workspace, write, tmp_path):
    workspace.ingest("d", write("d", 4).rename(workspace.path / "d.nc"), role="model")
    workspace.evaluate("d")
    copy = shutil.copytree(workspace.path, tmp_path / "copy", copy_function=shutil.copy)
    assert ranks(Workspace(copy)) == {"a": 1, "b": 2, "c": 3, "d": 4}


def test_a_touched_reference_and_a_moved_workspace_are_no_doubt(workspace, write, tmp_path):
    workspace.ingest("d", tower([14, 24]), role="model")
    workspace.evaluate("d")
    Path(workspace.datasets().set_index("name").paths["obs"]).touch()
    moved = Workspace(workspace.path.rename(tmp_path / "moved"))
    assert ranks(moved) == {"a": 1, "b": 2, "c": 3, "d": 4}
    moved.ingest("d", tower([10.5, 20.5]), role="model", replace=True)
    assert ranks(moved)["d"] == 0


def test_versions_in_one_folder_stand_however_it_is_named(workspace, tmp_path):
    file = tmp_path / "output" / "flux.nc"
    file.parent.mkdir()
    workspace.ingest("obs", tower([10, 20]), role="reference")
    for error, source in enumerate([file.parent, file, file.with_name("*.nc")], 1):
        tower([10 + error, 20 + error]).to_netcdf(file)
        workspace.ingest(f"m@{error}", source, role="model")
        workspace.evaluate(f"m@{error}")
        workspace.ingest(f"m@{error}", source, role="model", replace=True)
    board = workspace.leaderboard().query("variable != 'overall'")
    assert board.value.tolist() == pytest.approx([1, 2, 3])


def test_a_folder_that_only_grew_is_compared_with_a_note(workspace, cli, tmp_path):
    def field(value):
        return grid(np.full((36, 2, 2), value), [5, 15], [5, 15])

    def write(year):
        field(12.0).isel(time=slice(12 * year, 12 * year + 12)).to_netcdf(folder / f"{year}.nc")

    (folder := tmp_path / "history").mkdir()
    write(0)
    write(1)
    workspace.ingest("obs", field(10.0), role="reference")
    workspace.ingest("old", field(13.0), role="model")
    workspace.ingest("new", folder, role="model")
    workspace.evaluate("old", "new")
    write(2)
    assert "new has gained files" in cli("compare", "new", "old").stderr
    assert ranks(workspace, max_lost=0.4) == {"new": 1, "old": 2}
    (folder / "0.nc").unlink()
    assert ranks(workspace) == {"old": 1, "new": 0}


def field(error, hole=False):
    values = 10 + np.arange(24.0)[:, None, None] + np.zeros((2, 2)) + error
    values[:, 0, 0] = np.nan if hole else values[:, 0, 0]
    return grid(values, [5, 15], [5, 15])


def saved(data, path):
    path.parent.mkdir(exist_ok=True)
    data.to_netcdf(path)
    return path


def note_of(workspace, a="a", b="b"):
    return workspace.compare(a, b, metrics=["rmse"]).note.fillna("")[0]


def test_a_replaced_reference_makes_its_runs_stale_unless_it_is_a_new_version(workspace, tmp_path):
    workspace.ingest("obs@1", saved(field(0), tmp_path / "obs.nc"), role="reference")
    for name, error in (("a", 1), ("b", 5)):
        workspace.ingest(name, field(error), role="model")
    workspace.evaluate("a", "b")
    saved(field(5), tmp_path / "obs.nc")
    assert "obs@1, such as obs.nc, have changed" in note_of(workspace)
    workspace.ingest("obs@2", tmp_path / "obs.nc", role="reference")
    workspace.evaluate("a", "b", against=["obs@1", "obs@2"])
    assert workspace.remove_runs(superseded=True) == {}
    card = workspace.compare("a", "b", metrics=["rmse"])
    assert card.reference_version.tolist() == ["1", "2"]
    assert card.difference.tolist() == pytest.approx([1 - 5, 4 - 0])
    card = workspace.compare("a", "b", metrics=["rmse"], against=["obs@2"])
    assert card.a.tolist() == pytest.approx([4])
    found = workspace.sql("FROM scores WHERE metric = 'bias' AND model = 'a' ORDER BY value")
    assert found.reference_version.tolist() == ["2", "1"]


def test_a_reference_that_was_only_downloaded_again_is_cleared_by_a_later_run(workspace, tmp_path):
    workspace.ingest("obs", saved(field(0), tmp_path / "obs.nc"), role="reference")
    for name, error in (("a", 1), ("b", 5)):
        workspace.ingest(name, field(error), role="model")
    workspace.evaluate("a", "b")
    for change, is_stale in ((0, False), (1, True)):
        saved(field(change), tmp_path / "obs.nc")
        workspace.evaluate("b")
        assert ("have changed" in note_of(workspace)) == is_stale


@pytest.mark.parametrize("was_scored", [True, False])
@pytest.mark.parametrize("second", ["m.nc", "another.nc"])
def test_a_version_is_never_scored_from_the_files_of_the_next(
    workspace, tmp_path, was_scored, second
):
    folder = saved(field(1), tmp_path / "output" / "m.nc").parent
    workspace.ingest("obs", field(0), role="reference")
    workspace.ingest("m@1", folder, role="model")
    if was_scored:
        workspace.evaluate("m@1")
    (folder / "m.nc").unlink()
    workspace.ingest("m@2", saved(field(9), folder / second).parent, role="model")
    if was_scored:
        assert workspace.evaluate("m@1", "m@2").bias.tolist() == pytest.approx([1, 9])
    workspace.remove("m@2")
    with pytest.raises(StrandlineError, match="now those of m@2"):
        workspace.evaluate("m@1", force=True)
    with pytest.raises(StrandlineError, match="now those of m@2"):
        workspace.analyse("correlation", "m@1", "obs")
    workspace.relocate("m@1", saved(field(1), tmp_path / "restored.nc"))
    assert workspace.evaluate("m@1").bias[0] == pytest.approx(1)


def test_two_readings_of_one_file_both_follow_it(workspace, tmp_path):
    workspace.ingest("obs", field(0), role="reference")
    file = saved(field(1), tmp_path / "m.nc")
    for label in ("m@1", "m@2"):
        workspace.ingest(label, file, role="model")
    workspace.evaluate("m@1", "m@2")
    saved(field(2), tmp_path / "m.nc")
    assert workspace.evaluate("m@1", "m@2").bias.tolist() == pytest.approx([2, 2])


def test_only_an_edit_of_the_registry_that_changes_the_reading_is_a_doubt(workspace):
    def profile(name, formula):
        (workspace.path / "registry").mkdir(exist_ok=True)
        variables = {"latent_heat": {"from": formula, "unit": "W m-2"}}
        text = json.dumps({"profiles": {name: {"variables": variables}}})
        (workspace.path / "registry" / f"{name}.yaml").write_text(text)

    profile("mine", "flux")
    workspace.ingest("obs", tower([10, 20]), role="reference")
    workspace.ingest("a", tower([11, 21]), role="model", profile="mine")
    workspace.ingest("b", tower([12, 22]), role="model")
    workspace.evaluate("a", "b")
    profile("other", "2 * flux")
    assert ranks(workspace) == {"a": 1, "b": 2}
    profile("mine", "2 * flux")
    assert ranks(workspace) == {"b": 1, "a": 0}


def test_a_common_sample_follows_the_runs_that_it_stands_in_for(workspace, tmp_path):
    file = saved(field(1, hole=True), tmp_path / "a.nc")
    workspace.ingest("obs", field(0), role="reference")
    workspace.ingest("a", file, role="model")
    workspace.ingest("b", field(5), role="model")
    workspace.evaluate("a", "b")
    mistake = {"variables": {"latent_heat": "flux + 30"}, "units": {"latent_heat": "W m-2"}}
    workspace.ingest("a", file, role="model", **mistake)
    run_id = workspace.evaluate("a").run_id[0]
    assert workspace.compare("a", "b", metrics=["rmse"]).a[0] == pytest.approx(31)
    workspace.remove_runs(run_id)
    workspace.ingest("a", file.rename(saved(field(0), tmp_path / "moved" / "a.nc")),
                     role="model", replace=True)  # fmt: skip
    assert workspace.compare("a", "b", metrics=["rmse"]).a[0] == pytest.approx(1)
    (tmp_path / "moved" / "a.nc").unlink()
    workspace.remove_runs(superseded=True)
    assert workspace.compare("a", "b", metrics=["rmse"]).a[0] == pytest.approx(1)


@pytest.mark.parametrize("copy_file", [shutil.copy, shutil.copy2])
def test_a_copied_workspace_is_up_to_date_until_its_files_change(workspace, tmp_path, copy_file):
    workspace.ingest("obs", field(0), role="reference")
    workspace.ingest("a", saved(field(1, hole=True), workspace.path / "a.nc"), role="model")
    workspace.ingest("b", field(2), role="model")
    workspace.evaluate("a", "b", baselines="climatology")
    copy = Workspace(shutil.copytree(workspace.path, tmp_path / "copy", copy_function=copy_file))
    assert copy.compare("a", "b", metrics=["rmse"]).difference[0] == pytest.approx(-1)
    assert set(copy.evaluate("a", "b").status) == {"up to date"}
    copy.evaluate("a", force=True)
    assert set(copy.sql("FROM skill_scores").model) == {"a", "b"}
    saved(field(3, hole=True), copy.path / "a.nc")
    assert "have changed" in note_of(copy)


def test_a_replaced_region_makes_its_runs_stale(workspace, tmp_path):
    def add(north):
        ring = [[0, 0], [20, 0], [20, north], [0, north], [0, 0]]
        geometry = {"type": "Polygon", "coordinates": [ring]}
        feature = {"type": "Feature", "properties": {"name": "here"}, "geometry": geometry}
        (file := tmp_path / "mine.geojson").write_text(json.dumps(feature))
        workspace.add_regions("mine", file, replace=True)

    add(10)
    for name, role, error in (("obs", "reference", 0), ("a", "model", 1), ("b", "model", 2)):
        workspace.ingest(name, field(error), role=role)
    workspace.evaluate("a", "b", region="mine:here")
    assert "changed" not in note_of(workspace)
    add(20)
    assert "The region mine:here has changed" in note_of(workspace)


def test_a_changed_or_later_mask_makes_its_runs_stale(workspace, tmp_path):
    mask = saved(gridded(ocean_mask=1), tmp_path / "mask.nc")
    workspace.ingest("sea@1", mask, role="static")
    workspace.ingest("obs", gridded({"time": dates(range(3))}, zos=0), role="reference")
    for error, name in enumerate("ab", 1):
        workspace.ingest(name, forecast([0], 2, zos=error), role="model")
    masked = {"conventions": {"mask": "sea"}}
    workspace.evaluate("a", "b", **masked)
    assert "Evaluate" not in note_of(workspace)
    saved(gridded(ocean_mask=[1, 0]), mask)
    assert "sea@1, such as mask.nc, have changed" in note_of(workspace)
    workspace.evaluate("a", "b", **masked)
    workspace.ingest("sea@2", gridded(ocean_mask=1), role="static")
    assert "sea@2 would now be used" in note_of(workspace)
