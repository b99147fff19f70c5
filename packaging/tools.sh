# Sourced by each script of this folder. It works in $work, on a copy of the files that git would
# keep, and leaves its package in $dist. Tools and libraries stay in $CACHE for the next build.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
dist=$root/dist
work=$root/build-dist/$(basename "$0")
version=$(sed -n 's/^#define PRECISIO_VERSION "\(.*\)"/\1/p' "$root/include/precisio.h")
CACHE=${PRECISIO_DIST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/precisio-dist}
TOOLS=$CACHE/tools
JOBS=${JOBS:-$(nproc)}
GLIBC=2.17
case $(uname -m) in
x86_64) platform=linux-64 ;;
*) platform=linux-$(uname -m) ;;
esac
. "$root/packaging/debian-source.sh"

"$root/.ci/install-debian" git make cmake ninja-build ccache dpkg-dev debian-archive-keyring \
    autoconf automake autopoint gettext libtool pkgconf

# The oldest Python that the package supports has the headers for all later ones.
install_tools() {
    local packages="gfortran_$platform=14 sysroot_$platform=$GLIBC openblas=*=*pthreads* gsl expat
        zlib libiconv python=3.10 pip scikit-build-core auditwheel patchelf rattler-build"
    if [ "$(cat "$TOOLS/packages" 2>/dev/null)" != "$packages" ]; then
        rm -rf "$TOOLS"
        (set -f; CONDA_OVERRIDE_GLIBC=$GLIBC micromamba create -y -q -p "$TOOLS" -c conda-forge $packages)
        echo "$packages" >"$TOOLS/packages"
    fi
    PATH=$PATH:$TOOLS/bin
}

rm -rf "$work"
mkdir -p "$work/source" "$dist"
git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -c -C "$root" --null --ignore-failed-read -T - | tar -x -C "$work/source"
cd "$work"
