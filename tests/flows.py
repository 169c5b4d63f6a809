"""Simulated flows and alerts, for tests and for calibration."""

import numpy as np
import polars as pl

BEGIN = 1_741_770_000


def traffic(generator, attacks, pairs=150):
    """Return attacks of very different sizes and benign pairs of hosts, each numbered as `unit`."""
    sizes = np.append(generator.lognormal(2.5, 0.8, attacks), generator.lognormal(1, 1, pairs))
    unit = np.arange(attacks + pairs).repeat(np.ceil(sizes).astype(int))
    start = BEGIN + generator.uniform(0, 3000, len(unit))
    return pl.DataFrame(
        {
            "unit": unit,
            "start": start,
            "end": start + 1,
            "src_ip": [f"10.1.{each // 256}.{each % 256}" for each in unit],
            "src_port": np.arange(len(unit)) + 1,
            "dst_ip": [f"10.2.{each // 256}.{each % 256}" for each in unit],
            "dst_port": 80,
            "label": np.where(unit < attacks, "attack", "benign"),
        }
    )


def alerts_on(flows, flagged):
    ends = ("src_ip", "src_port", "dst_ip", "dst_port")
    return flows.filter(flagged).select(*ends, time="start", rule=pl.lit("rule"))


def by_unit(generator, flows, recall, fpr):
    """Return the alerts of a tool that flags all the flows of an attack or a pair, or none."""
    unit = flows["unit"].to_numpy()
    luck = generator.random(unit.max() + 1)[unit]
    return alerts_on(flows, luck < np.where(flows["label"] == "attack", recall, fpr))


def by_flow(generator, flows, rate):
    return alerts_on(flows, generator.random(flows.height) < rate)
