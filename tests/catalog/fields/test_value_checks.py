"""Values that give their labels the lie, and real values that only look as if they did."""

import numpy as np
import pytest

from strandline import StrandlineError
from support.files import field_of, grid, series, tower, values

TIDE = [-950, 800, -400, 1200, 30]


def gauge(name, unit, numbers):
    return tower(numbers, np.arange(len(numbers)), attrs={"units": unit}).rename(hfls=name)


@pytest.mark.parametrize(
    ("name", "unit", "numbers"),
    [
        ("swh", "m", [1, 2, 99]),
        ("sfcWind", "m s-1", [3, 25, 99]),
        ("tas", "degC", [-20, 5, -99.99]),
        ("discharge", "m3 s-1", [500, 3000, -99.99]),
        ("discharge", "m3 s-1", [2, 3, -28316.818]),
        ("discharge", "m3 s-1", [2, 3, -28.29]),  # -999 ft3/s
        ("discharge", "m3 s-1", [*TIDE, -9999]),
        ("discharge", "ft3 s-1", [1, 2, 3, 4, 5, 9999, 9999, 9999]),
        ("pr", "kg m-2 s-1", [0, 1e-5, -9999 / 86400]),
    ],
)
def test_a_fill_code_that_stands_apart_stops(workspace, name, unit, numbers):
    with pytest.raises(StrandlineError, match=f"holds {numbers[-1]:g}, a fill value"):
        field_of(workspace, gauge(name, unit, numbers))


@pytest.mark.parametrize(
    ("name", "unit", "numbers"),
    [
        ("discharge", "m3 s-1", [*TIDE, -999]),
        ("discharge", "m3 s-1", [-80, 70, -99.99]),
        ("discharge", "m3 s-1", [1, 2, 3, 4, 5, 999]),
        ("pr", "mm day-1", [0, 3, 99]),
        ("hfss", "W m-2", [5, 200, -99]),
        ("tas", "degC", [5, 2, -9.99]),
        ("hurs", "%", [20, 30, 99]),
        ("siconc", "%", [0, 1, 15]),
        ("snc", "%", [0, 0.3, 0]),
        ("evspsbl", "mm day-1", [-0.05, -0.1, 0]),  # frost
        ("mrro", "mm day-1", [-3, 1, 0]),  # a lake that shrinks
    ],
)
def test_real_values_pass(workspace, name, unit, numbers):
    field = field_of(workspace, gauge(name, unit, numbers))
    assert field.parts[0].read(np.arange(len(numbers))).values.ravel().tolist() == numbers


def test_a_percentage_is_judged_by_all_its_files(workspace, tmp_path):
    for day in range(9):
        cover = grid([60 if day == 0 else 1], [day], name="snc", attrs={"units": "%"})
        cover.to_netcdf(tmp_path / f"snow_2001010{day + 1}.nc")
    assert series(field_of(workspace, tmp_path / "*.nc"))[:2] == pytest.approx([0.6, 0.01])


def test_a_land_mask_matters_only_where_the_sea_holds_no_real_values(workspace):
    def masked(name, unit, cells):
        data = grid([0], [15], [[0, 31]], name=name, attrs={"units": unit})
        data[name][0] = cells
        return data.assign(landmask=(("lat", "lon"), [[1, 1], [0, 0]]))

    air = field_of(workspace, masked("tas", "K", [[280, 281], [282, 283]]))
    assert values(air).ravel().tolist() == [280, 281, 282, 283]
    assert series(field_of(workspace, masked("lai", "1", [[1, 2], [np.nan] * 2]))) == [1]
    with pytest.raises(StrandlineError, match="both where landmask is 1 and"):
        field_of(workspace, masked("hfls", "W m-2", [[50, 60], [0, 0]]))


@pytest.mark.parametrize("is_curvilinear", [False, True])
@pytest.mark.parametrize(("factor", "is_kept"), [(1.05, True), (0.02, False), (1e3, False)])
def test_areas_that_do_not_fit_give_way_to_the_bounds(workspace, is_curvilinear, factor, is_kept):
    data = grid([1], [15], [[0, 31]])
    bands = np.diff(np.sin(np.radians([5, 15, 25]))) * np.radians(10) * 6_371_000**2
    data["area"] = ("lat", "lon"), factor * bands[:, None] * [1, 0.3], {"units": "m2"}
    if is_curvilinear:
        data = data.drop_vars(["lat", "lon"]).rename_dims(lat="j", lon="i")
        data["lat"], data["lon"] = (
            (("j", "i"), [[10, 10.1], [20, 20.1]]),
            (("j", "i"), [[30, 40]] * 2),
        )
    assert (field_of(workspace, data).space.cell_area is not None) == is_kept


def test_a_fill_among_moving_observations_stops_until_it_is_declared(workspace, tmp_path):
    rows = [f"2001-01-01 0{n}:00,{n},{n},{swh}\n" for n, swh in enumerate([1, 99, 2])]
    (tmp_path / "track.csv").write_text("".join(["time,lat,lon,swh (m)\n", *rows]))

    def heights(**settings):
        settings["layout"] = "moving"
        workspace.ingest("it", tmp_path / "track.csv", role="reference", settings=settings)
        found = workspace._open("it").observations("significant_wave_height")
        return found.read(found.start, found.end).value.tolist()

    with pytest.raises(StrandlineError, match="--set missing=significant_wave_height:99 "):
        heights()
    assert heights(missing="99") == heights(missing="significant_wave_height:99") == [1, 2]


@pytest.mark.parametrize("gaps", [[-1.2345] * 3, [-1] * 3, [-777]])
def test_a_flow_that_is_negative_at_one_value_has_gaps(workspace, gaps):
    data = gauge("discharge", "m3 s-1", [2, 3, *gaps])
    with pytest.raises(StrandlineError, match=f"--set missing=streamflow:{gaps[0]:g}"):
        field_of(workspace, data)
    field = field_of(workspace, data, settings={"missing": str(gaps[0])})
    assert np.nansum(series(field)) == 5
    assert series(field_of(workspace, gauge("discharge", "m3 s-1", [2, -3, *gaps])))[1] == -3


def test_a_humidity_with_no_unit_is_a_fraction_only_if_its_values_are(workspace):
    assert series(field_of(workspace, gauge("RH", "", [0.5, 0.75]))) == [0.5, 0.75]
    with pytest.raises(StrandlineError, match="--unit relative_humidity=%"):
        field_of(workspace, data := gauge("RH", "", [50, 75]))
    assert series(field_of(workspace, data, units={"relative_humidity": "%"})) == [0.5, 0.75]


def test_latent_heat_that_is_far_below_zero_is_reversed(workspace):
    with pytest.raises(StrandlineError, match="latent_heat=-hfls"):
        field_of(workspace, data := gauge("hfls", "W m-2", [-400, -200, 10]))
    assert series(field_of(workspace, data, variables={"latent_heat": "-hfls"})) == [400, 200, -10]
    assert series(field_of(workspace, gauge("hfls", "W m-2", [-20, -5]))) == [-20, -5]  # frost


@pytest.mark.parametrize(
    ("heading", "numbers", "advice", "mend", "rows"),
    [
        ("swh (m)", [1, 2, 99], "height:99", {"settings": {"missing": "99"}}, 2),
        ("siconc (%)", [0, 0.5, 1], "fraction=1", {"units": {"sea_ice_fraction": "1"}}, 3),
    ],
)
def test_moving_observations_are_checked(workspace, tmp_path, heading, numbers, advice, mend, rows):
    lines = [f"2001-01-01 0{i}:00,{i},{i},10,{value}" for i, value in enumerate(numbers)]
    (path := tmp_path / "a.csv").write_text(
        "\n".join([f"time,lat,lon,sst (degC),{heading}", *lines])
    )
    workspace.ingest("obs", path, role="reference")
    dataset = workspace._open("obs")
    [(id_, reason)] = dataset.index.skipped.items()
    assert advice in reason and list(dataset.variables) == ["sea_surface_temperature"]
    workspace.ingest("obs", path, role="reference", **mend)
    assert workspace._open("obs").index.records[0].moving.variables[id_].rows == rows
