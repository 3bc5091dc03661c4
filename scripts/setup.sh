# shellcheck shell=bash
# What the scripts share: installing what is missing, and building. Sourcing this enters the root of the source tree.
# Debian's packages go to the system; everything else goes to .cache/, which git ignores.
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."

conda_tools=$PWD/.cache/tools
conda_cuda=$PWD/.cache/cuda
PATH=$conda_tools/bin:$PATH

say() {
    printf '\n== %s\n' "$*" >&2
}

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 3
}

have() {
    command -v "$1" >/dev/null
}

apt_get() {
    have apt-get || die "this script installs with apt; on other systems, follow docs/install.md"
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@")
    if ((EUID == 0)); then
        "${command[@]}"
    elif have sudo; then
        sudo "${command[@]}"
    else
        die "root or sudo is needed for: apt-get $*"
    fi
}

apt_update_once() {
    [[ -v apt_updated ]] || apt_get update
    apt_updated=1
}

apt_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Whether a package is installed, or could be.
apt_offers() {
    apt_installed "$1" || { apt_update_once && [[ -n $(apt-cache madison "$1") ]]; }
}

# need_packages PACKAGE...
need_packages() {
    local package missing=()
    for package; do
        apt_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    apt_update_once
    apt_get install --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# need_programs PROGRAM[:PACKAGE]...: installs the packages of the programs that are not on the path.
need_programs() {
    local program missing=()
    for program; do
        have "${program%:*}" || missing+=("${program#*:}")
    done
    need_packages "${missing[@]}"
}

# Debian and Ubuntu have no conda client, so conda's own library from PyPI fetches one from conda-forge.
need_micromamba() {
    have micromamba && return
    need_packages ca-certificates python3-pip
    say "Installing micromamba in $conda_tools"
    /usr/bin/python3 -m pip install --quiet --upgrade --target .cache/rattler 'py-rattler>=0.30,<0.31'
    PYTHONPATH=.cache/rattler /usr/bin/python3 scripts/get_micromamba.py "$conda_tools"
}

# conda_install FOLDER SPEC...
conda_install() {
    local folder=$1 action=create
    shift
    need_micromamba
    say "Installing $* from conda-forge in $folder"
    [[ ! -d $folder/conda-meta ]] || action=install
    micromamba "$action" --yes --root-prefix "$PWD/.cache/mamba" --prefix "$folder" \
        --override-channels --channel conda-forge "$@" >/dev/null || die "micromamba could not install $*"
}

# need_conda_programs PROGRAM...: for those that Debian lacks.
need_conda_programs() {
    local program
    for program; do
        have "$program" || conda_install "$conda_tools" "$program"
    done
}

have_gpu() {
    [[ $(nvidia-smi --list-gpus 2>/dev/null) == *GPU\ 0* ]]
}

# version_at_most A B
version_at_most() {
    printf '%s\n' "$1" "$2" | sort --version-sort --check=quiet
}

# The path of the nvcc that a command comes to, if it does. That may be a link, or a script in another folder.
real_nvcc() {
    local path
    path=$(command -v "$1") && [[ $("$(realpath "$path")" --verbose none 2>&1) =~ _HERE_=([^$'\n']*) ]] &&
        realpath "${BASH_REMATCH[1]}/nvcc"
}

# Whether a real nvcc belongs to a toolkit of 12.8 or later that has CUPTI.
toolkit_suffices() {
    [[ $("$1" --version) =~ release\ ([0-9.]+) ]] && version_at_most 12.8 "${BASH_REMATCH[1]}" || return 1
    local header
    for header in "${1%/*}"/../{,extras/CUPTI/,targets/*/}include/cupti_range_profiler.h; do
        [[ -f $header ]] && return
    done
    return 1
}

# A driver cannot compile the PTX of a newer toolkit.
install_cuda() {
    local version=13.0
    if have_gpu && [[ $(nvidia-smi) =~ CUDA\ Version:\ ([0-9.]+) ]]; then
        version=${BASH_REMATCH[1]}
        version_at_most 12.8 "$version" || die "the driver supports CUDA $version; update it to one for 12.8 or later"
        version_at_most "$version" 13.2 || version=13.2
    fi
    conda_install "$conda_cuda" "cuda-version>=12.8,<=$version" cuda-nvcc-impl cuda-nvcc-tools cuda-cupti-dev
}

# Sets CUDACXX, which cubench reads, and CUDAToolkit_ROOT, which CMake reads.
need_cuda() {
    local nvcc
    for nvcc in "${CUDACXX:-}" nvcc "${CUDA_HOME:-}/bin/nvcc" /usr/local/cuda/bin/nvcc "$conda_cuda/bin/nvcc" ''; do
        nvcc=$(real_nvcc "$nvcc") && toolkit_suffices "$nvcc" && break
        nvcc=
    done
    if [[ -z $nvcc ]]; then
        install_cuda
        nvcc=$conda_cuda/bin/nvcc
    fi
    CUDACXX=$(realpath "$nvcc")
    export CUDACXX CUDAToolkit_ROOT=${CUDACXX%/bin/*}
}

need_build_tools() {
    need_programs gcc g++ cmake ninja:ninja-build pkg-config gnuplot:gnuplot-nox
    need_packages libglib2.0-dev libjansson-dev libhdf5-dev check
    need_cuda
}

# The example kernels include a rival from cuBLAS, which is a large download that the root suite does without.
need_cublas() {
    if [[ $CUDACXX -ef $conda_cuda/bin/nvcc ]] && ! compgen -G "$conda_cuda/conda-meta/libcublas-dev-*" >/dev/null; then
        conda_install "$conda_cuda" --freeze-installed libcublas-dev
    fi
}

# configure PRESET
configure() {
    cmake --preset "$1" --log-level=WARNING >/dev/null
}

# build PRESET [TARGET...]
build() {
    say "Building build/$1"
    configure "$1"
    ninja -C "build/$1" "${@:2}" | sed '/^\[[0-9]*\/[0-9]*\] /d; /^ninja: Entering/d' >&2
}
