# Sourced after tools.sh. Gathers in $STATIC every library as an archive built for the old glibc,
# and sets the compiler and CMake to use those alone. What conda-forge has in that form is taken
# from there, and the rest is built from Debian's sources.
install_tools
STATIC=$TOOLS/static
host=$(uname -m)-conda-linux-gnu
export CC=$TOOLS/bin/$host-gcc CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1

# from_conda PACKAGE FILE... takes files of the tools, and the licence of their package.
from_conda() {
    [ ! -f "$STATIC/licences/$1" ] || return 0
    local unpacked
    unpacked=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$TOOLS/conda-meta/$1"-[0-9]*.json)
    (cd "$TOOLS" && cp -rL --parents "${@:2}" "$STATIC")
    find "$unpacked/info/licenses" -type f -exec cat {} + >"$work/licence"
    mv "$work/licence" "$STATIC/licences/$1"
}

configure() {
    autoreconf -fi
    ./configure --prefix="$STATIC" --disable-shared --disable-dependency-tracking "$@"
}

library_and_headers() {
    make -j "$JOBS" install-libLTLIBRARIES install-data
}

# Runs in the library's sources.
build_library() {
    export CFLAGS="-O2 -fPIC" CPPFLAGS="-I$STATIC/include" LDFLAGS="-L$STATIC/lib"
    case $1 in
    utf8proc) make libutf8proc.a; cp libutf8proc.a "$STATIC/lib"; cp utf8proc.h "$STATIC/include" ;;
    libcsv) configure; library_and_headers ;;
    readstat) configure CFLAGS="$CFLAGS -w"; library_and_headers ;;
    popt) configure --disable-nls; make -j "$JOBS" -C src install ;;
    libarchive) configure --without-{bz2lib,libb2,lz4,zstd,lzma,openssl,xml2,expat} \
        --disable-{acl,xattr}; library_and_headers ;;
    esac
}

# A library's licence is put in place last, and so marks it as built.
from_debian() {
    [ ! -f "$STATIC/licences/$1" ] || return 0
    echo "Building $1; its log is $CACHE/$1.log"
    mkdir "$work/$1"
    (
        cd "$work/$1"
        debian_source "$1"
        cd ./*/
        build_library "$1"
        cp debian/copyright "$STATIC/licences/$1"
    ) >"$CACHE/$1.log" 2>&1
}

mkdir -p "$STATIC/licences"
from_conda openblas lib/libopenblas.a
from_conda gsl lib/libgsl{,cblas}.a include/gsl
from_conda expat lib/libexpat.a include/expat{,_external}.h
from_conda zlib lib/libz.a include/{zlib,zconf}.h
from_conda libiconv lib/libiconv.a include/{iconv,localcharset}.h
cat "$TOOLS"/share/licenses/libgfortran/* /usr/share/common-licenses/LGPL-2.1 \
    >"$STATIC/licences/libgfortran" # the second is that of its libquadmath
for library in utf8proc libcsv popt readstat libarchive; do
    from_debian $library
done

# The core looks up OpenBLAS's controls of its threads by name, so they must be linked and shown.
link="-static-libgcc -s -Wl,--version-script=$root/packaging/exports.map"
for control in get_parallel get_num_threads set_num_threads; do
    link="$link -Wl,--undefined=openblas_$control"
done
cmake_options=(-DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_PREFIX_PATH="$STATIC" -DCMAKE_SKIP_RPATH=ON
    -D{BLAS,LAPACK}_LIBRARIES="$STATIC/lib/libopenblas.a" -DIconv_IS_BUILT_IN=OFF
    -DCMAKE_EXE_LINKER_FLAGS="$link -rdynamic" -DCMAKE_MODULE_LINKER_FLAGS="$link")
