"""Run by crowd-kit's own interpreter: METHOD VOTES VERDICTS. Prints the CPU seconds of the aggregation alone."""

import sys
import time

import crowdkit.aggregation
import pandas as pd

method, source, target = sys.argv[1:]
votes = pd.read_csv(source, dtype={"task": str, "worker": str}, keep_default_na=False)
start = time.process_time()
verdicts = getattr(crowdkit.aggregation, method)().fit_predict(votes)
print(time.process_time() - start)
verdicts.rename("label").rename_axis("task").to_csv(target)
