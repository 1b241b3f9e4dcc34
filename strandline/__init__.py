"""Score land and ocean models against reference data, and keep every score in SQL."""

from strandline.common.errors import EvaluationError, StrandlineError
from strandline.common.version import VERSION as __version__
from strandline.direct import Objective, Scores, score
from strandline.evaluator.transforms import Transform
from strandline.metrics import Metric
from strandline.workspace import Workspace

__all__ = [
    "EvaluationError",
    "Metric",
    "Objective",
    "Scores",
    "StrandlineError",
    "Transform",
    "Workspace",
    "__version__",
    "score",
]
