"""A real toolkit, cut into components as NVIDIA's archives have it."""
import os
import shutil
import subprocess

from support import provision, standins
from support.sandbox import write

# What NVIDIA's own profile does: link from `lib64`, which the archives do not have.
PROFILE = """TOP = $(_HERE_)/..
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(TOP)/nvvm/bin:$(_HERE_):
INCLUDES += "-I$(TOP)/$(_TARGET_DIR_)/include" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/$(_TARGET_DIR_)/lib$(_TARGET_SIZE_)"
"""


def publish_real_12_4(mirror):
    source = provision.toolkit("12.4")
    target = source / "targets" / standins.TARGET
    patterns = {"cuda_nvcc": (source, "bin", "nvvm/bin", "nvvm/libdevice"),
                "cuda_cccl": (target, "include/cuda", "include/nv", "include/cub",
                              "include/thrust"),
                "cuda_cudart": (target, "include/*.h*", "include/crt", "lib/libcuda*")}
    trees = []
    for name, (top, *globs) in patterns.items():
        trees.append(mirror.tree(name, "12.4.131"))
        for path in (path for pattern in globs for path in top.glob(pattern)):
            copy = trees[-1] / path.relative_to(top)
            copy.parent.mkdir(exist_ok=True)
            if path.is_dir():
                shutil.copytree(path, copy)
            else:
                shutil.copy(path, copy, follow_symlinks=False)
    write(trees[0] / "bin/nvcc.profile", PROFILE)
    mirror.publish("12.4.1", trees)


def slim(version, top):
    """Fills `top` with the few files of a real toolkit that turn a kernel into PTX."""
    source = provision.toolkit(version)
    include = source / "targets" / standins.TARGET / "include"
    needed = subprocess.run([source / "bin/nvcc", "-M", "-x", "cu", "/dev/null"], check=True,
                            capture_output=True, text=True).stdout.split()
    files = {name: source / name
             for name in ("bin/nvcc", "nvvm/bin/cicc", "nvvm/libdevice/libdevice.10.bc")}
    for header in map(os.path.realpath, needed):
        if header.startswith(str(include.resolve())):
            files[f"include/{os.path.relpath(header, include.resolve())}"] = header
    for name, original in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(original, top / name)
    write(top / "bin/nvcc.profile", "CICC_PATH = $(_HERE_)/../nvvm/bin\n" + PROFILE)
    standins.libraries(top / "lib", version)
    return top
