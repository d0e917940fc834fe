"""200 jobs that start together on a new root with three real toolkits."""
import shutil
import statistics
import time

from bench.harness import judge, show
from support import provision
from support.sandbox import write

JOBS = 200


def run(box):
    box.env["CUDAENV_SEARCH_PATH"] = ":".join(str(provision.toolkit(version))
                                              for version in ("12.4", "12.9", "13.2"))
    write(box.cwd / ".cuda-version", "12.4\n")

    def until_all_have_run(setup):
        started = time.monotonic()
        result = box.run("bash", "-c",
                         f"for _ in {{1..{JOBS}}}; do ({setup}; nvcc -V) & done; wait")
        assert result.stdout.count("release 12.4") == JOBS, result.stderr
        return time.monotonic() - started

    times = {"on a new root": [], "with no cudaenv": []}
    for _ in range(5):
        shutil.rmtree(box.root, ignore_errors=True)
        times["on a new root"].append(until_all_have_run('eval "$(cudaenv init - bash)"'))
        times["with no cudaenv"].append(until_all_have_run(f"PATH={provision.toolkit('12.4')}/bin"))
    show({name: statistics.median(values) for name, values in times.items()})
    judge("the slowest start on a new root, s", max(times["on a new root"]), 5)
