"""Nothing in a cloned project or a world-writable directory is run, or leads a write astray."""
import os
import platform

import pytest

from support import standins
from support.sandbox import NOBODY, link, script, write


def test_a_project_full_of_programs_and_links(box, mirror):
    mirror.release("12.4.1", "12.4.131")
    standins.classic(box.local / "cuda-12.3", "12.3.107")
    box.use_shims()
    standins.classic(box.cwd, "12.9.86")
    standins.wheels(box.cwd / ".venv", "13.0.88")
    names = "nvcc ptxas gcc g++ clang++ curl tar sh cudaenv nvidia-smi micromamba matlab python3"
    for directory in ("", "bin", ".venv/bin"):
        for name in names.split():
            script(box.cwd / directory / name, f"/usr/bin/touch {box.top}/ran")
    precious = write(box.top / "precious", "12.4\n")
    link(box.cwd / ".cuda-version", precious)
    link(box.cwd / "cuda.lock", box.top / "created")
    box.env["PATH"] = f".:bin::{box.env['PATH']}"

    manager = box.prefix / "bin/cudaenv"
    for command in ("lock", "install", "versions", "local 12.4.1", "doctor", "init - bash",
                    "host-compiler", "local system"):
        box.run(manager, *command.split(), status=None if command == "doctor" else 0)
    box.fails(box.root / "shims/nvcc", status=127)
    assert not (box.top / "ran").exists() and not (box.top / "created").exists()
    assert precious.read_text() == "12.4\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="giving a file away needs root")
@pytest.mark.parametrize("through_link", [False, True])
def test_a_stranger_in_the_place_of_a_listed_conda_environment(bare, through_link):
    standins.accept_gcc(standins.classic(bare.local / "cuda-11.8", "11.8.89") / "include", 6)
    environment = standins.conda(bare.top / "shared/build/envs/gone", "12.4.131")
    standins.wheels(environment, "13.0.88")
    for name in ("gcc", "g++"):
        script(environment / f"bin/{platform.machine()}-conda-linux-gnu-{name}",
               f": > {bare.top}/ran; echo 6.1.0")
    listed = link(bare.home / "gone", environment) if through_link else environment
    write(bare.home / ".conda/environments.txt", f"{listed}\n")
    (bare.top / "shared").chmod(0o1777)

    os.chown(bare.top / "shared/build", NOBODY, NOBODY)
    assert bare.names() == ["11.8"] and not (bare.top / "ran").exists()
    os.chown(bare.top / "shared/build", 0, 0)
    assert bare.names() == ["11.8", "12.4", "13.0"] and (bare.top / "ran").exists()
