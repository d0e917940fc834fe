"""Nothing in a cloned project makes cudaenv run a program from it, or write outside it."""
from support import standins
from support.sandbox import link, script, write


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
