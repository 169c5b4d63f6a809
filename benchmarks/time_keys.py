"""Updating a key of 100,000 rows, beside comparing on it. The code and its edits are simulated."""

import json
import random
import subprocess

from benchmarks.harness import DETECTRANK, Row, process

ROWS = 100_000
CWES = (22, 78, 79, 89, 502)
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-C"]


def run(folder, seed):
    for name, files in (("2,000 files", 2_000), ("10 files", 10)):
        here = folder / str(files)
        reports = write_inputs(here, files, seed)
        compare = process([*DETECTRANK, "compare", *reports["old"], "--truth", here / "key.csv"], 1)
        ways = {
            "two folders": ["--old", here / "old", "--new", here / "new"],
            "git": ["--repo", _repository(here), "--since", "HEAD~1"],
        }
        for way, flags in ways.items():
            update = [*DETECTRANK, "key", "update", here / "key.csv", *reports["new"], *flags]
            ours = process([*update, "--out", here / f"{way}.csv"], 1)
            yield Row(f"update {ROWS:,} rows in {name}, from {way}", ours, "compare", compare, 0.5)


def write_inputs(folder, files, seed):
    """Write code with a finding on every fifth line, an edit of it, and two tools' scans."""
    rng = random.Random(seed)
    found = {(version, tool): [] for version in ("old", "new") for tool in "AB"}
    key = ["id,file,line,cwe,vulnerable,found_by,rules,remark"]
    for number in range(files):
        old = _code(rng, ROWS // files)
        paths = {"old": f"src/part{number % 40}/file{number}.py"}
        paths["new"] = paths["old"].replace("file", "renamed") if number % 20 == 0 else paths["old"]
        for version, lines in (("old", old), ("new", list(_edited(rng, old)))):
            file = folder / version / paths[version]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("".join(f"{text}\n" for text, _, _ in lines))
            for line, (_, cwe, tools) in enumerate(lines, 1):
                for tool in tools:
                    found[version, tool].append(_result(paths[version], line, cwe))
                if tools and version == "old":
                    marks = f"{rng.random() < 0.4},{' + '.join(tools)},R{cwe},seen"
                    key.append(f"finding-{len(key)},{paths['old']},{line},{cwe},{marks}")
    (folder / "key.csv").write_text("\n".join(key))
    for (version, tool), results in found.items():
        log = {
            "version": "2.1.0",
            "runs": [{"tool": {"driver": {"name": tool}}, "results": results}],
        }
        (folder / f"{version}-{tool}.sarif").write_text(json.dumps(log))
    return {version: [folder / f"{version}-{t}.sarif" for t in "AB"] for version in ("old", "new")}


def _code(rng, findings):
    lines = []
    for _ in range(findings):
        name = rng.getrandbits(32)
        before = "", f"def handle_{name}(request):", "    value = request.get('q')"
        call = f"    run(value, {rng.choice([0, name])})"
        lines += [(text, 0, "") for text in before]
        lines += [(call, rng.choice(CWES), rng.choice(["A", "B", "AB"])), ("    return ok", 0, "")]
    return lines


def _edited(rng, lines):
    """Yield the lines. Of a hundred, one is deleted, one changed, and one follows new code."""
    for text, *finding in lines:
        luck = rng.random()
        if luck < 0.01:
            yield from _code(rng, 1)
        if luck < 0.99:
            yield (f"{text}  # edited" if luck > 0.98 else text, *finding)


def _result(path, line, cwe):
    place = {"artifactLocation": {"uri": path}, "region": {"startLine": line}}
    about = {"ruleId": f"R{cwe}", "message": {"text": "A finding."}, "properties": {"cwe": cwe}}
    return about | {"locations": [{"physicalLocation": place}]}


def _repository(folder):
    """Commit the old code and then the new, in the new code's folder."""
    new = folder / "new"
    subprocess.run([*GIT, new, "init", "-q"], check=True)
    for version in ("old", "new"):
        for command in (["add", "."], ["commit", "-qm", version]):
            where = [f"--git-dir={new / '.git'}", "--work-tree=."]
            subprocess.run([*GIT, folder / version, *where, *command], check=True)
    return new
