# For rattler-build:  rattler-build build --recipe packaging/conda --channel conda-forge
# It builds the Python package and the command, with Open MPI and without CUDA. Each Python of
# variants.yaml gets a package, as conda's layout for all versions would break the path to the libraries.
package:
  name: mochila
  version: 0.2.0

source:
  path: ../..

build:
  script:
    # conda-forge has neither libcsv nor Random123. MOCHILA_CMAKE_ARGS can name local archives.
    env:
      MOCHILA_CMAKE_ARGS: ${{ env.get("MOCHILA_CMAKE_ARGS", default="") }}
    content: >
      CMAKE_ARGS="$CMAKE_ARGS -DMOCHILA_DOWNLOAD=ON -DMOCHILA_MPI=ON -DMOCHILA_CUDA=OFF $MOCHILA_CMAKE_ARGS"
      $PYTHON -m pip install --no-deps --no-build-isolation .

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
    - pkg-config
  host:
    - python
    - pip
    - scikit-build-core
    - openmpi 5.*
    - libhwloc
    - libxml2-devel # for hwloc's pkg-config file
    - coin-or-clp
    - coin-or-utils
    - json-c
    - libutf8proc
    - libiconv
    - libzip
    - expat
    - zlib
  run:
    - python
    - numpy >=1.24

tests:
  - script:
      - python -c "import mochila; assert mochila.solve([60, 100, 120], [10, 20, 30], 50).value == 220"
      - mochila --version

about:
  summary: Chooses the best set of items under your rules, exactly, on CPUs, GPUs and clusters
  license: MIT AND BSD-3-Clause AND LGPL-2.1-or-later
  license_file: LICENSE
