"""Real toolkits compile a program that reports which compiler, headers and runtime made it."""
import shutil

import pytest

from support import provision, standins
from support.provision import REPORT, built_by
from support.sandbox import AWKWARD, link, write

QUIET = "-Wno-deprecated-gpu-targets"


def build(box, *flags, nvcc="nvcc", **options):
    box.out(nvcc, QUIET, *flags, REPORT, "-o", box.top / "report", **options)
    return box.out(box.top / "report", **options)


def test_the_main_job(box):
    versions = ["12.4", "12.9", "13.2"]
    box.env["CUDAENV_SEARCH_PATH"] = ":".join(str(provision.toolkit(v)) for v in versions)
    box.use_shims()
    other = provision.toolkit("12.9") / "targets" / standins.TARGET
    box.env.update(CUDA_HOME=str(other), CPATH=f"{other}/include", LIBRARY_PATH=f"{other}/lib")
    project = box.top / AWKWARD
    (project / "sub").mkdir(parents=True)
    box.run("cudaenv", "global", "12.9")
    box.run("cudaenv", "local", "12.4", cwd=project)
    assert build(box, cwd=project / "sub") == built_by("12.4")
    assert build(box) == built_by("12.9")
    assert build(box, env={"CUDAENV_VERSION": "13"}) == built_by("13.2")


def test_separate_compilation_and_link_time_optimisation(box):
    box.run("cudaenv", "link", provision.toolkit("12.4"))
    nvcc = box.home_of("12.4/bin/nvcc")
    assert build(box, "-rdc=true", "-dlto", "-arch=sm_80", nvcc=nvcc) == built_by("12.4")


def test_a_root_with_a_space(box):
    box.env["CUDAENV_ROOT"] = str(box.top / "it's a root")
    box.run("cudaenv", "link", provision.toolkit("12.4"))
    assert build(box, nvcc=box.top / "it's a root/versions/12.4/bin/nvcc") == built_by("12.4")


def rearrange(source, top, library_directory):
    """A real toolkit's files in another layout."""
    target = source / "targets" / standins.TARGET
    for name in ("nvcc", "ptxas", "cudafe++", "fatbinary", "nvlink", "crt"):
        link(top / "bin" / name, source / "bin" / name)
    link(top / "nvvm", source / "nvvm")
    link(top / "include", target / "include")
    for name in ("libcudart_static.a", "libcudadevrt.a", "libcudart.so.13"):
        link(top / library_directory / name, target / "lib" / name)
    return top


def test_wheels_link_although_they_have_no_lib64(box):
    top = rearrange(provision.toolkit("13.2"),
                    box.top / "venv/lib/python3.12/site-packages/nvidia/cu13", "lib")
    shutil.copy(provision.toolkit("13.2") / "bin/nvcc.profile", top / "bin")
    box.env["VIRTUAL_ENV"] = str(box.top / "venv")
    box.use_shims()
    box.run("cudaenv", "local", "13")
    box.out("nvcc", "-cudart", "shared", REPORT, "-o", "report")
    assert box.out("./report", env={"LD_LIBRARY_PATH": top / "lib"}) == built_by("13.2")


def test_a_classic_tree_keeps_its_own_profile(box):
    top = rearrange(provision.toolkit("13.2"), box.local / "cuda-13.2", "lib64")
    write(top / "bin/nvcc.profile",
          'TOP = $(_HERE_)/..\nCICC_PATH = $(TOP)/nvvm/bin\n'
          'NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice\n'
          'INCLUDES += "-I$(TOP)/include" -DFROM_THE_SITE $(_SPACE_)\n'
          'LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib64"\n')
    box.use_shims()
    box.run("cudaenv", "local", "13.2")
    assert build(box) == built_by("13.2")
    assert "-DFROM_THE_SITE" in box.run("nvcc", "--dryrun", REPORT).stderr


@pytest.mark.full
def test_debians_split_layout(box):
    provision.program("g++-11")
    usr = provision.debian("debian-11.8", "nvidia-cuda-toolkit", "nvidia-cuda-dev", "libcudart11.0",
                           "libnvvm4", "libcu++-dev", "libthrust-dev", "libcub-dev") / "usr"
    box.env["CUDAENV_SEARCH_PATH"] = f"{usr}:{provision.toolkit('12.9')}"
    box.use_shims()
    box.run("cudaenv", "local", "11.8")
    # Without a driver this release's cudaRuntimeGetVersion gives nothing.
    assert build(box, "-rdc=true", "-dlto", "-arch=sm_80").startswith("compiler=11.8 headers=11.8")
    box.out("nvcc", "-c", write(box.cwd / "t.cu", "#include <thrust/device_vector.h>\n"))
    box.out("nvcc", "-cudart", "shared", REPORT, "-o", "report")
    assert f"{box.home_of('11.8')}/lib64/libcudart.so.11.0" in box.out("cudaenv", "exec", "ldd",
                                                                       "report")
