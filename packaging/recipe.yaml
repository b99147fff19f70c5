# The command, the C library and the Python package, for rattler-build. conda-forge has no libcsv,
# so LIBCSV_SOURCE names a folder with its sources, which are linked in.
context:
  version: ${{ env.get("PRECISIO_VERSION") }}

package:
  name: precisio
  version: ${{ version }}

source:
  - path: ..
  - path: ${{ env.get("LIBCSV_SOURCE") }}
    target_directory: libcsv
    use_gitignore: false

build:
  python:
    version_independent: true
  script:
    - $CC $CFLAGS -c libcsv/libcsv.c && $AR rc libcsv.a libcsv.o
    - >-
      cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_INSTALL_LIBDIR=lib
      -DCMAKE_PREFIX_PATH=$PREFIX -DCSV_LIBRARY=$PWD/libcsv.a -DCSV_INCLUDE_DIR=$PWD/libcsv
      -DBLA_VENDOR=Generic -DIconv_IS_BUILT_IN=OFF
    - cmake --build build --parallel $CPU_COUNT --target install
    - >-
      CMAKE_BUILD_PARALLEL_LEVEL=$CPU_COUNT $PYTHON -m pip install --no-deps --no-build-isolation
      -C cmake.define.BLA_VENDOR=Generic .

requirements:
  build:
    - gcc_${{ target_platform }} 14.*
    - sysroot_${{ target_platform }} 2.17.*
    - cmake
    - ninja
  host:
    - python 3.11.*
    - python-abi3
    - pip
    - scikit-build-core
    - libblas
    - libcblas
    - liblapack
    - gsl
    - libutf8proc
    - libarchive
    - expat
    - readstat
    - zlib
    - libiconv
    - popt
  run:
    - readstat
    - python >=3.11
    - numpy >=1.24
    - pandas >=1.5

tests:
  - script:
      - precisio simulate -p 5 -o simulated
      - precisio network simulated/data.csv -o network
      - python -c "import precisio"

about:
  summary: "Bayesian Gaussian graphical models: networks, blocks and differences"
  license: GPL-3.0-or-later
  license_file:
    - LICENSE
    - libcsv/COPYING.LESSER
