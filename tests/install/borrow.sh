#!/usr/bin/env bash
# A compiler launcher for builds of the same sources as the finished build in BASALT_BORROW_FROM. It copies each
# object that that build has, and compiles the rest. That spares each test of packaging many minutes.
set -euo pipefail
shopt -s globstar

[[ $* =~ \ -o\ ([^ ]+\.o)\  ]] || exec "$@"
object=${BASH_REMATCH[1]}
relative=${object#_deps/basalt-build/}
# The paths of nanobind's objects depend on where the build is.
if [[ $relative == */nanobind-static.dir/* ]]; then relative="${relative%%.dir/*}.dir/**/${relative##*/}"; fi
if built=$(compgen -G "$BASALT_BORROW_FROM/$relative"); then exec cp "${built%%$'\n'*}" "$object"; fi
exec "$@"
