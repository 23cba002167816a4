"""In an environment with Crowdlink 0.1.0: train a model on true labels, and save it with its features and entities."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl

from labeling.maths.items import Items
from learning.maths.records.scorer import record_evidence

DOUBTFUL, LIKELY = 800, 200

if __name__ == "__main__":
    folder, command = Path(sys.argv[1]), Path(sys.executable).with_name("crowdlink")
    frame = pl.read_csv(folder / "items.csv", infer_schema=False).fill_null("").sort("id")
    content = [name for name in frame.columns if name not in ("id", "entity", "source")]
    evidence = record_evidence(Items.from_frame(frame, content, source="source" * ("source" in frame)))
    pairs, blurred = evidence.pairs, evidence.prior + np.random.default_rng(0).normal(0, 4, len(evidence.prior))
    np.savez(folder / "features.npz", left=pairs.left, right=pairs.right, features=evidence.features)
    asked = pairs[np.union1d(np.argsort(np.abs(blurred))[:DOUBTFUL], np.argsort(-blurred)[:LIKELY])]
    left, right = frame[asked.left], frame[asked.right]
    answers = {
        "worker": "simulated",
        "left": left["id"],
        "right": right["id"],
        "same": left["entity"] == right["entity"],
    }
    pl.DataFrame(answers).write_csv(folder / "answers.csv")
    for arguments in ("train items.csv answers.csv --out model", "resolve items.csv --model model --out ."):
        subprocess.run([command, *arguments.split()], cwd=folder, check=True, capture_output=True)
