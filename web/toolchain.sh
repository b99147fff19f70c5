# Sourced by web/build. Installs Emscripten, and builds Debian's sources of our libraries for
# WebAssembly. Both are kept in $CACHE, so only the first build waits for them.
CACHE=${PRECISIO_WEB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/precisio-web}
TOOLS=$CACHE/tools
# Emscripten's own LLVM 21 gives a fused multiply-add its operands in the wrong order.
LLVM=$CACHE/llvm
SYSROOT=$CACHE/sysroot
LIBRARIES="zlib utf8proc libcsv popt expat readstat libarchive gsl"
JOBS=${JOBS:-$(nproc)}
. packaging/debian-source.sh

install_tools() {
    .ci/install-debian ccache cmake ninja-build make dpkg-dev debian-archive-keyring autoconf \
        automake autopoint gettext libtool pkgconf
    [ -x "$TOOLS/bin/emcc" ] ||
        micromamba create -y -p "$TOOLS" -c conda-forge emscripten=4.0.9 eigen=5.0.1
    [ -x "$LLVM/bin/clang" ] ||
        micromamba create -y -p "$LLVM" -c conda-forge clangxx=22.1.0
    PATH=$TOOLS/bin:$PATH
}

with_cmake() {
    emcmake cmake -B wasm -G Ninja -DCMAKE_INSTALL_PREFIX="$SYSROOT" -DCMAKE_BUILD_TYPE=None "$@"
    cmake --build wasm --parallel "$JOBS" --target install
}

# Naming a host keeps configure from running what it compiles.
configure() {
    autoreconf -fi
    emconfigure ./configure --host=wasm32-unknown-linux --prefix="$SYSROOT" --disable-shared \
        --disable-dependency-tracking "$@"
}

library_and_headers() {
    make -j "$JOBS" install-libLTLIBRARIES install-data
}

# Runs in the library's sources.
build_library() {
    export CFLAGS=-O2 CPPFLAGS="-I$SYSROOT/include" LDFLAGS="-L$SYSROOT/lib -O0"
    case $1 in
    zlib) emconfigure ./configure --static --prefix="$SYSROOT"; make -j "$JOBS" install ;;
    utf8proc) with_cmake ;;
    libcsv) configure; library_and_headers ;;
    readstat) configure CFLAGS="-O2 -Wno-error -w"; library_and_headers ;;
    popt) configure --disable-nls; make -j "$JOBS" -C src install ;;
    expat) (cd expat; configure --without-docbook CFLAGS="-O2 -DXML_GE=1"; make -C lib install) ;;
    libarchive) configure --without-bz2lib --without-libb2 --without-lz4 --without-zstd \
        --without-lzma --without-openssl --without-xml2 --without-expat --disable-acl \
        --disable-xattr; library_and_headers ;;
    gsl) configure; make -C gsl; make -j "$JOBS" install ;;
    esac
}

# A library's licence is put in place last, and so marks it as built.
install_libraries() {
    mkdir -p "$SYSROOT/licences"
    for name in $LIBRARIES; do
        [ ! -f "$SYSROOT/licences/$name" ] || continue
        echo "Building $name for WebAssembly; its log is $CACHE/$name.log"
        rm -rf "$CACHE/source"
        mkdir "$CACHE/source"
        (
            cd "$CACHE/source"
            debian_source "$name"
            cd ./*/
            build_library "$name"
            cp debian/copyright "$SYSROOT/licences/$name"
        ) >"$CACHE/$name.log" 2>&1
    done
    rm -rf "$CACHE/source"
    cat "$TOOLS"/lib/emscripten-*/LICENSE "$TOOLS"/lib/emscripten-*/system/lib/libc/musl/COPYRIGHT \
        >"$SYSROOT/licences/emscripten"
    cp /usr/share/common-licenses/MPL-2.0 "$SYSROOT/licences/eigen"
}
