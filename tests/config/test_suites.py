from dataclasses import fields

import pytest

from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.config.suites import Suite, load_suite
from strandline.config.suites.namelist import read_namelist
from support.samples import tower

FORMS = {
    "s.yaml": """
models: [colm@1.10, 2.10]
against: towers
variables: [latent_heat]
period: [2001, 2010]
min-coverage: 5e-1
region: [-10, 35, 30, 60]
metric: [kge]
units: {latent_heat: mm day-1}
ranking_weights: {latent_heat: 2}
force: yes
""",
    "s.json": """{
\t"models": ["colm@1.10", "2.10"], // a comment
\t"references": ["towers"], /* another
\t*/ "variables":["latent_heat"], "period": "2001\\/2010", "min_coverage": 0.5,
\t"region": "-10,35,30,60", "metrics": "kge", "units": {"latent_heat": "mm day-1"},
\t"ranking_weights": {"latent_heat": 2}, "force": true}""",
    "s.nml": """! a comment
&suite
  models(1) = 'colm@1.10'
  models(2) = "2.10", REFERENCES = towers  # another
  variables = latent_heat, period = 2001/2010
  min_coverage = 5.0d-1, region = -10, 35,
     30 60
  metrics = 'kge'  force = .TRUE. /
&units
  latent_heat = mm day-1
&ranking_weights latent_heat=2 /
""",
}
EXPECTED = Suite(
    "s", ("colm@1.10", "2.10"), ("towers",), ("latent_heat",),
    {"period": "2001/2010", "min_coverage": 0.5, "region": "-10,35,30,60", "metrics": ("kge",),
     "units": {"latent_heat": "mm day-1"}},
    {"latent_heat": 2}, {"force": True},
)  # fmt: skip


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FORMS)
def test_every_format_gives_the_same_suite(tmp_path, name, encoding):
    (tmp_path / name).write_text(FORMS[name], encoding=encoding, newline="\r\n")
    assert load_suite(tmp_path / name) == EXPECTED


def test_every_option_can_stand_in_a_suite(tmp_path):
    defaults = Options()
    lines = [
        f"{item.name}: {list(value) if isinstance(value, tuple) else repr(value)}"
        for item in fields(Options)
        for value in [getattr(defaults, item.name)]
    ]
    (tmp_path / "s.yaml").write_text("\n".join(lines))
    options = load_suite(tmp_path / "s.yaml").options
    assert len(options) == len(lines)
    assert Options.parse(options) == defaults


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(25))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.yaml", "step: day\nwieghts: area", "line 2, key 'wieghts'.*Did you mean weights"),
        ("s.yaml", "\nstep: fortnight", "line 2, key 'step'"),
        ("s.yaml", "min_area: 2", "line 1, key 'min_area'"),
        ("s.yaml", "min_area: true", "line 1, key 'min_area'"),
        ("s.yaml", "period: 2010/2001", "line 1, key 'period'"),
        ("s.yaml", "grid: fine", "line 1, key 'grid'"),
        ("s.yaml", "region: [0, 95, 10, 99]", "line 1, key 'region'"),
        ("s.yaml", "metrics: [kgee]", "line 1, key 'metrics'"),
        ("s.yaml", "conventions: {densty: 1}", "line 1, key 'conventions'"),
        ("s.yaml", "models: {a: 1}", "line 1, key 'models'"),
        ("s.yaml", "workers: 0", "line 1, key 'workers'"),
        ("s.yaml", "ranking_weights:\n  gpp: -1", "line 2, key 'gpp'"),
        ("s.yaml", "step: day\nstep: month", "line 2, key 'step': It is given twice"),
        ("s.yaml", "against: a\nreferences: b", "line 2.*twice"),
        ("s.yaml", "step: [day\n", "line 2: Bad syntax"),
        ("s.yaml", 'name: "a\\0"', "line 1: A value holds a null"),
        ("s.yaml", "- step", "keys with values"),
        ("s.yaml", "step: !!python/name:len ''", "line 1: The tag"),
        ("s.yaml", "step: " + "[" * 40 + "]" * 40, "Nested deeper"),
        ("s.yaml", "step: " + "[" * 100_000, "line 1"),
        ("s.yaml", "step: &a [*a]", "Nested deeper"),
        ("s.yaml", BOMB, "More values than the limit"),
        ("s.json", '{\n/*\n*/\n"regrid": 1}', "line 4, key 'regrid'"),
        ("s.nml", "&suite\n\n weights = heavy\n/", "line 3, key 'weights'"),
        ("s.nml", "step = day", "line 1: step stands outside"),
        ("s.nml", "&suite\n step = 'day", "line 2: A string is not closed"),
        ("s.nml", "&suite\n models(2) = a", "line 2"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_its_key_and_line(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(StrandlineError, match=f"{name}.*{message}"):
        load_suite(tmp_path / name)


def test_loose_namelists_keep_paths_units_and_empty_values(tmp_path):
    text = (
        "&g\n dir = /a b/c/ # x\n unit = w m-2\n empty =\n who = O'Neill\n n = 007\n q = 'a!''b'\n"
    )
    (tmp_path / "a.nml").write_text(text)
    assert read_namelist(tmp_path / "a.nml")["g"] == {
        "dir": "/a b/c/", "unit": "w m-2", "empty": None, "who": "O'Neill", "n": "007", "q": "a!'b",
    }  # fmt: skip


def test_suites_are_found_by_name_and_drive_an_evaluation(workspace):
    assert "salinity" in load_suite("oceanbench").variables
    with pytest.raises(StrandlineError, match="Did you mean oceanbench"):
        load_suite("oceanbnch")
    workspace.ingest("model", tower([1, 60]), role="model")
    workspace.ingest("tower", tower([1, 1]), role="reference")
    (workspace.path / "suites").mkdir()
    (workspace.path / "suites/mine.nml").write_text("&s models=model, time_weights=equal /")
    assert workspace.evaluate(suite="mine").bias[0] == pytest.approx(29.5)


def test_quoted_numbers_and_fortran_s_spellings_are_read_but_no_empty_file(tmp_path):
    path = tmp_path / "s.nml"
    path.write_text("&s min_coverage = '0.5', min_area = 25d-2, force = T /")
    suite = load_suite(path)
    assert suite.options == {"min_coverage": 0.5, "min_area": 0.25}
    assert suite.resources == {"force": True}
    path.write_text("")
    with pytest.raises(StrandlineError, match="is empty"):
        load_suite(path)
