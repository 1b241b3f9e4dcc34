"""The speed of the current.

Where both sides have both components, `matching/currents.py` pairs them as vectors instead.
"""

import numpy as np

from strandline.evaluator.transforms import Transform
from strandline.evaluator.variables import CURRENTS, SPEED

TRANSFORMS = (
    Transform(SPEED, "Current speed", "m s-1", CURRENTS, pointwise=np.hypot, on_request=True),
)
