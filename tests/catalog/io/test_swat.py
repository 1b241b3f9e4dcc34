"""The reaches of SWAT 2012, whose one column of time holds months, years and the run's mean."""

import pytest

from strandline import StrandlineError
from support.files import field_of, intervals, series


def reaches(folder, steps, dates="MON"):
    """The outflow counts the rows."""
    text = f"1\n SWAT\n\n   RCH  GIS {dates}  AREAkm2  FLOW_INcmsSEDCONCmg/kg FLOW_OUTcms\n"
    for flow, step in enumerate(steps, 1):
        text += f"REACH    7        0 {step}" + f"{99:12.4E}" * 3 + f"{flow:12.4E}\n"
    (run := folder / "run").mkdir()
    (run / "output.rch").write_text(text)
    return run


@pytest.mark.parametrize(
    ("steps", "dates", "flows", "first"),
    [
        ([1995, 1996, 2.0], "MON", [1, 2], ("1995-01-01", "1996-01-01")),
        ([11, 12, 1995, 1, 1996, 0.3], "MON", [1, 2, 4], ("1995-11-01", "1995-12-01")),
        ([" 2  1 1995", " 2  2 1995"], "MO DA   YR", [1, 2], ("1995-02-01", "1995-02-02")),
    ],
)
def test_only_the_finest_steps_are_read(workspace, tmp_path, steps, dates, flows, first):
    field = field_of(workspace, reaches(tmp_path, steps, dates), "streamflow")
    assert (series(field), intervals(field)[0]) == (flows, first)


def test_days_with_no_year_are_refused(workspace, tmp_path):
    with pytest.raises(StrandlineError, match="ICALEN = 1"):
        field_of(workspace, reaches(tmp_path, [1, 2, 3]), "streamflow")


def test_logarithms_are_refused(workspace, tmp_path):
    run = reaches(tmp_path, [1995, 1996])
    (run / "file.cio").write_text("     1    | ILOG: streamflow print code\n")
    with pytest.raises(StrandlineError, match="logarithms"):
        field_of(workspace, run, "streamflow")
