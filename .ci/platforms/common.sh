# Sourced by each platform's script, which then works in $work and keeps its downloads there.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$root/build-platforms/$(basename "$0")
jobs=${JOBS:-$(nproc)}
mkdir -p "$work"
cd "$work"

# The Debian packages of the libraries that the build and the tests link.
libraries=$(make -s -C "$root" list-packages | tr ' ' '\n' | grep -e -dev$)

need() {
    "$root/.ci/install-debian" ccache cmake ninja-build "$@"
}

# debian ARCHITECTURE ARGUMENT...: apt-get with lists of its own, as on a machine where nothing is
# installed. It knows source packages too, and changes nothing outside $work.
debian() {
    local apt=$work/apt-$1
    local own=(-qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "Dir::Cache=$apt"
        -o "Dir::State::Lists=$apt/lists" -o Dir::State::Status=/dev/null
        -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$apt/sources")
    if [ ! -d "$apt/archives" ]; then
        mkdir -p "$apt/lists/partial" "$apt/sources"
        sed 's/^Types: deb$/& deb-src/' /etc/apt/sources.list.d/debian.sources \
            >"$apt/sources/debian.sources"
        apt-get "${own[@]}" update
        mkdir -p "$apt/archives/partial"
    fi
    apt-get "${own[@]}" "${@:2}"
}

# build FOLDER CMAKE-OPTION...
build() {
    cmake -S "$root" -B "$1" -G Ninja --log-level=WARNING -DPRECISIO_WERROR=ON \
        -DCMAKE_C_COMPILER_LAUNCHER=ccache "${@:2}"
    cmake --build "$1" --parallel "$jobs"
}

# run_tests FOLDER CTEST-OPTION...
run_tests() {
    ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$jobs" "${@:2}"
}
