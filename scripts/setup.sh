# shellcheck shell=bash
# Shared by the scripts: installing Debian packages, and building. All of it writes to standard
# error, which leaves standard output to mochila.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034 # the scripts that source this file use them
{
    build_packages=(build-essential cmake ninja-build pkg-config libopenmpi-dev openmpi-bin
        libhwloc-dev librandom123-dev libjson-c-dev coinor-libclp-dev libcsv-dev zlib1g-dev
        libutf8proc-dev libzip-dev libexpat1-dev)
    python_packages=(python3-dev python3-venv)
    test_packages=(libcmocka-dev python3-pytest gnuplot-nox git dpkg-dev file "${python_packages[@]}")
}

is_installed() {
    # The second form finds a package that another one provides, as pkgconf does pkg-config.
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ||
        dpkg-query -W -f '${db:Status-Status} ${Provides},\n' | grep -Eq "^installed.* $1[ ,]"
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Not a Debian or Ubuntu machine: assuming the equivalents of $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root or sudo; docs/building.md shows how to build without." >&2
            return 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq </dev/null >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" </dev/null >&2
}

# MuJoCo is optional, and not every release of Ubuntu has it.
install_mujoco() {
    install_packages libmujoco-dev || echo "Going on without MuJoCo, and three of the robots" >&2
}

# quietly COMMAND...: if it succeeds, shows only our notices, such as that of a build without CUDA.
quietly() {
    local output
    output=$("$@" </dev/null 2>&1) || {
        echo "$output" >&2
        return 1
    }
    sed -n '/^mochila: /p' <<<"$output" >&2
}

# build PRESET TARGET [CMAKE_OPTION]...
build() {
    local preset=$1 target=$2 folder=$root/build/$1
    shift 2
    [[ -x $folder/mochila ]] || echo "Building in build/$preset" >&2
    if (($#)) || [[ ! -f $folder/build.ninja ]]; then
        quietly cmake -S "$root" --preset "$preset" "$@"
    fi
    quietly cmake --build "$folder" --target "$target"
}

python_tools=$root/build/python-tools

# Keeps an environment in $python_tools that has what tests/requirements.txt lists.
install_python_tools() {
    local wanted=$root/tests/requirements.txt
    cmp -s "$wanted" "$python_tools/requirements.txt" && return
    echo "Installing Python packages in build/python-tools" >&2
    quietly python3 -m venv "$python_tools"
    quietly "$python_tools/bin/pip" install --requirement "$wanted"
    cp "$wanted" "$python_tools"
}

# Keeps the robots' models in build/models, where the tests look for them.
install_models() {
    [[ -f $root/build/models/brax-0.14.2-py3-none-any.whl ]] ||
        quietly "$python_tools/bin/pip" download --no-deps --python-version 3.11 \
            --dest "$root/build/models" brax==0.14.2
}
