"""Whatever was done to a workspace, a verdict is that of a fresh one, or says why there is none.

STRANDLINE_SEEDS=100 plays more sequences than the usual one.
"""

import os
import shutil
from contextlib import suppress
from itertools import count

import numpy as np
import pytest

from strandline import StrandlineError, Workspace
from support.samples import grid

SHAPE = (24, 2, 2)
DAYS = np.tile([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31], 2)[:, None, None]


def dataset(values):
    return grid(values, [5, 15], [5, 15])


class History:
    """A workspace, and beside it a plain record of what each name should mean."""

    def __init__(self, folder, seed):
        self.folder, self.random, self.numbers = folder, np.random.default_rng(seed), count()
        self.workspace = Workspace(folder / "workspace")
        self.files = {}  # by label, for those that still have their own
        self.values = {}  # by path
        self.scored = {}  # the label and values of each run, oldest first
        self.labels = []
        self.write(folder / "obs.nc", self.random.normal(80, 20, SHAPE))
        self.workspace.ingest("obs", folder / "obs.nc", role="reference")

    @property
    def truth(self):
        return self.values[self.folder / "obs.nc"]

    def write(self, path, values=None):
        if values is None:
            values = self.truth + self.random.normal(0, self.random.choice([1, 3, 9]), SHAPE)
            if self.random.random() < 0.5:
                values[:, 0, self.random.integers(2)] = np.nan
        dataset(values).to_netcdf(path)
        self.values[path] = values

    def pick(self, items):
        return list(items)[self.random.integers(len(items))]

    def ingest(self):
        label = f"m@{next(self.numbers)}"
        path = self.folder / self.pick(["shared.nc", f"{label}.nc"])
        self.write(path)
        self.workspace.ingest(label, path, role="model")
        self.files = {other: own for other, own in self.files.items() if own != path}
        self.files[label] = path
        self.labels.append(label)

    def change(self):
        path = self.pick([self.folder / "obs.nc", *self.files.values(), *self.files.values()])
        self.write(path, self.truth + 2 if path.name == "obs.nc" else None)

    def evaluate(self):
        for label in self.labels[-3:]:
            with suppress(StrandlineError):
                (run,) = self.workspace.evaluate(label).itertuples()
                if run.status == "scored":
                    assert label in self.files, f"{label} was scored from another's files"
                    self.scored[run.run_id] = label, self.values[self.files[label]]

    def remove(self):
        if self.scored and self.random.random() < 0.6:
            del self.scored[run_id := self.pick(self.scored)]
            self.workspace.remove_runs(run_id)
        else:
            for run_id in self.workspace.remove_runs(superseded=True):
                self.scored.pop(run_id, None)

    def prune(self):
        if self.scored:
            self.workspace.prune_runs(self.pick(self.scored))

    def copy(self):
        target, how = self.folder / f"copy{next(self.numbers)}", [shutil.copy, shutil.copy2]
        shutil.copytree(self.workspace.path, target, copy_function=self.pick(how))
        self.workspace = Workspace(target)

    def meaning(self, label):
        """A version is its files, or what was last scored of it once another has taken those."""
        if label in self.files:
            return self.values[self.files[label]]
        return [values for own, values in self.scored.values() if own == label][-1]

    def compare(self):
        """Whether a verdict was given."""
        pair = self.random.choice(self.labels[-3:], 2, replace=False).tolist()
        try:
            (row,) = self.workspace.compare(*pair, metrics=["rmse"]).itertuples()
        except StrandlineError:
            assert not set(pair) <= {label for label, _ in self.scored.values()}
            return False
        if row.verdict == "not comparable":
            assert row.note
            return False
        errors = [self.meaning(label) - self.truth for label in pair]
        weight = np.cos(np.radians([[5], [15]])) * DAYS * np.isfinite(sum(errors))
        by_hand = [np.average(np.nan_to_num(e) ** 2, weights=weight) ** 0.5 for e in errors]
        assert [row.a, row.b] == pytest.approx(by_hand)
        assert row.verdict == self.fresh_verdict(pair)
        return True

    def fresh_verdict(self, pair):
        fresh = Workspace(self.folder / f"fresh{next(self.numbers)}")
        fresh.ingest("obs", dataset(self.truth), role="reference")
        for name, label in zip("ab", pair, strict=True):
            fresh.ingest(name, dataset(self.meaning(label)), role="model")
        fresh.evaluate("a", "b")
        return fresh.compare("a", "b", metrics=["rmse"]).verdict[0]


@pytest.mark.parametrize("seed", range(int(os.environ.get("STRANDLINE_SEEDS", 1))))
def test_a_verdict_is_that_of_a_fresh_workspace(tmp_path, seed):
    history = History(tmp_path, seed)
    actions = ["ingest", "change", "evaluate", "compare", "compare", "remove", "prune", "copy"]
    for action in ["ingest", "ingest", "evaluate", *history.random.permutation(actions * 2)]:
        getattr(history, action)()
    for _ in range(2):  # whatever came before, new versions can be compared
        history.labels = history.labels[-1:]
        path = tmp_path / f"last{len(history.values)}.nc"
        history.write(path)
        history.workspace.ingest(path.stem, path, role="model")
        history.files[path.stem] = path
        history.labels.append(path.stem)
    history.evaluate()
    assert history.compare()
