import platform

import pytest

from support import standins
from support.sandbox import write


@pytest.fixture
def picky(bare):
    """CUDA 12.1, which takes gcc up to 12, on a machine whose default is 13."""
    standins.accept_gcc(standins.classic(bare.local / "cuda-12.1", "12.1.105") / "include", 12)
    standins.gcc(bare.top / "bin", "13.2.0")
    write(bare.cwd / ".cuda-version", "12.1\n")
    return bare


def gcc_of_nvcc(box, *flags, **options):
    return box.run("nvcc", "--run", "g++", *flags, **options).stdout.strip()


def test_the_newest_that_fits_is_used_and_said_once(picky):
    for version in ("11.4.0", "12.3.0"):
        standins.gcc(picky.top / "bin", version, suffix=f"-{version[:2]}")
    assert picky.run("cudaenv", "version").stderr.count(f"will use {picky.top}/bin/g++-12") == 1
    assert picky.out("cudaenv", "local", "12.1") == ""
    assert picky.out("nvcc", "--run", "gcc") == gcc_of_nvcc(picky) == "12.3.0"
    assert picky.out("cudaenv", "exec", "g++") == "13.2.0"
    assert picky.out("cudaenv", "host-compiler").startswith(f"{picky.top}/bin/g++-12 12.3.0")
    assert gcc_of_nvcc(picky, "-ccbin", "g++") == "13.2.0"
    assert gcc_of_nvcc(picky, env={"NVCC_PREPEND_FLAGS": "-ccbin=g++"}) == "13.2.0"


def test_a_shell_whose_own_gcc_fits_keeps_it(picky):
    standins.gcc(picky.top / "bin", "12.3.0", suffix="-12")
    module = {"PATH": f"{standins.gcc(picky.top / 'module', '10.5.0').parent}:{picky.env['PATH']}"}
    for env in ({}, module):
        picky.run("cudaenv", "version", env=env)
    assert gcc_of_nvcc(picky, env=module) == "10.5.0"
    assert gcc_of_nvcc(picky) == "12.3.0"


@pytest.mark.parametrize("place, prefix", [
    ("system/opt/rh/gcc-toolset-12/root/usr/bin", ""),
    ("home/miniconda3/envs/gcc12/bin", f"{platform.machine()}-conda-linux-gnu-")])
def test_toolsets_and_conda_compilers(picky, place, prefix):
    standins.gcc(picky.top / place, "12.1.0", prefix=prefix)
    assert gcc_of_nvcc(picky, "-E") == "12.1.0"


def test_with_none_installed_the_package_is_named(picky):
    assert "host-compiler +12.1 --install`" in picky.run("cudaenv", "local", "12.1").stderr


def test_setting_and_unsetting(picky):
    standins.gcc(picky.top / "bin", "12.3.0", suffix="-12")
    own = standins.gcc(picky.top / "my gcc", "9.1.0")
    picky.run("cudaenv", "host-compiler", own.with_name("gcc"))
    assert gcc_of_nvcc(picky) == "9.1.0"
    assert "no compiler `g++-5`" in picky.fails("cudaenv", "host-compiler", "g++-5")
    assert "unsupported GNU" in picky.run("cudaenv", "host-compiler", "+12.1", "default").stderr
    assert gcc_of_nvcc(picky) == "13.2.0"
    picky.run("cudaenv", "host-compiler", "--unset")
    assert gcc_of_nvcc(picky) == "12.3.0"


def test_a_hooked_shell_notices_a_newly_installed_gcc(picky):
    standins.gcc(picky.top / "new", "12.3.0", suffix="-12")
    assert picky.hooked(f"""nvcc --run g++; /bin/cp {picky.top}/new/* {picky.top}/bin
        _cudaenv_prompt; nvcc --run g++""").stdout.split() == ["13.2.0", "12.3.0"]
