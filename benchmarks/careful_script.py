"""What a careful person would write with pandas and scipy, to time rrbstats against.

usage: python benchmarks/careful_script.py FOLDER
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats


def row(path: Path) -> dict[str, object]:
    record = json.loads(path.read_text())
    if threads := record["requests"].get("times"):
        latencies = np.concatenate(threads)
        seconds = max(map(sum, threads))
    else:
        pairs = record["requests"]["benchmark"]["latencies"]
        latencies = np.repeat(pairs[::2], pairs[1::2])
        seconds = record["settings"]["benchmark_seconds"]
    p50, p99 = np.percentile(latencies, [50, 99])
    ruby = record["environment"]["RUBY_VERSION"]
    return {"ruby": ruby, "throughput": latencies.size / seconds, "p50": p50, "p99": p99}


if __name__ == "__main__":
    runs = pd.DataFrame(map(row, Path(sys.argv[1]).iterdir())).set_index("ruby")
    (_, baseline), *candidates = np.log(runs).groupby("ruby")
    for ruby, candidate in candidates:
        print(ruby, stats.ttest_ind(candidate, baseline, equal_var=False).pvalue)
        print(ruby, stats.mannwhitneyu(candidate, baseline).pvalue)
