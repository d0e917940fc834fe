"""Stand-in toolkits: the files of each layout, with scripts for programs."""
import json
import platform

from support.sandbox import link, script, write

TARGET = {"aarch64": "sbsa"}.get(platform.machine(), platform.machine()) + "-linux"


def series(version):
    return ".".join(version.split(".")[:2])


def tool(path, version, branded=True):
    """Prints its name and version, or with a flag shows what it was given."""
    banner = f"Cuda compilation tools, release {series(version)}, V{version}" if branded else "?"
    return script(path, f"""case $1 in
  --version) echo '{banner}' ;;
  --env) exec /usr/bin/env -0 ;;
  --self) printf %s "$0" ;;
  --arguments) shift; printf '%s\\0' "$@" ;;
  --run) shift; exec "$@" ;;
  *) echo '{path.name} {version}' ;;
esac""")


def headers(directory, version):
    major, minor = map(int, version.split(".")[:2])
    write(directory / "cuda.h", f"#define CUDA_VERSION {major * 1000 + minor * 10}\n")
    write(directory / "cuda_runtime_api.h",
          f"#define CUDART_VERSION  {major * 1000 + minor * 10}\n")
    for name in ("cuda_runtime.h", "curand_mtgp32_kernel.h"):
        write(directory / name, "\n")
    accept_gcc(directory, 99)


def accept_gcc(include, newest):
    write(include / "crt/host_config.h", f"#if __GNUC__ > {newest}\n#error unsupported\n#endif\n")


def gcc(directory, version, suffix="", prefix=""):
    """Prints its version whatever it is asked."""
    script(directory / f"{prefix}gcc{suffix}", f"echo {version}")
    return script(directory / f"{prefix}g++{suffix}", f"echo {version}")


def driver(box, version, cuda=None, gpus=(), name=None):
    """The kernel's file, and with `cuda` an nvidia-smi too."""
    write(box.system / "proc/driver/nvidia/version",
          f"NVRM version: NVIDIA UNIX x86_64 Kernel Module  {version}  Mon Sep 12 2022\n")
    if cuda:
        listing = "".join(f"{name or 'Card ' + each}, {each}\\n" for each in gpus)
        script(box.top / "bin/nvidia-smi", f"""case $1 in --query*) printf '{listing}' ;;
            *) echo '| NVIDIA-SMI {version} Driver Version: {version} CUDA Version: {cuda} |'
            esac""")


def torch(box, line):
    write(box.cwd / ".venv/lib/python3.12/site-packages/torch/version.py",
          f"raise SystemExit('imported')\n{line}\n")


def matlab(box, release):
    top = box.top / "apps/matlab"
    write(top / "VersionInfo.xml", f"<version>9</version>\n  <release>{release}</release>\n")
    link(box.top / "bin/matlab", script(top / "bin/matlab", "exit 1"))
    return top


def libraries(directory, version):
    for name in (f"libcudart.so.{version}", "libcudart_static.a", "stubs/libcuda.so"):
        write(directory / name, "\n")


def compiler(top, version, tools=(), branded=True):
    for name in ("nvcc", "ptxas", *tools):
        tool(top / "bin" / name, version, branded)
    write(top / "bin/nvcc.profile", "TOP = $(_HERE_)/..\n")
    tool(top / "nvvm/bin/cicc", version, branded)
    write(top / "nvvm/libdevice/libdevice.10.bc", "\n")


def classic(top, version, tools=(), branded=True, text=False, label=None, target=TARGET):
    compiler(top, version, tools, branded)
    headers(top / "targets" / target / "include", version)
    libraries(top / "targets" / target / "lib", version)
    if not (top / "include").is_symlink():
        link(top / "include", f"targets/{target}/include")
        link(top / "lib64", f"targets/{target}/lib")
    if text:
        write(top / "version.txt", f"CUDA Version {version}\nCUDA Patch Version {version}.1\n")
    if label:
        write(top / "version.json", json.dumps({"cuda": {"version": label}}, indent=3))
    return top


def conda(top, version):
    compiler(top, version)
    headers(top / "targets" / TARGET / "include", version)
    libraries(top / "targets" / TARGET / "lib", version)
    write(top / f"conda-meta/cuda-nvcc-tools-{version}-h0_0.json", "{}")
    for name in ("lib/libstdc++.so.6", "lib/libcudnn.so.9", "include/zlib.h", "include/cudnn.h"):
        write(top / name, "\n")
    script(top / "bin/python", "")
    return top


def debian(usr, version):
    own = usr / "lib/nvidia-cuda-toolkit"
    for name in ("nvcc", "cicc", "gcc", "g++"):
        tool(own / "bin" / name, version)
    write(own / "bin/crt/link.stub", "\n")
    write(own / "libdevice/libdevice.10.bc", "\n")
    script(usr / "bin/nvcc", f'exec "{own}/bin/nvcc" "$@"')
    for name in ("ptxas", "cuobjdump", "nvim"):
        tool(usr / "bin" / name, version)
    headers(usr / "include", version)
    write(usr / "include/stdio.h", "\n")
    shared = usr / f"lib/{platform.machine()}-linux-gnu"
    libraries(shared, version)
    for name in ("libc.so.6", "libcuda.so.1", "libnvvm.so.4"):
        write(shared / name, "\n")
    return usr


def wheels(environment, version):
    packages = environment / "lib/python3.12/site-packages"
    top = packages / "nvidia/cu13"
    compiler(top, version)
    headers(top / "include", version)
    write(top / "lib/libcudart.so.13", "\n")
    write(packages / "nvidia/cudnn/lib/libcudnn.so.9", "\n")
    return top
