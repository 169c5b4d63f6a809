"""Store a result of each kind under tests/saved, for a release. A stored file is never replaced."""

import csv
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import detectrank
from detectrank.model.result import FORMAT

STORE = Path(__file__).resolve().parents[1] / "tests" / "saved" / f"format-{FORMAT}"
BANDIT, SEMGREP, KEY = "scanners/bandit.sarif", "scanners/semgrep.json", "--truth scanners/key.csv"
PACKAGES = "packages/simulated-grype.json packages/simulated-trivy.json"
LOGS = "alerts/simulated-eve.json alerts/simulated-snort.json"
FLOWS, INCIDENTS = "--truth alerts/simulated-flows.csv", "--truth alerts/simulated-incidents.csv"
TIMED = "simulated-earlier.csv --truth simulated-incidents.csv"
COMMANDS = {
    "compare-scanners": f"compare {BANDIT} {SEMGREP} {KEY}",
    "compare-detectors": "compare detectors/simulated-scores.csv --score anomaly",
    "compare-packages": f"compare {PACKAGES} --truth packages/simulated-key.csv",
    "compare-without-key": f"compare {PACKAGES}",
    "compare-runs": f"compare simulated#1={BANDIT} simulated#2={SEMGREP} {KEY}",
    "compare-partly-marked": f"compare {BANDIT} {SEMGREP} --truth simulated-marks.csv",
    "compare-fixes": "compare a@pre=pre.csv a@post=post.csv --truth simulated-fix.csv",
    "compare-rates": "compare simulated-rates.csv --base-rate 0.01",
    "compare-flows": f"compare {LOGS} {FLOWS}",
    "compare-incidents": f"compare {TIMED} --nab",
    "tune-target": "tune detectors/simulated-scores.csv --score anomaly --max-fpr 0.02",
    "tune-later": f"tune {TIMED} --max-false-alarms-per-day 2 --check-on simulated-later.csv",
    "tune-rules": f"tune {LOGS} {INCIDENTS} --max-false-alarms-per-day 5 --rules",
    "tune-money": f"tune {BANDIT} {SEMGREP} {KEY} --miss-cost 500 --alarm-cost 20"
    " --tool-costs simulated-prices.csv",
    "gate-scanners": f"gate {BANDIT} {KEY} --floor recall=0.5",
    "gate-incidents": f"gate {TIMED} --threshold 2 --ceiling false_alarms_per_day=50",
    "explain-rules": f"explain {SEMGREP} {KEY} --rules",
    "explain-flows": f"explain {LOGS} {FLOWS} --at 203.0.113.4",
    "explain-incidents": f"explain {LOGS} {INCIDENTS}",
    "weights": "weights panel/simulated-long.csv",
    "efficiency": "efficiency efficiency/simulated-new-hospitals.csv --inputs budget"
    " --outputs flaws_fixed",
}
TABLES = {
    "simulated-rates.csv": "tool,tpr,tnr\nwide,0.98,0.60\nnarrow,0.90,0.99\n",
    "simulated-prices.csv": "tool,cost\nSemgrep,900\n",
    "simulated-fix.csv": "project,file,line,cwe,vulnerable,severity\n"
    "pre,src/a.js,5,79,true,high\npost,src/a.js,,79,false,\n",
    "pre.csv": "file,line,cwe\nsrc/a.js,5,79\n",
    "post.csv": "file,line,cwe\nsrc/other.js,9,22\n",
}


def write_marks(folder: Path) -> None:
    """Write a draft of which the 20 most telling rows are marked, true and false in turn."""
    path = folder / "simulated-marks.csv"
    detectrank.write_draft(detectrank.draft_key([folder / BANDIT, folder / SEMGREP]), path)
    marks = {name: at % 2 == 0 for at, name in enumerate(detectrank.next_rows(path, 20))}
    rows = list(csv.DictReader(path.read_text().splitlines()))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"vulnerable": marks.get(row["id"], "")} for row in rows)


def write_timed_scores(folder: Path) -> None:
    """Write 24 days of scores, with an incident of half an hour on each."""
    seconds = np.arange(0, 24 * 86400, 600)
    is_attack = (seconds - 36000) % 86400 <= 1800
    score = np.random.default_rng(1).normal(3 * is_attack).round(1)
    scores = pl.DataFrame({"timestamp": 1735689600 + seconds, "forest": score})
    scores.head(len(scores) // 2).write_csv(folder / "simulated-earlier.csv")
    scores.tail(len(scores) // 2).write_csv(folder / "simulated-later.csv")
    starts = 1735689600 + 36000 + 86400 * np.arange(24)
    incidents = pl.DataFrame({"start": starts, "end": starts + 1800})
    incidents.write_csv(folder / "simulated-incidents.csv")


def main() -> None:
    STORE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        folder = detectrank.example(name)
        for table, text in TABLES.items():
            (folder / table).write_text(text)
        write_marks(folder)
        write_timed_scores(folder)
        for kind, command in COMMANDS.items():
            if not (target := STORE / f"{kind}.json").exists():
                line = [sys.executable, "-m", "detectrank", *shlex.split(command), "--json"]
                target.write_bytes(subprocess.check_output(line, cwd=folder))


if __name__ == "__main__":
    main()
