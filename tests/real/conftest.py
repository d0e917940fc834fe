import shutil

import pytest

from support import provision, standins
from support.sandbox import link, write


class Builds:
    """A project pinned to 12.4 on a machine whose default, in every variable, is 12.9."""

    def __init__(self, box, way):
        self.box = box
        self.way = way
        self.other = provision.toolkit("12.9")
        target = self.other / "targets" / standins.TARGET
        # A whole toolkit in the place where tools look last.
        box.run("cudaenv", "link", self.other, env={"CUDAENV_ROOT": box.top / "default"})
        default = link(box.local / "cuda", box.top / "default/versions/12.9")
        link(box.top / "other-bin/nvcc", default / "bin/nvcc")
        link(box.top / "other-bin/ptxas", default / "bin/ptxas")
        box.prepend_path(box.top / "other-bin")
        box.env.update(
            CUDAENV_SEARCH_PATH=f"{provision.toolkit('12.4')}:{self.other}", CUDA_HOME=str(default),
            CUDA_PATH=str(default), CUDACXX=f"{self.other}/bin/nvcc", CPATH=f"{target}/include",
            LIBRARY_PATH=f"{target}/lib", NVCC_APPEND_FLAGS="-Wno-deprecated-gpu-targets")
        self.project = box.project("project", "12.4")
        shutil.copy(provision.REPORT, self.project)
        write(self.project / "report.cpp", provision.REPORT.read_text().replace("__global__", ""))

    def write(self, name, text):
        return write(self.project / name, text)

    def run(self, commands, **options):
        """Runs shell commands in the project."""
        if self.way == "exec":
            return self.box.run("cudaenv", "exec", "bash", "-ec", commands, cwd=self.project,
                                **options)
        return self.box.run("bash", "-ec", f'eval "$(cudaenv init -)"; cd ../project\n{commands}',
                            **options)

    def last_line(self, commands, **options):
        result = self.run(commands, **options)
        assert "cudaenv:" not in result.stderr
        return result.stdout.splitlines()[-1]


@pytest.fixture(params=["hook", "exec"])
def builds(request, box):
    return Builds(box, request.param)


@pytest.fixture
def hooked(box):
    return Builds(box, "hook")
