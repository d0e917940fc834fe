"""Stand-in runfiles of each generation: self-extracting archives whose installers must not run."""
import hashlib
import subprocess

import pytest

from support import standins
from support.mirror import PLATFORM
from support.sandbox import link, script, write

HEADER = """#!/bin/sh
[ "$1 $2 $3" = "--noexec --nox11 --target" ] || { touch "$HOME/installer-ran"; exit 1; }
case $TMPDIR in "$HOME"/*) ;; *) exit 1 ;; esac
mkdir $4 && tail -n +5 "$0" | tar -xz -C $4; exit
"""


def makeself(tree, path):
    packed = subprocess.run(["tar", "-C", tree, "-cz", "."], capture_output=True, check=True)
    return write(path, HEADER.encode() + packed.stdout)


def with_perl_installer(top, version):
    inner = top.with_name("inner")
    standins.compiler(inner, version, branded=False)
    standins.headers(inner / "include", version)
    write(inner / "lib64/libcublas.so", "\n")
    write(inner / "version.txt", f"CUDA Version {version}\n")
    script(inner / "install-linux.pl", "exit 1")
    makeself(inner, top / f"run_files/cuda-linux.{version}-1.run")
    write(top / "run_files/NVIDIA-Linux-x86_64-410.48.run", "driver")


def with_one_build(top, version):
    standins.classic(top / "builds/cuda-toolkit", version)
    write(top / "builds/cublas/lib64/libcublas.so", "\n")
    write(top / "builds/NVIDIA-Linux-x86_64-418.87.run", "driver")


def with_components(top, version):
    standins.compiler(top / "builds/cuda_nvcc", "11.2.152")
    for name, file in (("cuda_cudart", "include/cuda_runtime.h"),
                       ("libcublas", "lib/libcublas.so")):
        write(top / f"builds/{name}/targets/{standins.TARGET}/{file}", "\n")
        link(top / f"builds/{name}/include", f"targets/{standins.TARGET}/include")
        link(top / f"builds/{name}/lib64", f"targets/{standins.TARGET}/lib")
    standins.tool(top / "builds/integration/Sanitizer/compute-sanitizer", "11.2.152")
    write(top / "builds/cuda_samples/NVIDIA-sample", "")
    write(top / "builds/NVIDIA-Linux-x86_64-460.32.run", "driver")


def publish(box, mirror, version, fill):
    fill(box.top / "outer", version)
    path = makeself(box.top / "outer", mirror.top / f"cuda/cuda_{version}_400.1_linux")
    write(box.root / "runfiles.toml", f"""["{version}".{PLATFORM}]
        path = "cuda/{path.name}"
        sha256 = "{hashlib.sha256(path.read_bytes()).hexdigest()}" """)
    return path


@pytest.mark.parametrize("version, fill", [
    ("7.5.18", with_perl_installer), ("10.0.130", with_perl_installer),
    ("10.1.243", with_one_build), ("11.2.2", with_components)])
def test_each_generation(box, mirror, version, fill):
    publish(box, mirror, version, fill)
    box.run("cudaenv", "install", standins.series(version), "--yes")
    assert box.out("cudaenv", "exec", f"+{version}", "nvcc").startswith(f"nvcc {version[:4]}")
    for part in ("include/cuda_runtime.h", "lib64/libcublas.so"):
        assert (box.home_of(version) / part).exists()
    assert not (box.home / "installer-ran").exists()
    assert not list(box.root.glob("toolkits/**/NVIDIA*")) + list(box.root.glob("toolkits/**/*.pl"))


def test_a_root_with_a_space_gets_the_sanitizers_launcher(box, mirror):
    box.env["CUDAENV_ROOT"] = box.root = box.home / "my root"
    publish(box, mirror, "11.2.2", with_components)
    box.run("cudaenv", "install", "11.2", "--yes")
    assert box.out("cudaenv", "exec", "+11.2", "compute-sanitizer") == "compute-sanitizer 11.2.152"


def test_a_server_that_refuses_head_does_not_limit_the_download(box, mirror):
    publish(box, mirror, "10.0.130", with_perl_installer)
    mirror.answers_head = False
    box.run("cudaenv", "install", "10.0", "--yes")
    assert box.names() == ["10.0.130"]


def test_the_licence_is_asked_before_the_download(box, mirror):
    publish(box, mirror, "10.0.130", with_perl_installer)
    message = box.fails("cudaenv", "install", "10.0")
    assert "licence" in message and "--yes" in message and "B to download" in message
    assert not list(box.root.glob("cache/downloads/*"))
    box.run("cudaenv", "install", "10.0", stdin="yes\n")
    assert box.names() == ["10.0.130"]


@pytest.mark.skipif(PLATFORM != "linux-x86_64", reason="NVIDIA made these for x86-64 only")
@pytest.mark.parametrize("version, cudnn", [
    ("9.2.88", "7.6.5.32"), ("10.0.130", "7.6.5.32"), ("10.1.243", "8.0.5.39"),
    ("10.2.89", "8.7.0.7"), ("11.2.2", "8.9.7.7")])
def test_each_old_toolkit_gets_its_own_cudnn(box, mirror, version, cudnn):
    publish(box, mirror, version, with_one_build)
    for label, *majors in (("8.7.0", 10, 11), ("8.9.7", 11), ("9.1.0", 11)):
        mirror.cudnn(label, *majors)
    write(box.cwd / ".cuda-version", version)
    box.run("cudaenv", "lock", "--with", "cudnn")
    assert f'"{cudnn}"' in (box.cwd / "cuda.lock").read_text()
    if version == "10.0.130":
        write(mirror.top / "redist/cudnn/v7.6.5/cudnn-10.0-linux-x64-v7.6.5.32.tgz", "other")
        assert "expected: 28355e395f0b" in box.fails("cudaenv", "install", "--yes")
        assert "it has: 7.6.5" in box.fails("cudaenv", "install", version, "--with", "cudnn=8.7",
                                            cwd=box.top)


def test_a_runfile_toolkit_takes_an_archive_of_cudnn(box, mirror):
    publish(box, mirror, "10.2.89", with_one_build)
    mirror.cudnn("8.7.0", 10, 11)
    box.run("cudaenv", "install", "10.2", "--with", "cudnn", "--yes")
    assert box.home_of("10.2.89/lib64/libcudnn.so").read_text() == "8.7.0 for 10"


def test_a_lock_for_a_runfile(box, mirror):
    publish(box, mirror, "10.0.130", with_perl_installer)
    write(box.cwd / ".cuda-version", "10.0\n")
    box.run("cudaenv", "lock")
    box.run("cudaenv", "install", "--yes")
    assert box.names() == ["10.0.130"]


@pytest.mark.skipif(PLATFORM != "linux-x86_64", reason="NVIDIA made 10.0 for x86-64 only")
def test_only_the_known_checksum_is_run(box, mirror):
    path = script(mirror.top / "cuda/10.0/Prod/local_installers/cuda_10.0.130_410.48_linux",
                  'touch "$HOME/installer-ran"')
    for source in (["10.0"], ["--from", path]):
        assert "expected: 92351f0e4346694d" in box.fails("cudaenv", "install", *source, "--yes")
    assert not (box.home / "installer-ran").exists()


def test_a_runfile_that_the_user_has(box, mirror):
    path = publish(box, mirror, "10.0.130", with_perl_installer).rename(box.cwd / "my cuda.run")
    assert "is CUDA 10.0.130, not 9.2" in box.fails("cudaenv", "install", "9.2", "--from", path)
    box.run("cudaenv", "install", "--from", path.name, "--yes")
    assert box.names() == ["10.0.130"] and mirror.requests == [] and path.exists()


def test_a_runfile_with_no_known_checksum(box):
    with_one_build(box.top / "outer", "10.1.106")
    path = makeself(box.top / "outer", box.cwd / "cuda_10.1.106_418.39_linux.run")
    assert "is not verified" in box.run("cudaenv", "install", "--from", path, "--yes").stderr
    assert box.names() == ["10.1.106"]
    assert "cannot tell which" in box.fails("cudaenv", "install", "--from", write(box.cwd / "x",
                                                                                  ""))
