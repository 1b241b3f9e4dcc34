"""What vl-convert's JavaScript engine needs of the process."""

import sys

from strandline.common.errors import StrandlineError

ADDRESS_SPACE = 80_000_000_000  # V8 reserves 64 GiB and uses little of it


def require_address_space() -> None:
    """Under a lower limit, as login nodes set, V8 would abort the whole process."""
    if sys.platform != "linux":
        return
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    if limit != resource.RLIM_INFINITY and limit < ADDRESS_SPACE:
        raise StrandlineError(
            f"Drawing reserves {ADDRESS_SPACE / 1e9:.0f} GB of address space, though not of "
            f"memory, and the limit here is {limit / 1e9:.0f} GB. Raise it with `ulimit -v`, or "
            "save the figure from `strandline report`, which works here. So does -o NAME.csv."
        )
