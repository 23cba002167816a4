"""Run by crowd-kit's own interpreter: FOLDER METHOD...

For each CSV file `*.votes` there, writes each method's verdicts to `*.verdicts`. Prints the CPU seconds
of the aggregation alone.
"""

import sys
import time
from pathlib import Path

import crowdkit.aggregation
import pandas as pd

folder, *methods = sys.argv[1:]
seconds = 0.0
for source in sorted(Path(folder).glob("*.votes")):
    votes = pd.read_csv(source, dtype={"task": str, "worker": str})
    start = time.process_time()
    verdicts = {method: getattr(crowdkit.aggregation, method)().fit_predict(votes) for method in methods}
    seconds += time.process_time() - start
    pd.DataFrame(verdicts).rename_axis("task").to_csv(source.with_suffix(".verdicts"))
print(seconds)
