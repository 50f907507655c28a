"""Every benchmark, one after another, and then their rows as one table."""

import argparse
import subprocess
import sys
from pathlib import Path

PARTS = (
    "fit",
    "kinds",
    "osqp_route",
    "decision",
    "tuning",
    "large",
    "interaction",
    "crowd",
    "fairness",
    "memory",
    "scaling",
    "features",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("--data", type=Path, help="a folder of real data files")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    data = ["--data", str(options.data)] if options.data else []
    rows, failed = [], []
    for part in options.only:
        # A process each, so that no part inherits another's threads or memory.
        command = [sys.executable, "-u", "-m", f"benchmarks.{part}", *data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
            for line in process.stdout or ():
                print(line, end="", flush=True)
                if line.startswith("| "):
                    rows.append(line)
        if process.returncode:
            failed.append(part)
    print("\n| Work | Target | Measured | Met |\n|---|---|---|---|\n" + "".join(rows))
    if failed:
        print(f"Did not finish: {', '.join(failed)}")
    return len(failed)


if __name__ == "__main__":
    sys.exit(main())
