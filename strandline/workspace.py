"""The one object of the Python API."""

from strandline.api.analysis import Analysis
from strandline.api.comparison import Comparison
from strandline.api.datasets import Datasets
from strandline.api.evaluation import Evaluation
from strandline.api.importing import Importing
from strandline.api.queries import Queries
from strandline.api.reporting import Reporting


class Workspace(Importing, Reporting, Comparison, Evaluation, Analysis, Queries, Datasets):
    """A folder with a catalog of datasets and a warehouse of their scores.

    `path` defaults to $STRANDLINE_WORKSPACE, else ./strandline-workspace. The first `ingest`
    creates it.
    """
