"""install.sh, as a user without root runs it."""
import os
import shutil

import pytest

from support import provision, repack
from support.sandbox import REPOSITORY, link, write

pytestmark = pytest.mark.full


def test_install_script(box, mirror):
    shutil.copytree(provision.toolkit("12.4"), box.home / "miniconda3/envs/cuda", symlinks=True)
    away = (box.home / "miniconda3").rename(box.top / "away")
    origin = box.top / "origin"
    shutil.copytree(REPOSITORY, origin, ignore=shutil.ignore_patterns("build", "build-*", ".git"))
    box.drop_privileges()
    box.env.update(PATH="/usr/bin:/bin", SHELL="/bin/bash")
    box.run("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@t.invalid "
            "commit -qm t", cwd=origin)
    box.run("git", "clone", "-q", f"file://{origin}", "clone")

    first = box.run("clone/install.sh", timeout=1500)
    assert "No CUDA toolkit was found" in first.stderr
    assert "init" in first.stdout and not (box.home / ".bashrc").exists()

    repack.publish_real_12_4(mirror)
    fresh = {"CUDAENV_ROOT": box.home / "fresh"}
    said = box.run("clone/install.sh", "12.4", "--profile", "minimal", env=fresh).stderr
    assert "Compiled a kernel with CUDA 12.4.1" in said
    assert box.out(box.home / "fresh/bin/cudaenv", "version", "--bare", env=fresh) == "12.4.1"

    away.rename(box.home / "miniconda3")
    bashrc = write(box.home / "dotfiles/bashrc", "alias x=y")
    link(box.home / ".bashrc", bashrc)
    box.drop_privileges()
    for _ in range(2):
        again = box.run("clone/install.sh", "--edit-startup-file")
        assert "Compiled a kernel with CUDA 12.4 through the shim" in again.stderr
    assert bashrc.read_text() == "alias x=y\n" + first.stdout

    shutil.rmtree(box.cwd / "clone")
    shell = box.run("bash", "-ic", "cudaenv local 12.4 && nvcc --version")
    assert "release 12.4" in shell.stdout
    assert os.listdir(box.cwd) == [".cuda-version"]
