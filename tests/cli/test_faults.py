"""Each command that writes is killed at each of its file-system calls, and has each fail."""
import collections
import re
import shutil
import subprocess

import pytest

from support import provision, standins
from support.sandbox import write

pytestmark = pytest.mark.full

CALLS = ("/^(open|creat|write|mkdir|rmdir|symlink|link|rename|unlink|utimens|f?chmod|fsync|syncfs"
         "|flock)")
COMMANDS = ["local 12.3", "local --unset", "global 12.3", "config library_path never", "rehash",
            "link ../other", "unlink linked", "host-compiler default", "init --install bash",
            "modulefiles ../home/modules", "install 12.4.1 --with cublas", "install 12.4.0",
            "uninstall 12.4.1 --yes", "lock", "cache clean"]


def writing_calls(log):
    """Each call that changes the disk, as its name and its number among the calls of that name."""
    seen = collections.Counter()
    for line in log.read_text().splitlines():
        name = re.match(r"\w*", line)[0]
        seen[name] += 1
        only_reads = name.startswith("open") and "O_CREAT" not in line
        if name and not only_reads and not line.startswith("write(2,"):
            yield name, seen[name]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_old_selection_still_works_and_so_does_the_next_command(box, mirror, command):
    for label, nvcc in (("12.4.0", "12.4.99"), ("12.4.1", "12.4.131")):
        mirror.release(label, nvcc)
    standins.classic(box.local / "cuda-12.3", "12.3.107")
    standins.classic(box.top / "other", "11.8.89")
    box.use_shims()
    box.run("cudaenv", "link", standins.classic(box.top / "linked", "10.0.130"), "linked")
    box.run("cudaenv", "install", "12.4.1", "--profile", "minimal")
    box.run("cudaenv", "global", "12.4.1")
    pinned = "12.3" if command.startswith("uninstall") else "12.4.1"
    box.run("cudaenv", "local", pinned)
    bashrc = write(box.home / ".bashrc", "mine\n")
    if command == "rehash":
        standins.classic(box.local / "cuda-12.3", "12.3.200", tools=["new"])
    saved = box.top / "saved"
    saved.mkdir()
    subprocess.run(["cp", "-a", box.home, box.cwd, saved], check=True)

    def attempt(*options):
        for directory in (box.home, box.cwd):
            shutil.rmtree(directory)
        subprocess.run(["cp", "-a", saved / "home", saved / "work", box.top], check=True)
        return box.run(provision.program("strace"), *options, "cudaenv", *command.split(),
                       status=None)

    assert attempt("-o", box.top / "calls", "-e", f"trace={CALLS}").returncode == 0
    after = box.run("nvcc").stdout
    before = "nvcc 12.3.107\n" if pinned == "12.3" else "nvcc 12.4.131\n"
    calls = list(writing_calls(box.top / "calls"))
    assert calls
    for name, number in calls:
        for fault in ("signal=KILL", "error=ENOSPC"):
            result = attempt("-o", "/dev/null", "-e", f"inject={name}:{fault}:when={number}")
            where = (name, number, fault, result.stderr)
            assert result.returncode != 1 or "No space left" in result.stderr, where
            assert result.returncode in (0, 1, -9), where
            assert box.run("nvcc").stdout in ({after} if result.returncode == 0
                                              else {before, after}), where
            assert bashrc.read_text().startswith("mine\n")
            again = box.run("cudaenv", *command.split(), status=None)
            # A removal that got through has nothing left to remove.
            assert again.returncode == 0 or command.startswith("un"), (where, again.stderr)
            assert box.run("cudaenv", "exec", "nvcc").stdout == after
