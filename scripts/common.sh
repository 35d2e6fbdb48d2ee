# shellcheck shell=bash
# Set-up that the scripts share. Sourcing it moves to the root of the repository.
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."

build_packages=(ninja-build ccache libfmt-dev
  libcli11-dev nlohmann-json3-dev libopenblas-dev liblapacke-dev libstarpu-dev libopenmpi-dev pkgconf)
test_packages=(libgtest-dev libboost-context-dev libscalapack-openmpi-dev qemu-user
  libblas-test liblapack-test libsundials-dev gfortran git dpkg-dev file)
# shellcheck disable=SC2034  # for the scripts that source this one
offload_packages=(clang-19 clang-tools-19 libomp-19-dev)
# shellcheck disable=SC2034
starpu_packages=(make pkgconf libhwloc-dev debian-archive-keyring)

# With relative paths, clones in different folders share the cache, except where a header is precompiled.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
# Without this, ccache passes over sources that use a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros
# ccache knows GCC by this name. For an unknown compiler, a fresh checkout would void every precompiled header.
export CXX=${CXX:-g++}

missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      echo "$package"
  done
}

install_packages() {
  if [[ -n ${BASALT_NO_INSTALL:-} ]]; then return; fi
  local missing
  mapfile -t missing < <(missing_packages "$@")
  if ((${#missing[@]} == 0)); then return; fi
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so these are assumed to be present: ${missing[*]}" >&2
    return
  fi
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if ((EUID != 0)); then apt=(sudo "${apt[@]}"); fi
  echo "Installing ${missing[*]}"
  # An unrelated source that fails to update need not stop the installation.
  "${apt[@]}" update || true
  if ! "${apt[@]}" install --yes --no-install-recommends "${missing[@]}"; then
    echo "Could not install ${missing[*]}. Install them as root, or set BASALT_NO_INSTALL=1." >&2
    exit 1
  fi
}

# Makes build/python, with the tools of pyproject.toml. PyTorch comes from conda-forge, if there is micromamba: on
# PyPI it needs gigabytes of CUDA. Without it, its tests skip.
install_python() {
  if [[ -n ${BASALT_NO_INSTALL:-} ]]; then return; fi
  if [[ ! -x build/python/bin/python ]]; then
    if command -v micromamba >/dev/null; then
      micromamba create --quiet --yes --prefix "$PWD/build/python" --channel conda-forge \
        python=3.12 'pytorch=*=cpu_generic*' pip
    else
      install_packages python3-dev python3-venv
      python3 -m venv --upgrade-deps build/python
    fi
  fi
  if cmp --silent pyproject.toml build/python/pyproject.toml; then return; fi
  build/python/bin/python -m pip install --quiet --no-compile --root-user-action=ignore --group dev
  cp pyproject.toml build/python
}
# shellcheck disable=SC2034
python=$PWD/build/python/bin/python

# One job a core, as far as memory allows 2 GiB for each.
job_count() {
  local bytes limit count
  bytes=$(($(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo) * 1024))
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit < bytes)); then bytes=$limit; fi
  count=$((bytes >> 31))
  if ((count > $(nproc))); then count=$(nproc); fi
  echo $((count > 0 ? count : 1))
}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(job_count)}

# configure PRESET [CMAKE_OPTION...]
configure() {
  local launcher
  launcher=$(command -v ccache || true)
  cmake --preset "$1" -Wno-unused-cli -DCMAKE_{C,CXX,CUDA,HIP}_COMPILER_LAUNCHER="$launcher" "${@:2}"
}

# For scripts that run no tests: leaves them out where their packages are missing.
configure_for_programs() {
  install_packages "${build_packages[@]}"
  local tests=ON
  if [[ -n $(missing_packages "${test_packages[@]}") ]]; then tests=OFF; fi
  configure release -DBASALT_TESTS=$tests "$@"
}
