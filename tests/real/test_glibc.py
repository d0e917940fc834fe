"""Older toolkits compile against the real headers of a newer glibc."""
import pytest

from support import provision
from support.sandbox import write

SOURCE = """#include <cmath>\n#include <cstdio>\n#include <mutex>
__global__ void k(double* p) { *p = sinpi(*p) + cospif(*p) + rsqrt(*p); }
decltype(&tanpi) still_declared;
int main(int count, char**) { printf("%g %g\\n", rsqrt(4.0 * count), sinpi(0.5 * count)); }
"""


@pytest.mark.parametrize("version, suite", [("12.4", "trixie"), ("12.9", "trixie")] + [
    pytest.param(version, suite, marks=pytest.mark.full) for version, suite in [
        ("12.0", "trixie"), ("12.0", "sid"), ("12.4", "sid"), ("12.9", "sid"), ("13.0", "sid")]])
def test_new_glibc(box, version, suite):
    name = "glibc-2.41" if suite == "trixie" else "glibc-newest"
    headers = provision.debian(name, "libc6-dev", suite=suite) / "usr/include"
    toolkit = provision.toolkit(version) if version != "12.0" else provision.conda(
        "cuda-12.0", "cuda-nvcc-tools", "cuda-nvcc-impl", "cuda-cudart-dev", "cuda-version=12.0")
    box.env.update(CUDAENV_SEARCH_PATH=toolkit, CUDAENV_SYSROOT=None)
    box.run("cudaenv", "local", version)
    # 13.0 takes sinpi from glibc, and only the headers are new here.
    write(box.cwd / "k.cu", SOURCE.replace("sinpi(0.5", "(1.0") if version == "13.0" else SOURCE)
    write(box.cwd / "CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.18)\nproject(p CUDA)\nadd_executable(k k.cu)")

    def run(commands, **options):
        return box.run("unshare", "-Urm", "cudaenv", "exec", "sh", "-ec", f"""mount -t overlay \
            overlay -o lowerdir={headers}:/usr/include /usr/include; {commands}""", **options)

    assert "exception specification" in run("$CUDA_HOME/libexec/nvcc -c k.cu", status=None).stderr
    assert run("nvcc k.cu; cmake -B b >&2; cmake --build b >&2; ./a.out; b/k"
               ).stdout == "0.5 1\n" * 2
    if version == "12.4":  # clang 19 does not know 12.9
        run(f"{provision.program('clang++-19')} -w --cuda-gpu-arch=sm_80 -c k.cu")
    assert "[glibc]" not in run("cudaenv doctor", status=None).stdout
