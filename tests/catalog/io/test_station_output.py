"""The text that MESH, WRF-Hydro and HARMONIE write at stations."""

import numpy as np
import pytest

from strandline import StrandlineError

MESH = """YEAR, JDAY, QOMEAS_05BB001, QOSIM_05BB001, QOMEAS_05BA001, QOSIM_05BA001,
1980, 60, 15.0, 16.0, -1.0, 3.0,
1980, 61, 14.0, 17.0, 2.0, 4.0,
"""


@pytest.mark.parametrize(
    ("role", "flows"), [("model", [[3, 16], [4, 17]]), ("reference", [[np.nan, 15], [2, 14]])]
)
def test_mesh_gives_each_gauge_the_flow_of_its_role(workspace, tmp_path, role, flows):
    (path := tmp_path / "MESH_output_streamflow.csv").write_text(MESH)
    workspace.ingest("it", path, role=role)
    flow = workspace.open("it").streamflow.sel(station=["05BA001", "05BB001"])
    np.testing.assert_array_equal(flow, flows)
    assert str(flow.time.values[0]).startswith("1980-02-29")


@pytest.mark.parametrize("lat", ["41.47076", "********"])
def test_wrf_hydros_forecast_points(workspace, tmp_path, lat):
    (path := tmp_path / "frxst_pts_out.txt").write_text(
        f"    3600,2023-03-01 07:00:00,  378, -73.76059,{lat},    1.000,    35.315, 0.468\n"
        f"    7200,2023-03-01 08:00:00,  378, -73.76059,{lat},    2.000,    70.629,******\n"
    )
    workspace.ingest("it", path, role="model")
    flow = workspace.open("it").streamflow.sel(station="378")
    assert flow.values.tolist() == [1, 2]
    assert str(flow.time.values[0]).startswith("2023-03-01T07")


def harmonie(path, first, second, elevation=""):
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        f"2 1 4\n2\n PS 0\n TT 0\n"
        f"01001 70.9 -8.6 {elevation} 1008.7 {first}\n1010 69.3 16.1 {elevation} 1008.6 {second}\n"
        "1\n1\n PP 0\n01001 70.9 -8.6 10\n925\n"
    )


def test_harmonies_members_meet_the_observations_of_their_valid_time(workspace, tmp_path):
    for member in (0, 1):
        for lead in (3, 6):
            name = f"vfldMEPSmbr00{member}20190217120{lead}"
            harmonie(tmp_path / "vfld" / name, 270 + lead + 2 * member, 280)
    harmonie(tmp_path / "vobs" / "vobs2019021715", 272, -99, elevation=10)
    harmonie(tmp_path / "vobs" / "vobs2019021718", 273, 279, elevation=10)
    workspace.ingest("meps", tmp_path / "vfld", role="model")
    workspace.ingest("seen", tmp_path / "vobs", role="reference")
    assert list(workspace.open("seen").data_vars).count("surface_pressure") == 0
    pairs = workspace.pairs("meps", "seen", "air_temperature")
    errors = (pairs.model - pairs.reference).values.ravel()
    assert sorted(errors[np.isfinite(errors)]) == pytest.approx([1, 2, 4])


def test_a_vfld_file_that_is_cut_short_stops(workspace, tmp_path):
    (path := tmp_path / "vfldMEPS201902171203").write_text("2 0 4\n1\n TT 0\n1001 70.9 -8.6 270\n")
    with pytest.raises(StrandlineError, match="lacks the rows"):
        workspace.ingest("meps", path, role="model")
