"""Runs made straight from arrays, with plain NumPy, for tests of the warehouse."""

import hashlib
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa

from strandline.common.schema import Run


def statistics(model, reference, weight):
    """The stored statistics of one sample of pairs."""
    valid = np.isfinite(model) & np.isfinite(reference)
    if not valid.any():
        return {"n": 0}
    s, o, w = model[valid], reference[valid], np.broadcast_to(weight, valid.shape)[valid]

    def mean(x):
        return float(np.average(x, weights=w))

    def sd(x):
        return 0.0 if np.ptp(x) == 0 else mean((x - mean(x)) ** 2) ** 0.5

    scale = sd(s) * sd(o)
    return {
        "n": len(s), "model_mean": mean(s), "reference_mean": mean(o),
        "model_sd": sd(s), "reference_sd": sd(o), "bias": mean(s - o), "ubrmse": sd(s - o),
        "mae": mean(abs(s - o)), "reference_negative_mean": mean(np.maximum(-o, 0)),
        "r": mean((s - mean(s)) * (o - mean(o))) / scale if scale else None,
        "model_min": s.min(), "model_max": s.max(),
        "reference_min": o.min(), "reference_max": o.max(),
    }  # fmt: skip


def table(rows):
    names = dict.fromkeys(name for row in rows for name in row)
    return pa.table({name: [row.get(name) for row in rows] for name in names})


def short_hash(valid):
    return int.from_bytes(hashlib.sha256(valid.tobytes()).digest()[:7])


def monthly_blocks(points, times, model, reference, days):
    """Each pair is a block of its own."""
    has_pairs = np.isfinite(model - reference).any(axis=0)
    model, reference = model[:, has_pairs], reference[:, has_pairs]
    step, place = np.nonzero(np.isfinite(model - reference))
    s, o, zero = model[step, place], reference[step, place], np.zeros(step.size)
    where = {n: [points[p][n] for p in place] for n in ("station", "lat", "lon", "place_weight")}
    return pa.table(where | {
        "time": [times[t] for t in step], "n": np.ones_like(step), "time_weight": days[step],
        "model_mean": s, "reference_mean": o, "bias": s - o, "mae": abs(s - o),
        "model_sd": zero, "reference_sd": zero, "ubrmse": zero,
        "reference_negative_mean": np.maximum(-o, 0),
    })  # fmt: skip


def make_run(
    label, model, reference, /, *, area=None, days=None, stations=False, blocks=True, **header
):
    """A monthly run of arrays [step, point]. With is_forecast, the steps are starts."""
    model, reference = np.asarray(model, float), np.asarray(reference, float)
    count, places = model.shape
    area = np.ones(places) if area is None else np.asarray(area, float)
    days = np.ones(count) if days is None else np.asarray(days, float)
    valid = np.isfinite(model) & np.isfinite(reference)
    times = [datetime(2001 + step // 12, step % 12 + 1, 1) for step in range(count)]
    level = {"layer": "surface", "depth": 0.5, "lead_day": 1} if header.get("is_forecast") else {}
    points = [
        {
            **level, "station": f"{p:03}" if stations else None,
            "lat": -80 + 160 * (p + 0.5) / places, "lon": 10.0, "area": area[p],
            "height": 160 / places, "width": 1.0,
            "place_weight": area[p], "time_weight": days @ valid[:, p],
            **statistics(model[:, p], reference[:, p], days),
        }
        for p in range(places) if valid[:, p].any()
    ]  # fmt: skip
    steps = [
        {
            **level, "time": times[t], "place_weight": area @ valid[t], "time_weight": days[t],
            "valid_hash": short_hash(valid[t]), **statistics(model[t], reference[t], area),
        }
        for t in range(count) if valid[t].any()
    ]  # fmt: skip
    tables = {"points": table(points), "steps": table(steps)}
    if not level and blocks:
        tables["blocks"] = monthly_blocks(points, times, model, reference, days)
    name, _, version = label.partition("@")
    defaults = {
        "model": name, "version": version, "reference": "obs", "variable": "gpp", "unit": "g",
        "protocol": "p", "kind": "stations" if stations else "grid", "step": "month",
        "grid": "bands", "sample_id": f"{short_hash(valid):x}", "options": "{}",
        "period_start": times[0], "period_end": times[-1] + timedelta(days=28),
        "ingested_at": datetime.now(), "tags": {},
    }  # fmt: skip
    return Run(defaults | header, tables)


def truth(steps=60, places=20, seed=0):
    return np.random.default_rng(seed).normal(10, 3, (steps, places))


def noisy(reference, size, seed):
    return reference + size * np.random.default_rng(seed).normal(size=reference.shape)


def commit(workspace, label, model, reference, **options):
    return workspace._warehouse.commit(make_run(label, model, reference, **options))
