"""A real 12.4 on a machine whose default compiler is a real gcc 14."""
import platform

import pytest

from support import provision
from support.provision import REPORT, built_by
from support.sandbox import script, write


@pytest.fixture
def too_new(box):
    provision.program("g++-12")
    top = provision.conda("gcc-14", "gxx=14")
    for name in ("gcc", "g++", "c++", "cc"):
        script(box.top / "new" / name,
               f'exec {top}/bin/{platform.machine()}-conda-linux-gnu-{name} "$@"')
    box.prepend_path(box.top / "new")
    assert "will use /usr/bin/g++" in box.run("cudaenv", "link", provision.toolkit("12.4")).stderr
    box.use_shims()
    box.run("cudaenv", "local", "12.4")
    return box


def test_directly(too_new):
    source = write(too_new.cwd / "a.cu", f'#include "{REPORT}"\nstatic_assert(__GNUC__ == 12);\n')
    too_new.out("nvcc", source)
    assert too_new.out("./a.out") == built_by("12.4")
    assert too_new.out("cudaenv", "exec", "g++", "-dumpversion").startswith("14")
    assert "unsupported GNU version" in too_new.fails("nvcc", "-ccbin", "g++", source)


def test_through_cmake(too_new):
    write(too_new.cwd / "CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\n"
          f"project(p CXX CUDA)\nadd_executable(r {REPORT})\n")
    assert "GNU 14" in too_new.run("cudaenv", "exec", "cmake", "-B", "b").stdout
    too_new.run("cmake", "--build", "b")
    assert too_new.out("b/r") == built_by("12.4")


def test_doctor_compiles_or_says_why_not(too_new):
    def findings():
        found = too_new.json("cudaenv", "doctor", "--compile", "--json", status=None)["findings"]
        return {finding["code"]: finding for finding in found}

    assert "compiler 12.4, headers 12.4, runtime 12.4" in findings()["compile"]["message"]
    too_new.run("cudaenv", "host-compiler", "default")
    broken = findings()
    assert "unsupported GNU version" in broken["compile"]["message"]
    assert broken["host-compiler"]["severity"] == "error" and "mixed-toolkit" not in broken
