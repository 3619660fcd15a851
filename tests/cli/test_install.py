"""The installed product, used from outside the checkout."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from program import MOCHILA, MPIEXEC, ROOT, SANITIZED, execute, needs_mpi, parse

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build is not for installing")

BUILD = Path(MOCHILA).parent
PACKED_BAG = "127 (optimal)\n0 x tent\n1 x stove\n1 x rope\n4 x water\n"
SAMPLE = "share/mochila/instances/knapPI_1_100_1000_1"


def output(*words, cwd=None, **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    done = subprocess.run(
        [str(word) for word in words], capture_output=True, text=True, cwd=cwd, env=environment
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_solves(prefix):
    text = output(prefix / "bin/mochila", "solve", prefix / SAMPLE, "--json", cwd=prefix)
    assert parse(text)["value"] == 9147


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The tarball, unpacked somewhere that it was not made for."""
    folder = tmp_path_factory.mktemp("tarball")
    output("cpack", "-G", "TGZ", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    (archive,) = folder.glob("*.tar.gz")
    (folder / "moved").mkdir()
    output("tar", "xf", archive, "--strip-components=1", "-C", folder / "moved")
    return folder / "moved"


def library_folder(prefix):
    return next(prefix.glob("lib*/**/libmochila.so")).parent


def test_the_tarball_runs_and_names_no_path_of_the_build(prefix):
    assert_solves(prefix)
    assert (prefix / "share/mochila/slurm/cpu.sbatch").is_file()
    for path in library_folder(prefix).glob("*/**/*.*"):
        assert str(ROOT) not in path.read_text()


def test_the_libraries_export_only_their_own_names(prefix):
    for path in library_folder(prefix).glob("libmochila*"):
        table = "--extern-only" if path.suffix == ".a" else "--dynamic"
        names = output("nm", table, "--defined-only", "--format=just-symbols", path).split()
        assert names and all(name.startswith("mochila_") for name in names), path
    dynamic = output("readelf", "-d", library_folder(prefix) / "libmochila.so")
    assert "[libmochila.so.0]" in dynamic and "libmpi" not in dynamic


def test_the_examples_build_with_cmake(prefix, tmp_path):
    output(
        "cmake", prefix / "share/mochila/examples", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path
    )
    output("cmake", "--build", tmp_path)
    assert output(tmp_path / "solve") == PACKED_BAG
    assert output(tmp_path / "fleet").startswith("119000 cents (optimal)\n1 x van\n3 x truck\n")
    tins = [
        [float(n) for n in re.findall(r"\d+\.\d", line)]
        for line in output(tmp_path / "pareto").splitlines()
    ]
    assert len(tins) > 5 and tins == sorted(tins, key=lambda tin: tin[3])  # more metal holds more
    cut = output(tmp_path / "max_cut")
    sides = cut.splitlines()[1]
    edges = {(a, (a + root * root) % 61) for a in range(61) for root in range(1, 61)}
    assert int(cut.split()[0]) == sum(sides[a] != sides[b] for a, b in edges) // 2 > 520
    assert (tmp_path / "solve_mpi").exists() == bool(MPIEXEC)


def build_with_pkg_config(prefix, compiler, example, module, program, static=False):
    asked = ("pkg-config", "--cflags", "--libs", module, *(["--static"] if static else []))
    flags = output(*asked, PKG_CONFIG_PATH=library_folder(prefix) / "pkgconfig").split()
    if static:
        flags = [f"-l:lib{flag[2:]}.a" if flag.startswith("-lmochila") else flag for flag in flags]
    else:
        flags.append(f"-Wl,-rpath,{library_folder(prefix)}")
    source = prefix / "share/mochila/examples" / example
    output(*compiler, "-Wall", "-Wextra", "-Werror", source, *flags, "-o", program)
    assert ("libmochila" in output("readelf", "-d", program)) != static


@pytest.mark.parametrize(("compiler", "static"), [("cc", False), ("cc", True), ("c++", False)])
def test_the_example_builds_with_pkg_config(prefix, compiler, static, tmp_path):
    build_with_pkg_config(prefix, [compiler], "solve.c", "mochila", tmp_path / "a", static)
    assert output(tmp_path / "a") == PACKED_BAG


def mpi_compiler():
    return Path(MPIEXEC).with_name(Path(MPIEXEC).name.replace("mpiexec", "mpicc"))


@needs_mpi
@pytest.mark.parametrize("static", [False, True])
def test_the_mpi_example_runs_on_three_ranks(prefix, static, tmp_path):
    build_with_pkg_config(
        prefix, [mpi_compiler()], "solve_mpi.c", "mochila_mpi", tmp_path / "a", static
    )
    done = execute([MPIEXEC, "-np", "3", str(tmp_path / "a"), str(prefix / SAMPLE)])
    assert done.stdout == "9147 after 100000 iterations\n", done.stderr


def run_mpi_client(prefix, name, ranks, folder, *arguments):
    source = ROOT / "tests/clients" / name
    build_with_pkg_config(prefix, [mpi_compiler()], source, "mochila_mpi", folder / "a")
    return execute([MPIEXEC, "-np", str(ranks), str(folder / "a"), *arguments])


@needs_mpi
def test_communicators_solve_and_fail_apart(prefix, tmp_path):
    done = run_mpi_client(prefix, "halves.c", 4, tmp_path)
    assert sorted(line.strip() for line in done.stdout.splitlines()) == [
        "rank 0: 9",
        "rank 1: status 2 the instance to solve is NULL",
        "rank 2: status 0",
        "rank 3: status 2 the instance to solve is NULL",
    ]


@needs_mpi
@pytest.mark.parametrize(("seconds", "status"), [("2", 0), ("8", 1)])
def test_a_rank_that_wakes_late_gets_an_error_and_all_can_finalise(
    prefix, seconds, status, tmp_path
):
    done = run_mpi_client(prefix, "cancel.c", 2, tmp_path, seconds)
    assert done.returncode == 0 and sorted(done.stdout.splitlines()) == [
        "rank 0: status 0, value 9",
        f"rank 1: status {status}, value 0",
    ]


@needs_mpi
def test_ranks_serve_twice_and_outlive_a_frozen_one(prefix, tmp_path):
    done = run_mpi_client(prefix, "survive.c", 2, tmp_path)
    assert done.stdout.splitlines()[:2] == [
        "value 9 after 10000000, lost 0 0",
        "value 9 after 10000000, lost 1 1",
    ]


@pytest.mark.skipif(not Path("/usr/share/i18n/locales/de_DE").exists(), reason="no locales package")
def test_json_keeps_its_points_where_numbers_have_commas(prefix, tmp_path):
    output("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE")
    german = {"LOCPATH": tmp_path, "LC_ALL": "de_DE"}
    assert output("locale", "decimal_point", **german) == ",\n"
    build_with_pkg_config(prefix, ["cc"], "report.c", "mochila", tmp_path / "a")
    result = parse(output(tmp_path / "a", prefix / SAMPLE, **german))
    assert result["value"] == 9147 and result["seconds"]["total"] > 0


def test_the_manual_page_and_the_completion(prefix):
    page = (prefix / "share/man/man1/mochila.1").read_text()
    assert ".SS mochila convert" in page and "\\-\\-time\\-limit \\fISECONDS" in page

    def offered(*words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _mochila; '
        completion = prefix / "share/bash-completion/completions/mochila"
        return output(
            "bash", "-c", script + 'echo "${COMPREPLY[@]}"', completion, "mochila", *words
        ).split()

    assert offered("ver") == ["verify"]
    assert offered("solve", "a", "--ti") == ["--time-limit"]
    assert offered("solve", "--method", "t") == offered("solve", "--method", "=", "t") == ["tabu"]
    assert offered("solve", "") == []


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="no dpkg-shlibdeps")
def test_the_debian_package(tmp_path):
    output("cpack", "-G", "DEB", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("*.deb")
    depends = output("dpkg-deb", "--field", package, "Depends")
    for name in ("libhwloc", "libjson-c", "libcsv", "coinor-libclp", "zlib1g", "libzip"):
        assert name in depends
    assert ("mpi" in depends) == bool(MPIEXEC)
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    assert_solves(tmp_path / "root/usr")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_a_clone_builds_and_installs_without_root(tmp_path):
    output("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), tmp_path / "clone")
    settings = ("-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=None")  # unoptimised, to be quick
    output("cmake", "--preset", "cpu", *settings, cwd=tmp_path / "clone")
    output("cmake", "--build", tmp_path / "clone/build/cpu")
    output("cmake", "--install", tmp_path / "clone/build/cpu", "--prefix", tmp_path / "home")
    shutil.rmtree(tmp_path / "clone")
    assert_solves(tmp_path / "home")


def test_a_missing_dependency_is_named(tmp_path):
    hidden = {"PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""}
    done = execute(["cmake", "-S", str(ROOT), "-B", str(tmp_path)], env=hidden)
    assert done.returncode != 0 and "libhwloc-dev" in done.stderr


def configure(folder, *settings):
    quick = ("-DBUILD_TESTING=OFF", "-DMOCHILA_MPI=OFF")
    done = execute(["cmake", "-S", str(ROOT), "-B", str(folder), *quick, *settings])
    done.stderr = " ".join(done.stderr.split())
    return done


@pytest.mark.skipif(not shutil.which("nvcc"), reason="no nvcc")
def test_a_compiler_too_new_for_nvcc_is_fatal_only_if_cuda_was_demanded(tmp_path):
    compiler = tmp_path / "g++-99"
    compiler.write_text('#!/bin/sh\nexec g++ -U__GNUC__ -D__GNUC__=99 "$@"\n')
    compiler.chmod(0o755)
    done = configure(tmp_path / "build", f"-DCMAKE_CUDA_HOST_COMPILER={compiler}")
    assert done.returncode == 0 and "CUDA OFF" in done.stdout
    assert "CPU only" in done.stderr and "unsupported GNU version" in done.stderr
    done = configure(tmp_path / "build", "-DMOCHILA_CUDA=ON")
    assert done.returncode != 0 and "set CMAKE_CUDA_HOST_COMPILER" in done.stderr


def test_a_download_that_is_not_the_pinned_release_is_refused(tmp_path):
    (tmp_path / "libcsv-3.0.3").mkdir()
    for name in ("libcsv.c", "csv.h", "COPYING.LESSER"):
        (tmp_path / "libcsv-3.0.3" / name).write_text("other contents")
    archive = shutil.make_archive(tmp_path / "libcsv", "gztar", tmp_path, "libcsv-3.0.3")
    archives = [f"-DMOCHILA_{name}_ARCHIVE={archive}" for name in ("LIBCSV", "RANDOM123")]
    done = configure(tmp_path / "build", "-DMOCHILA_DOWNLOAD=ON", *archives)
    assert done.returncode != 0 and "is not the pinned release of libcsv" in done.stderr
