#!/usr/bin/env bash
# Installs the Python package from a wheel, an sdist and git, and solves with each.
# Usage: python.sh BUILD_DIR PYTHON HAS_TILE
# shellcheck source=tests/install/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"
python=$2 has_tile=$3

snapshot
borrow_from "$1"
export CMAKE_ARGS=${borrowing[*]}

# try REQUIREMENT [ARGUMENT]
try() {
  rm -rf site
  "$python" -m pip install --no-deps --no-index --no-build-isolation --no-cache-dir --no-compile --target site "$1"
  PYTHONPATH=$work/site expect_solution "$python" "$here/first_solve.py" "${@:2}"
}

# This builds the wheel from the sdist.
"$python" -m build --no-isolation --outdir dist repository
tar -xf dist/*.tar.gz
# Borrowed objects would hide a missing header.
diff --recursive --exclude=.git --exclude=PKG-INFO repository basalt-*/
if ((has_tile)); then try dist/*.whl tile; else try dist/*.whl; fi
[[ -e site/basalt/py.typed && -e site/basalt/_core.pyi ]]
if readelf --dynamic site/basalt/*.so* | grep libstdc++; then exit 1; fi

CMAKE_ARGS+=" -DBASALT_TILE=OFF"
try dist/*.tar.gz
try "git+file://$work/repository"
