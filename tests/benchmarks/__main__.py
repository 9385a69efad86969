"""Print each figure beside its baseline, on Linux: python -m tests.benchmarks [NAME...]"""

import argparse
import tempfile
from pathlib import Path

from tests.benchmarks import chain, commands, engine, inference, table

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        table.deal,
        table.deal_cpu,
        chain.deal_chain,
        chain.opening_call,
        table.redeal,
        table.move,
        table.trips,
        engine.engine,
        engine.arena,
        engine.api_step,
        engine.environment,
        inference.intervals,
        inference.sequential_test,
        commands.start_up,
        table.memory,
        table.flood,
        commands.growth,
    )
}

parser = argparse.ArgumentParser(description=__doc__, epilog=f"Names: {', '.join(BENCHMARKS)}")
parser.add_argument("names", nargs="*", metavar="NAME")
names = parser.parse_args().names or list(BENCHMARKS)
unknown = set(names) - BENCHMARKS.keys()
if unknown:
    parser.error(f"there is no benchmark called {unknown.pop()}; see --help")

print("| What | Measured | Baseline |\n|---|---|---|")
for name in names:
    with tempfile.TemporaryDirectory() as folder:
        for figure in BENCHMARKS[name](Path(folder)):
            print("|", " | ".join(figure), "|", flush=True)
