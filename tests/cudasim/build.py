"""Builds the stand-in libcudart.so.13 into the cache folder."""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "src"
SONAME = "libcudart.so.13"
FLAGS = [
    "-std=c++20",
    "-O2",
    "-fPIC",
    "-march=native",
    "-fvect-cost-model=dynamic",
    "-fno-strict-aliasing",
    "-fno-semantic-interposition",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-Wall",
]


def cuda_include():
    """The folder of cuda_runtime_api.h, in the layout of either NVIDIA's installer or conda."""
    nvcc = shutil.which("nvcc")
    roots = [Path(nvcc).parent.parent, Path(nvcc).resolve().parent.parent] if nvcc else []
    for root in roots + [Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))]:
        for folder in [*root.glob("targets/*/include"), root / "include"]:
            header = folder / "cuda_runtime_api.h"
            if header.exists() and re.search(r"#define\s+CUDART_VERSION\s+13\d\d\d", header.read_text()):
                return folder
    sys.exit("cudasim: cannot find the CUDA 13 headers; put CUDA 13's nvcc on PATH")


def ptxas():
    """The assembler of the toolkit whose headers are used."""
    include = cuda_include()
    for root in include.parent, include.parent.parent.parent:
        if (root / "bin" / "ptxas").exists():
            return str(root / "bin" / "ptxas")
    return "ptxas"


def cpu_features():
    info = Path("/proc/cpuinfo").read_text()
    return "".join(re.findall(r"^(?:flags|Features).*", info, re.M)[:1])


def write_generated(include, folder):
    """Writes a loud stub for every runtime function, the error names, and the linker's scripts."""
    api = (include / "cuda_runtime_api.h").read_text()
    functions = sorted(set(re.findall(r"CUDARTAPI\s+(cuda\w+)\s*\(", api)))
    errors = re.findall(
        r"^\s*(cudaSuccess|cudaError\w+)\s*=\s*(\d+)", (include / "driver_types.h").read_text(), re.M
    )
    code = ['extern "C" {', "void simUnsupported(const char*);"]
    code += [f'__attribute__((weak)) void {name}() {{ simUnsupported("{name}"); }}' for name in functions]
    code += ["const char* simErrorName(int code) {"]
    code += [f'  if (code == {value}) return "{name}";' for name, value in errors]
    code += ['  return "unrecognized error code";', "}", "}"]
    (folder / "generated.cpp").write_text("\n".join(code) + "\n")
    # The per-thread default stream is treated as the legacy one.
    aliases = re.findall(r"#define\s+(\w+)\s+__CUDART_API_PT(DS|SZ)\(", api) + [("__cudaLaunchKernel", "SZ")]
    (folder / "aliases.ld").write_text(
        "".join(
            f"{name}_pt{kind.lower()} = {name};\n"
            for name, kind in aliases
            if name in functions or name.startswith("__")
        )
    )
    (folder / "exports.map").write_text(f"{SONAME} {{ global: cuda*; __cuda*; local: *; }};\n")


def compile_library(include, compiler, folder):
    def call(*args):
        if subprocess.run([compiler, *map(str, args)], cwd=folder).returncode:
            sys.exit("cudasim: the build failed")

    write_generated(include, folder)
    sources = [*sorted(SOURCES.glob("*.cpp")), folder / "generated.cpp"]
    for source in sources:
        call(*FLAGS, "-I", include, "-c", source)
    objects = [source.stem + ".o" for source in sources]
    # Its own copy of libstdc++ keeps the library from clashing with the program's.
    call(
        "-shared",
        *objects,
        "aliases.ld",
        "-o",
        "partial.so",
        "-static-libstdc++",
        "-ldl",
        "-pthread",
        f"-Wl,-soname,{SONAME},--version-script,exports.map,-Bsymbolic,--no-undefined",
    )
    for name in objects:
        (folder / name).unlink()
    (folder / "partial.so").rename(folder / SONAME)


def library():
    """The path of the stand-in, built first if need be."""
    include = cuda_include()
    compiler = shutil.which(os.environ.get("CUDASIM_CXX", "g++")) or sys.exit("cudasim: cannot find g++")
    digest = hashlib.sha256(cpu_features().encode())
    for path in [Path(__file__), include / "cuda_runtime_api.h", *sorted(SOURCES.iterdir())]:
        digest.update(path.read_bytes())
    cache = Path(os.environ.get("CUDASIM_CACHE") or Path.home() / ".cache" / "cudasim").resolve()
    folder = cache / digest.hexdigest()[:16]
    if not (folder / SONAME).exists():
        folder.mkdir(parents=True, exist_ok=True)
        with open(folder / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / SONAME).exists():
                print(f"cudasim: building the runtime in {folder} (once; about a minute)", file=sys.stderr)
                compile_library(include, compiler, folder)
    return folder / SONAME
