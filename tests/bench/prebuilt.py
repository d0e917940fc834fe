"""install.sh with a built package from loopback, up to the test kernel."""
import platform
import shutil
import statistics
import time

from bench.harness import judge
from support.mirror import Mirror
from support.sandbox import PREFIX, REPOSITORY


def run(box):
    with Mirror(box.top / "mirror") as mirror:
        box.run(REPOSITORY / "scripts/pack", PREFIX,
                f"cudaenv-0-linux-{platform.machine()}.tar.gz", mirror.top)
        times = []
        for _ in range(5):
            shutil.rmtree(box.root, ignore_errors=True)
            start = time.perf_counter()
            box.run("sh", REPOSITORY / "install.sh", "--from", mirror.url)
            times.append(time.perf_counter() - start)
        judge("seconds", statistics.median(times), 3)
