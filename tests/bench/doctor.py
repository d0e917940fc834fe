"""`doctor` with three real toolkits, on a machine without nvidia-smi."""
from bench.harness import judge, medians
from support import provision
from support.sandbox import write


def run(box):
    box.env["CUDAENV_SEARCH_PATH"] = ":".join(
        str(provision.toolkit(version)) for version in ("12.4", "12.9", "13.2"))
    box.use_shims()
    times = medians(box, {"doctor": ["cudaenv", "doctor"]}, batches=5, runs=10,
                    cwd=box.project("project", "12.4"))
    judge("milliseconds", times["doctor"] * 1000, 150)
    large = box.project("large", "12.4")
    for number in range(100_000):
        write(large / f"src/{number % 100}/{number % 1000}/{number}.{('cu', 'py')[number % 2]}",
              "")
    times = medians(box, {"doctor": ["cudaenv", "doctor"]}, batches=5, runs=10, cwd=large)
    judge("milliseconds, in a project of 100,000 files", times["doctor"] * 1000, 150)
