"""Each finding fires on the smallest machine that shows it, and is silent on its healthy twin."""
import json
import shutil

import pytest

from support import standins
from support.sandbox import link, script, snapshot, write

HOOKED = 'eval "$(cudaenv init - 2>/dev/null)"; '


def toolkit(box, version, **options):
    top = standins.classic(box.local / f"cuda-{standins.series(version)}", version, **options)
    write(box.cwd / ".cuda-version", standins.series(version))
    return top


@pytest.fixture
def well(bare):
    toolkit(bare, "10.0.130")
    toolkit(bare, "12.4.131")
    bare.run("cudaenv", "rehash")
    return bare


def examine(box, commands=HOOKED):
    result = box.run("bash", "-c", commands + "cudaenv doctor --json", status=None)
    findings = json.loads(result.stdout)["findings"]
    order = [("error", "warning", "note").index(finding["severity"]) for finding in findings]
    assert order == sorted(order) and result.returncode == (order[:1] == [0])
    assert all(finding["fix"] or finding["severity"] == "note" for finding in findings)
    return findings


# Each builds the broken machine if `ill`, else the healthy one that is most like it. It may return
# the commands that set the shell up.

def not_installed(box, ill):
    write(box.cwd / ".cuda-version", "11.8" if ill else "10")


def bad_pin(box, ill):
    write(box.cwd / ".cuda-version", "sm_89" if ill else "cu124")


def bad_settings(box, ill):
    write(box.root / "config.toml", "source = nvidia" if ill else 'source = "nvidia"')


def list_in_cuda_home(box, ill):
    return HOOKED + f"export CUDA_HOME={box.local}/cuda-12.4{':' * ill}; "


def bin_in_cuda_home(box, ill):
    return HOOKED + f"export CUDA_HOME={box.local}/cuda-12.4{'/bin' * ill}; "


def cuda_path_differs(box, ill):
    return HOOKED + f"export CUDA_PATH={box.local}/cuda-{'10.0' if ill else '12.4'}; "


def other_nvcc_first(box, ill):
    first = f"PATH={box.local}/cuda-10.0/bin:$PATH; "
    return HOOKED + first if ill else first + HOOKED


def other_assembler(box, ill):
    standins.tool(box.local / "cuda-12.4/bin/ptxas", "12.1.105" if ill else "12.4.99")


def other_headers(box, ill):
    standins.headers(box.local / "cuda-12.4/include", "12.1" if ill else "12.4")


def other_runtime_loaded(box, ill):
    version = "12.1.105" if ill else "12.4.127"
    link(box.top / "lib/libcudart.so.12", write(box.top / f"lib/libcudart.so.{version}", ""))
    return HOOKED + f"LD_LIBRARY_PATH={box.top}/lib:$LD_LIBRARY_PATH; "


def cpath(box, ill):
    other = f"export CPATH={box.local}/cuda-10.0/include; "
    return HOOKED + other if ill else other + HOOKED


def distribution_headers(box, ill):
    write(box.system / "usr/include" / ("cuda_runtime.h" if ill else "zlib.h"), "")


def old_cache(box, ill):
    write(box.cwd / "build/CMakeCache.txt",
          f"CMAKE_CUDA_COMPILER:FILEPATH={box.home_of('9.0' if ill else '12.4')}/bin/nvcc")


def ccache_without_hook(box, ill):
    script(box.top / "bin/ccache", "")
    return "" if ill else "export CCACHE_COMPILERCHECK='%compiler% --version'; "


def gcc_too_new(box, ill):
    standins.accept_gcc(toolkit(box, "12.1.105") / "include", 12)
    standins.gcc(box.top / "bin", "13.2.0")
    if not ill:
        standins.gcc(box.top / "bin", "12.3.0", suffix="-12")


def no_gcc(box, ill):
    if ill:
        (box.top / "bin/gcc").unlink()


def new_glibc(box, ill):
    top = toolkit(box, "12.9.86")
    write(box.system / "usr/include/features.h", "#define\t__GLIBC_MINOR__\t41\n")
    link(box.local / "cuda", top)
    if ill:  # a home has the cure, and the machine's own toolkit has no home in use
        write(box.cwd / ".cuda-version", "system")


def old_driver(box, ill):
    toolkit(box, "13.0.88")
    standins.driver(box, *(("550.54.15", "12.4") if ill else ("580.95.05", "13.0")))


def minor_compatibility(box, ill):
    toolkit(box, "11.3.109")
    standins.driver(box, "460.80" if ill else "465.19.01")


def two_numbers(box, ill):
    toolkit(box, "11.3.109")
    standins.driver(box, *(("535.104.05", "12.2") if ill else ("465.19.01", "11.3")))


def skew(box, ill):
    standins.driver(box, "550.90.07")
    libraries = box.system / "usr/lib/x86_64-linux-gnu"
    link(libraries / "libcuda.so.1",
         write(libraries / f"libcuda.so.550.{'107.02' if ill else '90.07'}", ""))


def new_gpu(box, ill):
    toolkit(box, "11.3.109")
    standins.driver(box, "535.104.05", "12.2", gpus=["8.9" if ill else "8.6"])


def old_gpu(box, ill):
    toolkit(box, "13.0.88")
    standins.driver(box, "580.95.05", "13.0", gpus=["7.0" if ill else "7.5"])


def stubs(box, ill):
    return HOOKED + f"export {'LD_' * ill}LIBRARY_PATH=$CUDA_HOME/lib64/stubs; "


def wheel(box, ill):
    write(box.local / "cuda-12.4/lib64/libnvJitLink.so.12", "")
    write(box.cwd / ".venv/lib/python3.12/site-packages/nvidia/nvjitlink/lib/libnvJitLink.so.12",
          "")
    box.env["CUDAENV_LIBRARY_PATH"] = "always" if ill else "auto"


def torch_major(box, ill):
    standins.torch(box, "cuda = '11.8'" if ill else "cuda: Optional[str] = None")


def torch_minor(box, ill):
    standins.torch(box, f"cuda: Optional[str] = '{'12.1' if ill else '12.4'}'")


def old_clang(box, ill):
    toolkit(box, "12.1.105")
    script(box.top / "bin/clang++", f"echo {15 if ill else 18}.0.7")


def clang_without_curand(box, ill):
    script(box.top / "bin/clang++", "echo 22.1.0")
    if ill:
        (box.local / "cuda-12.4/include/curand_mtgp32_kernel.h").unlink()


def matlab(box, ill):
    toolkit(box, "10.1.243")
    standins.matlab(box, "R2019a" if ill else "R2019b")


def no_java(box, ill):
    toolkit(box, "10.1.243", tools=["nvvp"])
    if not ill:
        script(box.top / "bin/java", "")


def no_msbuild_files(box, ill):
    box.env["VSINSTALLDIR"] = str(box.top / "vs")
    write(box.top / "vs/MSBuild/Microsoft/VC/v170/BuildCustomizations"
          / f"CUDA {'11.8' if ill else '12.4'}.props", "")


def vcxproj(box, ill):
    write(box.cwd / "app/app.vcxproj", '<Import Project="$(VCTargetsPath)\\BuildCustomizations\\'
          f'CUDA {"11.8" if ill else "12.4"}.props" />')


def shims_off_path(box, ill):
    return "PATH=${PATH#*:}; " + ("" if ill else "cudaenv exec ")


def no_hook(box, ill):
    return "" if ill else HOOKED


def damaged_home(box, ill):
    if ill:
        box.home_of("12.4/include").unlink()


def lock(box, ill):
    write(box.cwd / ("cuda.lock" if ill else "other.lock"), 'format = 1\nsource = "nvidia"\n'
          'release = "12.4.1"\nprofile = "minimal"\n[platforms]\n')


@pytest.mark.parametrize("ill", [True, False], ids=["fires", "silent"])
@pytest.mark.parametrize("build, code, severity, said", [
    (not_installed, "not-installed", "error", "cudaenv install 11.8"),
    (bad_pin, "bad-selection", "error", "GPU architecture"),
    (bad_settings, "bad-settings", "error", "line 1"),
    (list_in_cuda_home, "bad-variable", "warning", "cuda-12.4:`, which is a list"),
    (bin_in_cuda_home, "bad-variable", "warning", "ends in `bin`"),
    (cuda_path_differs, "bad-variable", "warning", "CUDA_PATH"),
    (other_nvcc_first, "shadowed", "error", "cuda-10.0/bin/nvcc\n/"),
    (other_assembler, "mixed-toolkit", "error", "compiler 12.4\nassembler 12.1"),
    (other_headers, "mixed-toolkit", "error", "headers 12.1"),
    (other_runtime_loaded, "mixed-toolkit", "error", "runtime on LD_LIBRARY_PATH 12.1"),
    (cpath, "foreign-headers", "error", "unset CPATH"),
    (distribution_headers, "foreign-headers", "warning", "clang prefers them"),
    (old_cache, "stale-build", "warning", "cudaenv exec cmake --fresh -B"),
    (ccache_without_hook, "ccache", "warning", "compiler_check"),
    (gcc_too_new, "host-compiler", "error", "--install"),
    (no_gcc, "host-compiler", "error", "no host compiler"),
    (new_glibc, "glibc", "error", "cudaenv local 12.9"),
    (old_driver, "driver", "error", "newest toolkit that fits is 12.4"),
    (minor_compatibility, "driver", "warning", "PTX cannot be compiled at run time"),
    (two_numbers, "driver", "note", "nvidia-smi says CUDA 12.2 and nvcc says 11.3"),
    (skew, "driver-skew", "error", "reboot"),
    (new_gpu, "gpu", "warning", "11.8 to 12.2"),
    (old_gpu, "gpu", "error", "9.0 to 12.9"),
    (stubs, "stubs", "error", "unset LD_LIBRARY_PATH"),
    (wheel, "wheel-shadowed", "warning", "lib64/libnvJitLink.so.12 is on LD_LIBRARY_PATH"),
    (torch_major, "pytorch", "error", "cudaenv local --for torch"),
    (torch_minor, "pytorch", "warning", "built for CUDA 12.1"),
    (old_clang, "clang", "warning", "cudaenv install 11.5"),
    (clang_without_curand, "clang", "warning", "--with curand"),
    (matlab, "matlab", "warning", "cudaenv local 10.0"),
    (no_java, "nvvp", "note", "Java"),
    (no_msbuild_files, "vs-integration", "warning", "-T \"cuda="),
    (vcxproj, "stale-build", "warning", "imports CUDA 11.8.props"),
    (shims_off_path, "shims-off-path", "warning", "cudaenv init"),
    (no_hook, "no-hook", "warning", "cudaenv init -"),
    (damaged_home, "damaged-home", "error", "cudaenv rehash"),
    (lock, "lock-differs", "warning", "did not install it"),
], ids=lambda value: value.__name__ if callable(value) else "")
def test_findings(well, ill, build, code, severity, said):
    commands = build(well, ill)
    found = [finding for finding in examine(well, HOOKED if commands is None else commands)
             if finding["code"] == code]
    if ill:
        assert [finding["severity"] for finding in found] == [severity]
        assert said in found[0]["message"] + found[0]["fix"]
    else:
        assert found == []


def test_a_healthy_machine_with_and_without_a_gpu(well):
    assert examine(well) == []
    standins.driver(well, "550.54.15", "12.4", gpus=["8.9"])
    assert well.out("cudaenv", "exec", "cudaenv", "doctor").splitlines() == [
        "selection      12.4 (set by CUDAENV_VERSION environment variable)",
        f"toolkit        12.4.131 in {well.local}/cuda-12.4 (nvidia)",
        f"host compiler  {well.top}/bin/gcc 7.5.0 (the default)",
        "driver         550.54.15, which runs CUDA up to 12.4",
        "GPU            Card 8.9, compute capability 8.9", "", "Nothing is wrong."]


def test_it_changes_nothing_even_when_the_root_is_new(well):
    shutil.rmtree(well.root)
    before = snapshot(well.top)
    assert "12.4.131" in well.run("cudaenv", "doctor").stdout
    assert snapshot(well.top) == before


def test_a_machine_with_no_cuda_at_all(bare):
    assert "toolkit    none" in bare.out("cudaenv", "doctor")


@pytest.mark.parametrize("body, code, said", [
    ("exec sleep 100", "driver", "did not answer"), ("echo no luck; exit 9", "driver", "no luck"),
    ("echo 'Driver/library version mismatch'; exit 18", "driver-skew", "differ")])
def test_an_nvidia_smi_that_hangs_or_fails(well, body, code, said):
    standins.driver(well, "550.54.15")
    script(well.top / "bin/nvidia-smi", body)
    [finding] = examine(well)
    assert finding["code"] == code and said in finding["message"]


@pytest.mark.parametrize("banner, severities", [
    ("NVIDIA-SMI 510.85.02 Driver Version: 526.98 CUDA Version: 12.0", ["error"]),
    ("NVIDIA-SMI 610.78  KMD Version: 610.78  CUDA UMD Version: 13.3", ["note"])])
def test_wsl_goes_by_the_windows_driver(well, banner, severities):
    write(well.system / "usr/lib/wsl/lib/libcuda.so.1", "")
    script(well.system / "usr/lib/wsl/lib/nvidia-smi", f"[ $# = 0 ] && echo '{banner}'")
    assert [finding["severity"] for finding in examine(well)] == severities


def test_jetsons_driver_is_not_judged_by_the_table(well):
    toolkit(well, "13.0.88")
    standins.driver(well, "540.4.0")
    write(well.system / "etc/nv_tegra_release", "# R36 (release), REVISION: 4.3\n")
    assert examine(well) == []


@pytest.mark.parametrize("printed, severities, said", [
    ("runtime: 12.4\\nsum: 9", ["note"], "2 + 7 = 9"),
    ("runtime: 12.4\\nfailure: no kernel image", ["error"], "no kernel image"),
    ("runtime: 12.9\\nsum: 9", ["error", "note"], "runtime 12.9")])
def test_what_the_trial_program_says_is_judged(well, printed, severities, said):
    standins.driver(well, "550.54.15", "12.4", gpus=["8.9"])
    program = script(well.top / "trial", f"printf 'compiler: 12.4\\nheaders: 12.4\\n{printed}\\n'")
    script(well.local / "cuda-12.4/bin/nvcc", f'[ "$4" = -arch=sm_89 ] && /bin/cp {program} "$3"')
    findings = well.json("cudaenv", "exec", "cudaenv", "doctor", "--compile", "--json",
                         status=None)["findings"]
    assert [finding["severity"] for finding in findings] == severities
    assert said in findings[0]["message"]
