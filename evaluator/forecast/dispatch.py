"""Run the jobs of a forecast's starts: here, one after another, or on a cluster."""

import pickle
from collections.abc import Sequence

import pyarrow as pa

from strandline.config.options import Resources
from strandline.evaluator.execution.scheduling import cluster_of, counted
from strandline.evaluator.forecast.jobs import Deliver, Job, Outcome


def run_jobs(jobs: Sequence[tuple[Job, Deliver]], resources: Resources, title: str) -> None:
    """One job's outcomes are delivered before the next one's, so that sums add up in one order."""
    with cluster_of(resources) as cluster:
        if cluster is None:
            for job, deliver in counted(iter(jobs), len(jobs), title, resources):
                job(deliver)
            return
        # All jobs share their masks and weights, which a fine grid makes large: they travel once.
        packed = cluster.submit(bytes, _packed([job for job, _ in jobs]))
        futures = [cluster.submit(_run_packed, packed, number) for number in range(len(jobs))]
        results = cluster.results(futures, resources, title)
        for (_, deliver), outcomes in zip(jobs, results, strict=True):
            while outcomes:
                deliver(*outcomes.pop())


def _packed(jobs: Sequence[Job]) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.CompressedOutputStream(sink, "zstd") as stream:
        pickle.dump(jobs, stream, pickle.HIGHEST_PROTOCOL)
    return sink.getvalue().to_pybytes()


def _run_packed(packed: bytes, number: int) -> list[tuple[int, Outcome]]:
    with pa.CompressedInputStream(pa.BufferReader(packed), "zstd") as stream:
        job: Job = pickle.load(stream)[number]
    outcomes: list[tuple[int, Outcome]] = []
    job(lambda *outcome: outcomes.append(outcome))
    return outcomes
