"""Installing from NVIDIA's archives, on a mirror that behaves."""
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import standins
from support.mirror import PLATFORM
from support.sandbox import snapshot, write

# Copies of NVIDIA's manifests, in `cuda` and `cudnn`. They are not ours to keep in the repository.
MANIFESTS = Path(os.environ.get("CUDAENV_TEST_MANIFESTS", "/nonexistent"))


@pytest.fixture
def site(box, mirror):
    mirror.release("12.3.1", "12.3.103")
    mirror.release("12.3.2", "12.3.107")
    box.use_shims()
    return box


def test_install_use_and_uninstall(site, mirror):
    site.drop_privileges()
    result = site.run("cudaenv", "install", "12.3")
    assert result.stdout == "" and "3 components" in result.stderr and "[3/3]" in result.stderr
    assert "kB to download" in result.stderr and "\r" not in result.stderr
    assert site.out("nvcc", "+12.3") == "nvcc 12.3.107"
    home = site.home_of("12.3.2")
    assert (home / "lib64/libcublas.so").is_symlink()
    assert (home / "licenses/libcublas").read_text() == "libcublas"
    assert site.json("cudaenv", "versions", "--json")[0]["origin"] == "installed"

    assert "add `--yes`" in site.fails("cudaenv", "uninstall", "12.3")
    site.fails("cudaenv", "uninstall", "12.3", stdin="n\n")
    assert site.names() == ["12.3.2"]
    site.run("cudaenv", "uninstall", "12.3", stdin="y\n")
    assert site.names() == [] and not list(site.root.glob("toolkits/*"))


def test_uninstall_removes_only_what_was_installed(site):
    found = standins.classic(site.local / "cuda-11.8", "11.8.89")
    for release in ("12.3.1", "12.3.2"):
        site.run("cudaenv", "install", release)
    assert "did not install" in site.fails("cudaenv", "uninstall", "-y", "11.8")
    assert "more than one" in site.fails("cudaenv", "uninstall", "-y", "12.3")
    site.run("cudaenv", "uninstall", "-y", "12.3.1")
    assert site.names() == ["11.8", "12.3.2"] and (found / "bin/nvcc").exists()


def test_running_again_adds_only_what_is_new_and_never_the_driver(site, mirror):
    site.run("cudaenv", "install", "12.3.1", "--profile", "minimal")
    assert not site.home_of("12.3.1/lib64/libcublas.so").exists()
    site.run("cudaenv", "cache", "clean")
    mirror.requests.clear()
    assert "already installed" in site.run("cudaenv", "install", "12.3").stderr
    assert mirror.requests == []

    site.run("cudaenv", "install", "12.3", "--with", "cublas")
    assert len(mirror.fetched()) == 1 and site.home_of("12.3.1/lib64/libcublas.so").exists()
    site.run("cudaenv", "install", "12.3", "--profile", "full")
    assert len(mirror.fetched()) == 3 and site.names() == ["12.3.1"]
    assert site.out("ncu", "+12.3", "--self").endswith("nsight-compute/2024.1/ncu")
    assert len(list(site.root.glob("toolkits/*"))) == 1
    assert "not a component" in site.fails("cudaenv", "install", "12.3", "--with", "nvidia_driver")
    assert not list(site.root.glob("**/libcuda.so.1"))


def test_cudnn_is_matched_to_the_major(site, mirror):
    for label, majors in {"8.9.6": (11, 12), "9.10.2": (11, 12), "9.14.0": (13,)}.items():
        mirror.cudnn(label, *majors)
    library = site.home_of("12.3.2/lib64/libcudnn.so")
    site.run("cudaenv", "install", "12.3", "--with", "cudnn")
    assert library.read_text() == "9.10.2 for 12"
    # Replacing one component unpacks all of them again, and adding one does not.
    replaced = site.run("cudaenv", "install", "12.3", "--with", "cudnn=8.9").stderr
    assert ": 4 components, " in replaced and "[4/4]" in replaced
    added = site.run("cudaenv", "install", "12.3", "--with", "cudnn,gdb").stderr
    assert ": 1 component, " in added and "[1/1]" in added
    assert library.read_text() == "8.9.6 for 12"
    assert "no cuDNN 9.14 for CUDA 12" in site.fails("cudaenv", "install", "12.3",
                                                     "--with", "cudnn=9.14")
    assert "=conda-forge" in site.fails("cudaenv", "install", "12.3", "--with", "nccl")


def test_two_variants_of_one_release(site):
    site.run("cudaenv", "install", "12.3.2", "--name", "small", "--profile", "minimal")
    site.run("cudaenv", "install", "12.3.2")
    assert site.names() == ["12.3.2", "small"]
    assert not site.home_of("small/lib64/libcublas.so").exists()
    assert "belongs to" in site.fails("cudaenv", "install", "12.3.1", "--name", "small")
    assert "cannot be" in site.fails("cudaenv", "install", "12.3.1", "--name", "../x")


def test_no_argument_reads_the_pin(site):
    assert "none is selected" in site.fails("cudaenv", "install")
    write(site.cwd / ".cuda-version", "12.3.103\n")
    site.run("cudaenv", "install")
    assert site.out("nvcc") == "nvcc 12.3.103"
    standins.classic(site.local / "cuda-11.8", "11.8.89")
    assert "already installed" in site.run("cudaenv", "install",
                                           cwd=site.project("p", "11.8")).stderr


def test_releases_newer_than_the_tables_and_lists(site, mirror):
    mirror.release("14.10.0", "14.10.50")
    write(mirror.manifest("11.2.2"), "{}")
    listed = site.out("cudaenv", "install", "--list").split()
    assert listed[-4:] == ["11.4.1", "12.3.1", "12.3.2", "14.10.0"] and listed.count("11.2.2") == 1
    rows = [row.split() for row in site.run("cudaenv", "install", "--list",
                                            "14").stdout.splitlines()]
    assert {row[0]: row[-1] for row in rows} == {
        "cuda_cudart": "minimal", "cuda_nvcc": "minimal", "libcublas": "default",
        "cuda_gdb": "full", "nsight_compute": "full"}
    site.run("cudaenv", "install", "latest")
    assert site.out("nvcc", "+14") == "nvcc 14.10.50"
    assert "has no CUDA 12.7" in site.fails("cudaenv", "install", "12.7")


def test_a_mirror_without_listings_and_one_on_disk(site, mirror):
    mirror.fail("redist/$", 403)
    site.run("cudaenv", "install", "12")
    on_disk = shutil.copytree(mirror.top, site.top / "my mirror")
    (on_disk / "cuda/redist/redistrib_12.3.1.json").rename(
        on_disk / "cuda/redist/redistrib_12.3.9.json")
    site.run("cudaenv", "install", "12", env={"CUDAENV_MIRROR": f"file://{on_disk}"})
    assert site.names() == ["12.3.9", "12.3.2"]


def test_dry_run(site, mirror):
    result = site.run("cudaenv", "install", "12.3", "--dry-run")
    assert "libcublas" in result.stdout and "to download" in result.stderr
    assert site.names() == [] and mirror.fetched() == []


def test_cache_and_offline(site, mirror):
    assert "not in the cache" in site.fails("cudaenv", "install", "12.3", "--offline")
    site.run("cudaenv", "install", "12.3")
    site.run("cudaenv", "uninstall", "12.3", "--yes")
    assert site.out("cudaenv", "cache", "list").count(".tar.xz") == 3
    mirror.requests.clear()
    site.run("cudaenv", "install", "12.3", "--offline")
    assert mirror.requests == []

    next(site.root.glob("cache/downloads/*cublas*")).write_text("rot")
    assert "damaged" in site.run("cudaenv", "install", "12.3", "--force").stderr
    site.run("cudaenv", "cache", "clean")
    assert site.out("cudaenv", "cache", "list") == ""
    assert site.out("nvcc", "+12.3") == "nvcc 12.3.107"


def test_a_damaged_toolkit_is_installed_again(site):
    site.run("cudaenv", "install", "12.3")
    next(site.root.glob("toolkits/*/bin/nvcc")).unlink()
    site.run("cudaenv", "install", "12.3")
    assert site.names() == ["12.3.2"] and site.out("nvcc", "+12") == "nvcc 12.3.107"


def test_progress_on_a_terminal(site, mirror):
    mirror.fail("cudart", "stall")
    with site.start("script", "-qfc", "cudaenv install 12.3", "/dev/null",
                    stdout=subprocess.PIPE, stdin=subprocess.PIPE) as process:
        shown = b""
        while b" left" not in shown:
            shown += process.stdout.read1() or pytest.fail(shown.decode())
        mirror.released.set()
        shown += process.stdout.read()
    assert b"B/s, " in shown and b"[1/3]" not in shown and b"installed CUDA 12.3.2" in shown


def test_an_administrators_root_serves_other_users(site):
    site.run("cudaenv", "install", "12.3")
    user = site.top / "user"
    user.mkdir()
    site.drop_privileges()
    subprocess.run(["chmod", "-R", "a-w", site.root], check=True)
    before = snapshot(site.root)
    env = {"HOME": user, "CUDAENV_SEARCH_PATH": site.root / "versions"}
    assert site.out("cudaenv", "exec", "+12.3.2", "nvcc", env=env) == "nvcc 12.3.107"
    assert "did not install" in site.fails("cudaenv", "uninstall", "-y", "12.3.2", env=env)
    assert snapshot(site.root) == before


def real_releases():
    return [path.stem.split("_")[1] for path in sorted(MANIFESTS.glob("cuda/*.json"))]


# Without the manifests there is no test, since a skipped one fails in CI.
if real_releases():
    @pytest.mark.parametrize("label", real_releases())
    def test_planning_from_nvidias_own_manifests(box, mirror, label):
        for product in ("cuda", "cudnn"):
            shutil.copytree(MANIFESTS / product, mirror.top / product / "redist")
        manifest = json.loads(mirror.manifest(label).read_text())

        def plan(*flags):
            result = box.run("cudaenv", "install", label, "--dry-run", *flags)
            return dict(row.split()[:2] for row in result.stdout.splitlines())

        if "cuda_nvcc" not in manifest:
            assert plan() == {"runfile": label}
            return
        for platform in ("linux-x86_64", "linux-sbsa", "linux-aarch64", "windows-x86_64"):
            if platform not in manifest["cuda_nvcc"] and not label.startswith("13"):
                assert platform in box.fails("cudaenv", "install", label, "--dry-run",
                                             "--platform", platform)
                continue
            small, full = (plan("--platform", platform, "--profile", p)
                           for p in ("minimal", "full"))
            needed = {"cuda_nvcc", "cuda_cudart", "cuda_cccl", "cuda_crt", "libnvvm"}
            assert needed & manifest.keys() <= small.keys() < full.keys()
            assert all(manifest[name]["version"] == version for name, version in full.items())
            assert not [name for name in full if "driver" in name or "compat" in name]
        assert "libcurand" in plan() and "cuda_gdb" not in plan()
        assert plan("--with", "cudnn", "--platform", PLATFORM)["cudnn"] == (
            "8.9.6.50" if label.startswith("11") else "9.14.0.64")


def test_a_link_to_another_roots_home_outlasts_its_growing(site):
    admin = {"CUDAENV_ROOT": site.top / "admin"}
    site.run("cudaenv", "install", "12.3", env=admin)
    site.run("cudaenv", "link", site.top / "admin/versions/12.3.2", "site")
    site.run("cudaenv", "install", "12.3", "--with", "gdb", env=admin)
    assert site.run("nvcc", "+site").stdout == "nvcc 12.3.107\n"


@pytest.mark.parametrize("inner", ["nsight-systems/2024.1", "."])
def test_components_whose_archives_have_a_shape_of_their_own(box, mirror, inner):
    names = ("cuda_nvcc", "nsight_systems", "visual_studio_integration", "cuda_tileiras")
    nvcc, nsight, studio, tiles = trees = [mirror.tree(name, "13.1.80") for name in names]
    standins.compiler(nvcc, "13.1.80")
    standins.headers(nvcc / "include", "13.1.80")
    for tool, place in (("nsys", "target-linux-x64"), ("nsys-ui", "host-linux-x64")):
        standins.tool(nsight / "bin" / tool, "0.0")
        standins.tool(nsight / inner / place / tool, "2024.1")
    write(studio / "visual_studio_integration/MSBuildExtensions/CUDA.props", "")
    standins.tool(tiles / "bin/tileiras", "13.1.80")
    mirror.publish("13.1.0", trees)
    box.run("cudaenv", "install", "13.1", "--profile", "full", "--with", "tileiras", "--yes")
    assert box.out("cudaenv", "exec", "+13.1", "sh", "-c", "nsys; nsys-ui; tileiras").split()[
        1::2] == ["2024.1", "2024.1", "13.1.80"]
    assert box.home_of("13.1.0/extras/visual_studio_integration/MSBuildExtensions").is_dir()
