"""Each model's squared bias over the variance of the reference.

Time is resampled in up to 40 blocks, which needs 10 steps. The metric `smpi` differs: it is
computed for each place.
"""

import altair as alt

from strandline.reports.charts.intervals import interval_chart
from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import HOW_GOOD
from strandline.reports.style import number
from strandline.reports.view import View


@figure("Performance index", page=VARIABLE, section=HOW_GOOD, order=340, by=OF_RUN)
def chart(view: View) -> alt.LayerChart:
    """The squared bias over the reference's variance, of all pairs pooled; lower is better. The bar
    spans 5 to 95% of 1,000 resamples of time."""
    return interval_chart(view, "Performance index", value=number("datum.value"), zero=True)
