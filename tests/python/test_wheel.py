"""One unoptimised wheel, used from a clean environment outside the checkout."""

import json
import os
import re
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def home(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [root / "scripts/build_wheel.py", folder, "--config-settings=cmake.build-type=None"]
    subprocess.run([sys.executable, *build], check=True, env=os.environ | {"CFLAGS": "-O0"})
    (wheel,) = folder.glob("wayfare-*-cp311-abi3-manylinux*.whl")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", wheel], check=True)
    return folder


def run(home, program, *arguments, **environment):
    command = [home / "bin" / program, *arguments]
    return subprocess.run(command, cwd=home, env=environment, text=True, capture_output=True)


def test_the_package_needs_and_imports_only_numpy(home, root):
    script = "import sys, wayfare; print(wayfare.solve(sys.argv[1]).status, *sys.modules)"
    status, *modules = run(home, "python", "-c", script, root / "examples/stops.csv").stdout.split()
    assert status == "optimal"
    assert not {"concurrent.futures", "json", "numpy.ma", "wayfare._frames"} & set(modules)
    assert {path.name.split("-")[0] for path in home.rglob("*.dist-info")} == {"numpy", "wayfare"}


def test_the_command_has_its_exit_statuses(home):
    assert run(home, "wayfare", "solve", "missing.csv").returncode == 2


def test_the_package_and_its_command_have_the_shipped_weights(home):
    run(home, "wayfare", "generate", "cvrp", "-n", "20", "-o", "orders.vrp")
    done = run(home, "wayfare", "solve", "orders.vrp", "--method", "policy", "--json")
    script = (
        "from wayfare import generate_tsp, read, solve\n"
        "for problem in read('orders.vrp'), generate_tsp(20):\n"
        "    print(solve(problem, method='policy').cost, solve(problem, iterations=1000).cost)"
    )
    costs = run(home, "python", "-c", script).stdout.split()
    routes, good_routes, tour, good_tour = map(float, costs)
    assert routes == json.loads(done.stdout)["cost"]
    assert routes < 1.1 * good_routes and tour < 1.02 * good_tour


def test_proofs_load_only_bundled_libraries(home):
    """But for those that manylinux promises. The loader reports each library that it starts."""
    run(home, "wayfare", "generate", "tsp", "-n", "60", "-o", "stops.csv")
    done = run(home, "wayfare", "solve", "stops.csv", "--exact", "--json", LD_DEBUG="libs")
    assert json.loads(done.stdout)["status"] == "optimal"
    after_python = done.stderr.split("transferring control", 1)[1]
    loaded = re.findall(r"calling init: (\S+)", after_python)
    assert any("wayfare.libs/libClp" in path for path in loaded)
    system = r"/(ld-linux.*|lib(c|m|z|gcc_s|stdc\+\+))\.so"
    assert [path for path in loaded if str(home) not in path and not re.search(system, path)] == []


def test_every_bundled_library_has_its_notice(home):
    notices = next(home.rglob("wayfare-*.dist-info")) / "licenses/bundled"
    libraries = list(next(home.rglob("wayfare.libs")).iterdir())
    assert (notices / "SOURCES.txt").read_text().count("sources.debian.org") == len(libraries)
    assert "Eclipse Public License" in next(notices.glob("*libclp*")).read_text()


def test_one_message_names_every_missing_package(root, tmp_path):
    nowhere = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"]
    command = ["cmake", "-S", root, "-B", tmp_path, "-DWAYFARE_PYTHON=ON", *nowhere]
    errors = subprocess.run(command, text=True, capture_output=True).stderr
    assert errors.count("CMake Error") == 1
    assert re.search("apt-get install .*libjansson-dev .*coinor-libclp-dev .*python3-dev", errors)
