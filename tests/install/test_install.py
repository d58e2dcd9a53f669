"""Installs into a temporary prefix and uses the result as another project would."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "tour.c"
STOPS = ROOT / "examples" / "stops.csv"


def run(*command, **environment):
    return subprocess.run(
        command, env=os.environ | environment, check=True, text=True, stdout=subprocess.PIPE
    ).stdout


def links_shared_library(program):
    return "libwayfare.so" in run("readelf", "--dynamic", program)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("make", "-C", ROOT, "install", f"PREFIX={folder}")
    return folder


@pytest.fixture(scope="module")
def library_folder(prefix):
    return next(prefix.rglob("libwayfare.so")).parent


def test_the_command_solves(prefix):
    assert '"routes"' in run(prefix / "bin/wayfare", "solve", STOPS, "--json")


@pytest.mark.parametrize("static", [False, True])
def test_pkg_config_builds_the_example(library_folder, tmp_path, static):
    query = ["pkg-config", "--cflags", "--libs", "wayfare", *["--static"] * static]
    flags = shlex.split(run(*query, PKG_CONFIG_PATH=str(library_folder / "pkgconfig")))
    program = tmp_path / "tour"
    run("cc", "-std=c11", EXAMPLE, "-o", program, *["-static"] * static, *flags)
    assert links_shared_library(program) != static
    assert "cost" in run(program, STOPS, LD_LIBRARY_PATH=str(library_folder))


def run_example(name, library_folder, folder):
    query = ["pkg-config", "--cflags", "--libs", "wayfare"]
    flags = shlex.split(run(*query, PKG_CONFIG_PATH=str(library_folder / "pkgconfig")))
    run("cc", "-std=c11", ROOT / "examples" / f"{name}.c", "-o", folder / name, *flags)
    return run(folder / name, LD_LIBRARY_PATH=str(library_folder))


def test_the_assignment_example_follows_its_matrix(library_folder, tmp_path):
    """12 + 9 + 11, and without the 12, 18 + 21 + 11."""
    assert re.findall(r"cost (\d+)", run_example("assign", library_folder, tmp_path)) == [
        "32",
        "50",
    ]


def test_the_vehicle_example_serves_every_order(library_folder, tmp_path):
    timetable = run_example("routes", library_folder, tmp_path)
    assert sorted(re.findall(r"order (\d)", timetable)) == list("123456")


def test_cmake_builds_the_example(prefix, tmp_path):
    consumer = Path(__file__).parent / "consumer"
    definitions = f"-DCMAKE_PREFIX_PATH={prefix}", f"-DSOURCE={EXAMPLE}"
    run("cmake", "-S", consumer, "-B", tmp_path, *definitions)
    run("cmake", "--build", tmp_path)
    assert links_shared_library(tmp_path / "shared")
    assert not links_shared_library(tmp_path / "static")
    assert "cost" in run(tmp_path / "shared", STOPS)
    assert run(tmp_path / "static", STOPS) == run(tmp_path / "shared", STOPS)


def test_the_shared_library_exports_exactly_the_header(prefix, library_folder):
    header = run("cc", "-E", "-P", prefix / "include/wayfare.h")
    declared = set(re.findall(r"\b(wf_\w+)\(", re.sub(r"typedef[^;]*;", "", header)))
    symbols = run("nm", "--dynamic", "--defined-only", library_folder / "libwayfare.so")
    assert {line.split()[-1] for line in symbols.splitlines()} == declared


def test_a_missing_library_is_named_by_its_package(tmp_path):
    nowhere = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"]
    result = subprocess.run(
        ["cmake", "-S", ROOT, "-B", tmp_path, *nowhere], text=True, capture_output=True, check=False
    )
    assert result.returncode != 0
    assert result.stderr.count("CMake Error") == 1
    assert "libjansson-dev" in result.stderr
