"""An install of many components from loopback, against a loop of curl, sha256sum and tar."""
import json
import shutil
import statistics
import time

from bench.harness import judge, show
from support import provision, standins
from support.mirror import PLATFORM, Mirror
from support.sandbox import write

LIBRARIES = ("libcublas", "libcufft", "libcurand", "libcusolver", "libcusparse", "libnpp",
             "libnvjpeg", "cuda_nvrtc", "cuda_cudart", "cuda_cccl", "cuda_nvtx")


def publish(mirror, label, sizes):
    """Real machine code, so that unpacking costs what it costs with NVIDIA's archives."""
    code = (provision.toolkit("12.4") / "nvvm/bin/cicc").read_bytes()
    trees = [mirror.tree("cuda_nvcc", label)]
    standins.compiler(trees[0], label + "00")
    for name, size in zip(LIBRARIES, sizes):
        trees.append(mirror.tree(name, label))
        write(trees[-1] / f"lib/{name}.so", (code * (size // len(code) + 1))[:size])
    mirror.publish(label, trees)


def run(box):
    with Mirror(box.top / "mirror") as mirror:
        box.env["CUDAENV_MIRROR"] = mirror.url
        publish(mirror, "12.4.1", [megabytes * 10 ** 6 for megabytes in range(60, 5, -5)])
        entries = [entry[PLATFORM] for entry in json.loads(mirror.manifest("12.4.1").read_text())
                   .values() if PLATFORM in entry]
        loop = "mkdir -p ~/.cudaenv; cd ~/.cudaenv" + "".join(
            f"\ncurl -sfo a.tar.xz {mirror.url}/cuda/redist/{entry['relative_path']}\n"
            f"echo '{entry['sha256']}  a.tar.xz' | sha256sum -c --quiet\n"
            "tar -xf a.tar.xz --strip-components 1" for entry in entries)
        commands = {"plain loop": ["sh", "-ec", loop], "cudaenv": ["cudaenv", "install", "12.4.1"]}
        times = {name: [] for name in commands}
        for _ in range(5):
            for name, command in commands.items():
                shutil.rmtree(box.root, ignore_errors=True)
                box.run("sync")
                start = time.perf_counter()
                box.run(*command)
                times[name].append(time.perf_counter() - start)
        times = {name: statistics.median(values) for name, values in times.items()}
        show(times)
        judge("cudaenv / plain loop", times["cudaenv"] / times["plain loop"], 0.65)

        second_add_on(box, mirror)

        publish(mirror, "12.4.2", [10 ** 9])
        judge("peak MB of any process, 1 GB component", peak_memory(box) / 1000, 50)


def second_add_on(box, mirror):
    """What one more project's cuDNN costs, against that cuDNN itself."""
    code = (provision.toolkit("12.4") / "nvvm/bin/cicc").read_bytes()
    for label in ("8.9.6", "9.1.0"):
        write(mirror.tree("cudnn", f"{label}.7_cuda12") / "lib/libcudnn_ops.so", code)
        mirror.cudnn(label, 12)
    standins.headers(next(box.root.glob("toolkits/12*")) / "include", "12.4.1")
    box.run("cudaenv", "install", "12.4+cudnn8")

    def stored():
        return int(box.out("du", "-sb", "--exclude=cache", box.root).split()[0])

    before = stored()
    mirror.requests.clear()
    box.run("cudaenv", "install", "12.4+cudnn9")
    judge("archives that a second add-on fetches", len(mirror.fetched()), 1)
    judge("bytes that it stores / its own", (stored() - before) / len(code), 1.1)


def peak_memory(box):
    box.run("/usr/bin/time", "-o", "peak", "-f", "%M", "cudaenv", "install", "12.4.2")
    return int((box.cwd / "peak").read_text())
