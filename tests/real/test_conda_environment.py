"""A real conda environment with CUDA, as a rival of the pin and as a source of libraries."""
import shutil

import pytest

from support import provision
from support.provision import built_by
from support.sandbox import write


def test_an_activated_environment_with_nvcc_does_not_reach_a_pinned_build(box):
    prefix = provision.conda("activated", "cuda-nvcc", "cuda-cudart-dev", "cuda-version=12.9",
                             "gxx_linux-64=12")
    box.env["CUDAENV_SEARCH_PATH"] = f"{provision.toolkit('12.4')}:{prefix}"
    project = box.project("project", "12.4")
    shutil.copy(provision.REPORT, project)
    write(project / "report.cpp", provision.REPORT.read_text().replace("__global__", ""))
    write(project / "Makefile", "LDLIBS = -lcudart\nkernel: report\n\tnvcc report.cu -o $@\n")
    write(project / "CMakeLists.txt", """cmake_minimum_required(VERSION 3.18)
        project(p CXX CUDA)\nfind_package(CUDAToolkit REQUIRED)\nadd_executable(kernel report.cu)
        add_executable(host report.cpp)\ntarget_link_libraries(host CUDA::cudart)""")
    activate = f"""export CONDA_PREFIX={prefix} PATH={prefix}/bin:$PATH
        for each in $CONDA_PREFIX/etc/conda/activate.d/*.sh; do . "$each"; done >/dev/null"""
    lines = box.hooked(f"""{activate}; outside=$CXXFLAGS; cd ../project
        {{ make && cmake -B b $CMAKE_ARGS && cmake --build b; }} >&2 || exit
        ./kernel; ./report; b/kernel; b/host; cd ..; [ "$CXXFLAGS" = "$outside" ] && echo $CXXFLAGS
        """).stdout.splitlines()
    assert lines[:4] == [built_by("12.4"), "headers=12.4 runtime=12.4"] * 2
    assert f"{prefix}/targets" in lines[4]


@pytest.mark.full
def test_conda_forges_nccl_loads_under_its_own_home(box):
    prefix = provision.conda("nccl", "cuda-nvcc-tools", "cuda-nvcc-impl", "cuda-cudart-dev", "nccl",
                             "cuda-version=12.9")
    box.run("cudaenv", "link", prefix)
    box.run("gcc", "-xc", "-", f"-L{prefix}/lib", "-lnccl",
            f"-Wl,--enable-new-dtags,-rpath,{prefix}/lib", stdin="""int ncclGetVersion(int*);
            int main() { int version; return ncclGetVersion(&version); }""")
    loaded = box.out("cudaenv", "exec", "+12.9", "sh", "-c", "./a.out && ldd a.out /usr/bin/cmake")
    assert str(prefix) not in loaded.partition("/usr/bin/cmake:")[2]
