from pathlib import Path

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Mochila(CMakePackage, CudaPackage):  # type: ignore[misc]
    """Chooses the best set of items under your rules, exactly, on CPUs, GPUs and clusters."""

    git = Path(__file__).resolve().parents[6].as_uri()  # the checkout that holds this file

    license("MIT")

    version("main", branch="main")

    variant("mpi", default=True, description="Run on several ranks")
    variant("plots", default=False, description="Draw plots with gnuplot")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("clp")
    depends_on("expat")
    depends_on("hwloc@2.4:")
    depends_on("iconv")
    depends_on("json-c@0.14:")
    depends_on("libzip")
    depends_on("utf8proc")
    depends_on("zlib-api")
    depends_on("mpi@3:", when="+mpi")
    depends_on("cuda@12:", when="+cuda")
    depends_on("gnuplot", when="+plots", type="run")

    def cmake_args(self) -> list[str]:
        arguments = [
            self.define("BUILD_TESTING", False),
            self.define("MOCHILA_DOWNLOAD", True),  # as Spack has no libcsv
            self.define("MOCHILA_MUJOCO", False),
            self.define_from_variant("MOCHILA_MPI", "mpi"),
            self.define_from_variant("MOCHILA_CUDA", "cuda"),
        ]
        if self.spec.satisfies("+cuda") and not self.spec.satisfies("cuda_arch=none"):
            cards = self.spec.variants["cuda_arch"].value
            arguments.append(self.define("CMAKE_CUDA_ARCHITECTURES", cards))
        return arguments
