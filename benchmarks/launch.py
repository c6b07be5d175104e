"""Run a command, then print its seconds, CPU seconds and peak megabytes on a last line.

A child's peak memory starts at its parent's, so the command is started from this small process.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    status = subprocess.call(sys.argv[1:])
    seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"\n[{seconds}, {usage.ru_utime + usage.ru_stime}, {megabytes}]")
    sys.exit(status)
