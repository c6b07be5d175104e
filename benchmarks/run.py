"""Measure certify beside its peers and its budgets, and print Markdown for docs/performance.md.

    python benchmarks/run.py [--seed N] [SECTION ...]

The peers are the `bench` extra and R's leaps; one that is not installed is left out. A peer that disagrees with
certify's answer stops its section, and the run then exits with 1. A missed target does not change the exit status.
"""

import argparse
import os
import platform
import secrets
import sys
import time
import traceback
from importlib import import_module

# The module and function that yield each section's lines, given a seed.
SECTIONS = {
    "lasso": ("solvers", "lasso_section"),
    "bic": ("solvers", "bic_section"),
    "exact": ("solvers", "exact_lasso_section"),
    "restricted": ("restricted_eigenvalue", "section"),
    "restricted-large": ("restricted_eigenvalue", "large_section"),
    "claims": ("claims", "section"),
    "fits": ("fits", "section"),
    "fits-largest": ("fits", "largest_section"),
    "tables": ("tables", "section"),
    "commands": ("commands", "section"),
    "report": ("commands", "report_section"),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32), help="a fresh one by default")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]!r}; choose from {', '.join(SECTIONS)}")
    if options.seed < 0:
        parser.error("--seed must not be negative")
    # These are read when numpy is first imported, which the sections do.
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")})
    print(
        f"Seed {options.seed}; Python {platform.python_version()} on {platform.system()} {platform.machine()}, "
        f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start. "
        "Ratios are of CPU time on one thread, with kernels already compiled."
    )
    failed = False
    for name in options.sections or SECTIONS:
        (module, function), start = SECTIONS[name], time.monotonic()
        print(flush=True)
        try:
            for line in getattr(import_module(module), function)(options.seed):
                print(line, flush=True)
        except Exception:
            traceback.print_exc()
            print(f"\n**The section `{name}` failed.**", flush=True)
            failed = True
        print(f"[{name}: {time.monotonic() - start:.0f} s]", file=sys.stderr)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
