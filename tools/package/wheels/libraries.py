"""Puts into the package the libraries that it needs, as auditwheel would.

auditwheel cannot do it. These libraries need a newer libstdc++ than manylinux has, and several wheels share them.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ENVIRONMENT = Path(sys.prefix)
PLATFORM = "manylinux_2_34_x86_64"
#: The latest versions of symbols that this platform has.
NEWEST = {"GLIBC": (2, 34), "GLIBCXX": (3, 4, 29), "CXXABI": (1, 3, 13), "GCC": (7, 0, 0)}
RUNTIME = ("libstdc++.so.6", "libgcc_s.so.1")
OF_THE_PROCESS = re.compile(
    r"(ld-linux-x86-64|lib(c|m|dl|rt|pthread|resolv|util|stdc\+\+|gcc_s|torch|torch_cpu|c10))\.so"
)
SUPPLEMENT = "libeditgauge_runtime.so"
HEADERS_ONLY = ["cli11", "libboost-headers", "nanobind", "nlohmann_json", "xxhash"]


def output_of(*words: str | Path) -> str:
    return subprocess.check_output(words, text=True)


def needs_of(library: Path) -> list[str]:
    return output_of("patchelf", "--print-needed", library).split()


def _versioned_symbols(library: Path) -> set[tuple[str, str]]:
    """Those that it takes from the C and C++ runtimes."""
    return set(
        re.findall(rf"(\S+)@((?:{'|'.join(NEWEST)})_\S+)", output_of("nm", "--dynamic", "--undefined-only", library))
    )


def _is_too_new(version: str) -> bool:
    family, _, number = version.partition("_")
    return number[0].isdigit() and tuple(map(int, number.split("."))) > NEWEST[family]


class Bundle:
    def __init__(self, package: Path) -> None:
        self._folder = package / "lib"
        self._own = set(package.rglob("*.so"))
        self._sources: dict[Path, Path] = {}
        self._needs: dict[Path, dict[str, Path]] = {}
        for library in self._own:
            self._gather(library)
        too_new = self._build_supplement()
        for library in self._needs:
            self._relink(library, library in too_new)
        self._write_licences(package / "licenses")

    def only_for(self, plugin: Path) -> set[Path]:
        """The plugin, and the libraries that nothing else needs."""
        return self._reached_from([plugin]) - self._reached_from(self._own - {plugin})

    def _reached_from(self, libraries: Iterable[Path]) -> set[Path]:
        reached = set(libraries)
        while more := {need for library in reached for need in self._needs[library].values()} - reached:
            reached |= more
        return reached

    def _gather(self, library: Path) -> None:
        """A copy has a name of its own, so that it never stands in for another package's library."""
        self._needs[library] = {}
        for name in needs_of(library):
            if OF_THE_PROCESS.match(name) or name.startswith("libeditgauge"):
                continue
            source = (ENVIRONMENT / "lib" / name).resolve(strict=True)
            digest = hashlib.sha256(source.read_bytes()).hexdigest()[:8]
            copy = self._needs[library][name] = self._folder / source.name.replace(".so", f"-{digest}.so", 1)
            if copy not in self._sources:
                self._sources[copy] = source
                subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
                self._gather(copy)

    def _build_supplement(self) -> set[Path]:
        """It has every version that is asked for, and leads on to the system's runtime. Gives those that need it."""
        wanted = {library: _versioned_symbols(library) for library in self._needs}
        everything = set().union(*wanted.values())
        missing = {(symbol, version) for symbol, version in everything if _is_too_new(version)}
        nodes = {version: "" for _, version in sorted(everything) if not version.startswith("GLIBC_")}
        for symbol, version in missing:
            nodes[version] = nodes.get(version, "") + f"{symbol}; "
        script = "".join(f"{version} {{ {symbols}}};\n" for version, symbols in nodes.items()) + "OWN { local: *; };"
        supplement, source = self._folder / SUPPLEMENT, Path(__file__).with_name("runtime.cpp")
        command = [
            "g++",
            "-std=c++20",
            "-O2",
            "-fPIC",
            "-shared",
            "-s",
            "-Wl,--version-script=/dev/stdin,--no-undefined-version",
        ]
        subprocess.run(
            [*command, f"-Wl,-soname,{SUPPLEMENT}", "-o", supplement, source, "-lgcc"],
            input=script,
            text=True,
            check=True,
        )
        subprocess.run(["patchelf", "--remove-rpath", supplement], check=True)
        if lacking := [symbol for symbol, version in _versioned_symbols(supplement) if _is_too_new(version)]:
            sys.exit(f"{source} itself needs {lacking}, which {PLATFORM} lacks")
        return {library for library, symbols in wanted.items() if symbols & missing}

    def _relink(self, library: Path, needs_supplement: bool) -> None:
        names = {name: copy.name for name, copy in self._needs[library].items()}
        names |= dict.fromkeys(RUNTIME if needs_supplement else (), SUPPLEMENT)
        folders = [f"$ORIGIN/{os.path.relpath(self._folder, library.parent)}"]
        folders += ["$ORIGIN/lib"] if library.parent.name.startswith("torch-") else []
        changes = [["--force-rpath", "--set-rpath", ":".join(folders)]]
        changes += [[word for old, new in names.items() for word in ("--replace-needed", old, new)]] if names else []
        changes += [["--set-soname", library.name]] if library in self._sources else []
        for words in changes:
            subprocess.run(["patchelf", *words, library], check=True)

    def _write_licences(self, folder: Path) -> None:
        files = {str(source.relative_to(ENVIRONMENT)) for source in self._sources.values()}
        lines = ["These are the libraries in editgauge's wheels, as conda-forge builds them, with their licences."]
        for record in sorted(ENVIRONMENT.glob("conda-meta/*.json")):
            package = json.loads(record.read_text())
            if package["name"] in HEADERS_ONLY or files & set(package["files"]):
                lines.append(f"{package['name']} {package['version']}: {package['license']}")
                texts = Path(package["extracted_package_dir"], "info/licenses")
                if texts.is_dir():
                    shutil.copytree(texts, folder / package["name"])
        folder.mkdir(exist_ok=True)
        (folder / "README").write_text("\n".join(lines) + "\n")
