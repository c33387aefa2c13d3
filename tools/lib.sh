# shellcheck shell=sh
# Shared by the build scripts, which run in the project's root.

say() {
    printf '%s\n' "$*" >&2
}

die() {
    say "error: $*"
    exit 1
}

case $PWD in
*[[:space:]]*) die "FFmpeg cannot be built in a path with spaces: move the project out of '$PWD'" ;;
esac

have() {
    command -v "$1" >/dev/null 2>&1
}

# as_root COMMAND...
as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    else
        sudo "$@"
    fi
}

# Prints the series (such as 9.0) of the FFmpeg tree $1.
series_of() {
    cut -d. -f1,2 "$1/RELEASE"
}

# Prints the patches for FFmpeg series $1, in order. A file in patches/SERIES
# stands in for the file of the same name in patches/.
patches_for() {
    for patch in patches/*.patch; do
        [ ! -f "patches/$1/${patch##*/}" ] || patch=patches/$1/${patch##*/}
        echo "$PWD/$patch"
    done
}

# Prints "OURS THEIRS" for each file that we add to FFmpeg's tree.
added_files() {
    for file in libavfilter/*.c libavfilter/cuda/*; do
        echo "$file $file"
    done
    for file in cuda/*; do
        echo "$file libavfilter/cuda/kernels/${file##*/}"
    done
    for file in tests/ref/*; do
        echo "$file tests/ref/fate/filter-cuda-${file##*/}"
    done
    echo tests/fate/cases.txt tests/fate/filter-cuda.txt
    echo tests/fate/filter-cuda.mak tests/fate/filter-cuda.mak
    echo docs/filters_cuda.texi doc/filters_cuda.texi
}

# git, independent of the user's identity, hooks and settings.
plain_git() {
    GIT_CONFIG_GLOBAL=/dev/null git -c user.name='FFmpeg CUDA filters' \
        -c user.email=cuda-filters@invalid -c gc.auto=0 "$@"
}

# Prints the Debian mirrors that apt uses on this machine.
debian_mirrors() {
    # shellcheck disable=SC2016 # apt's own syntax
    apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Component: main' |
        grep -E '/debian/?$|debian.list' | sort -u
}
