"""The packages, unpacked anywhere and used by someone who is not root."""
import re
import shutil
import subprocess
import zipfile

import pytest

from support import provision, repack, standins
from support.mirror import PLATFORM
from support.provision import built_by
from support.sandbox import BUILD, PREFIX, REPOSITORY
from support.wine import BUILD as WINDOWS_BUILD, Windows, wine_server

SHARED = ("share/bash-completion/completions/cudaenv", "share/zsh/site-functions/_cudaenv",
          "share/fish/vendor_completions.d/cudaenv.fish", "share/man/man1/cudaenv.1",
          "share/cudaenv/cudaenv.cmake", "share/cudaenv/cudaenv.ps1")


def package(build, generator, directory):
    if not build.exists():
        pytest.skip(f"{build} was not built")
    subprocess.run(["cpack", "-G", generator, "-B", directory], cwd=build, check=True,
                   capture_output=True)
    return next(directory.glob("cudaenv*"))


def assert_static(prefix):
    for program in ("bin/cudaenv", "libexec/cudaenv/shim", "libexec/cudaenv/unchanged"):
        headers = subprocess.run(["readelf", "-ln", prefix / program], capture_output=True,
                                 text=True, check=True).stdout
        kernel = tuple(map(int, headers.split("ABI: ")[1].split()[0].split(".")))
        assert "INTERP" not in headers and kernel <= (3, 10, 0)  # CentOS 7's


@pytest.mark.parametrize("generator", ["TGZ", "DEB"])
def test_one_installation_serves_several_users(box, generator):
    file = package(BUILD, generator, box.top / "packages")
    prefix = box.top / "any where"
    prefix.mkdir()
    if generator == "DEB":
        box.run("dpkg", "-x", file, prefix)
        prefix /= "usr"
    else:
        box.run("tar", "-xf", file, "-C", prefix, "--strip-components", "1")
    assert_static(prefix)
    assert all((prefix / path).exists() for path in SHARED)
    shutil.copytree(provision.toolkit("12.4"), box.top / "site/cuda", symlinks=True)
    shutil.copy(provision.REPORT, box.cwd)
    users = [box.top / "first", box.top / "second"]
    for home in users:
        home.mkdir()
    box.drop_privileges()
    subprocess.run(["chmod", "-R", "a-w", prefix], check=True)
    for home in users:
        result = box.out("bash", "-ec", 'eval "$(cudaenv init -)"; cudaenv local 12.4; '
                         'nvcc report.cu; ./a.out; echo "$CUDA_HOME"',
                         env={"HOME": home, "PATH": f"{prefix}/bin:/usr/bin:/bin",
                              "CUDAENV_SEARCH_PATH": box.top / "site"})
        assert result == f"{built_by('12.4')}\n{home}/.cudaenv/versions/12.4"


@pytest.mark.full
def test_on_a_kernel_with_only_the_system_calls_of_centos_7(box, mirror):
    headers = provision.conda("centos-7", "kernel-headers_linux-64=3.10")
    known = re.findall(r"__NR_(\w+)", next(headers.glob("**/asm/unistd_64.h")).read_text())
    repack.publish_real_12_4(mirror)
    shutil.copy(provision.REPORT, box.cwd)
    log = box.top / "calls"
    result = box.run(provision.program("strace"), "-f", "-o", log, "-e", "status=failed", "-e",
                     f"inject=!?{',?'.join(known)}:error=ENOSYS", "bash", "-ec",
                     'eval "$(cudaenv init -)"; cudaenv install 12.4; cudaenv local 12.4; '
                     'nvcc report.cu; ./a.out')
    assert result.stdout == built_by("12.4") + "\n"
    assert re.search(r"clone3.*INJECTED", log.read_text())


@pytest.mark.windows
def test_the_windows_zip(box):
    with zipfile.ZipFile(package(WINDOWS_BUILD, "ZIP", box.top / "packages")) as archive:
        archive.extractall(box.top / "unpacked")
    [prefix] = (box.top / "unpacked").iterdir()
    assert all((prefix / path).exists() for path in SHARED)
    with wine_server(provision.CACHE / "wine-package") as wine:
        windows = Windows(box, wine)
        windows.toolkit("12.4.131")
        windows.studio("14.38.1")
        box.run("wine", prefix / "bin/cudaenv.exe", "local", "12.4")
        assert box.out(*windows.nvcc).endswith(r"v12.4\bin\nvcc.exe")


@pytest.mark.full
def test_arm_under_qemu(box, mirror):
    provision.program("aarch64-linux-gnu-g++")
    build = BUILD.with_name(BUILD.name + "-aarch64")
    provision.quietly("cmake", "-G", "Ninja", "-S", REPOSITORY, "-B", build,
                      f"-DCMAKE_TOOLCHAIN_FILE={REPOSITORY}/cmake/aarch64.cmake",
                      f"-DCMAKE_PREFIX_PATH={REPOSITORY}/build/libraries/usr")
    provision.quietly("cmake", "--build", build)
    box.run("tar", "-xf", package(build, "TGZ", box.top / "packages"), "--strip-components", "1")
    assert_static(box.cwd)
    standins.classic(box.local / "cuda-12.4", "12.4.131", target="sbsa-linux")
    qemu = provision.program("qemu-aarch64")
    box.run(qemu, "bin/cudaenv", "local", "12.4")
    assert box.out(qemu, box.root / "shims/nvcc") == "nvcc 12.4.131"
    assert box.home_of("12.4/targets/sbsa-linux/include/cuda.h").exists()

    # This build has no libcrypto, so its checksums come from sha256sum.
    mirror.release("12.3.2", "12.3.107", others=["linux-sbsa"])
    assert "wrong SHA-256" in box.fails(qemu, "bin/cudaenv", "install", "12.3")
    mirror.edit("12.3.2", lambda manifest: [entry.update({"linux-sbsa": entry[PLATFORM]})
                                            for entry in manifest.values() if PLATFORM in entry])
    box.run(qemu, "bin/cudaenv", "install", "12.3")
    assert box.out(qemu, box.root / "shims/nvcc", "+12.3") == "nvcc 12.3.107"


def test_the_manual_page_is_the_table_of_commands(box):
    page = PREFIX / "share/man/man1/cudaenv.1"
    assert box.out("cudaenv", "manual") + "\n" == page.read_text(), "run `cudaenv manual`"
    assert "cudaenv local [FLAGS] [VERSION]" in box.out(provision.program("man"), "--warnings",
                                                        "-l", page)
