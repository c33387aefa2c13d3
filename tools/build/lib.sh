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
# stands in for the file of the same name in patches/; an empty one leaves it out. FIXES=0 leaves all out.
patches_for() {
    [ "${FIXES:-1}" != 0 ] || return 0
    for patch in patches/*.patch; do
        [ ! -f "patches/$1/${patch##*/}" ] || patch=patches/$1/${patch##*/}
        [ ! -s "$patch" ] || echo "$PWD/$patch"
    done
}

# Prints the source file that defines a filter or encoder.
source_of() {
    grep -slE "^const FF(Filter ff_vf_$1|Codec ff_$1_encoder) " libavfilter/*.c libavcodec/*.c || :
}

# Prints the names of our filters, and then of our encoders.
components() {
    grep -sh '^const FF' libavfilter/*.c libavcodec/*.c | sed -n 's/^const FFFilter ff_vf_\([a-z0-9_]*\) .*/\1/p
        s/^const FFCodec ff_\([a-z0-9_]*\)_encoder .*/\1/p'
}

# Prints "OURS THEIRS" for each file that we add to FFmpeg's tree.
added_files() {
    find libav* cuda tests/fate tests/ref docs/texi -type f ! -name '.*' | sort | sed '
        s|^libav.*|& &|
        s|^cuda/\(.*\)|& libavfilter/cuda/kernels/\1|
        s|^tests/fate/.*mak|& &|
        s|^tests/fate/\(.*txt\)|& tests/fate/filter-cuda-\1|
        s|^tests/ref/\(.*\)|& tests/ref/fate/filter-cuda-\1|
        s|^docs/texi/\(.*\)|& doc/\1|'
}

# What the commits after "stock" in a tree of series $1 are made from.
patch_state() {
    # shellcheck disable=SC2046 # a list of paths
    { components && cat tools/build/register.sh $(patches_for "$1"); } | sha256sum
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

# Installs the least of this machine's Debian release in the folder $1.
bare_root() {
    # shellcheck disable=SC1091 # the system's
    debootstrap --variant=minbase "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$1" "$(debian_mirrors | head -n 1)" >/dev/null
}
