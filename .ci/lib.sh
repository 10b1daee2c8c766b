# shellcheck shell=bash
# Helpers for .ci/run and its steps. Each installer does nothing when its packages are there already.

TOOLS=${TYPESHADE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/typeshade-ci}

fail() {
  echo "$*" >&2
  exit 1
}

# in_turn NAME COMMAND...: runs the command while no other step runs one under this name.
in_turn() (
  mkdir -p "$TOOLS"
  exec 9>"$TOOLS/$1.lock"
  flock 9
  "${@:2}"
)

# apt_install PACKAGE...
apt_install() {
  [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed)" -lt $# ] || return 0
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
  in_turn apt "${as_root[@]}" apt-get update -qq
  in_turn apt "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@"
}

# once NAME COMMAND...: runs the command in the empty folder $TOOLS/NAME, unless that very command has succeeded there.
once() {
  local folder=$TOOLS/$1
  shift
  [ "$(cat "$folder/.made-by" 2>/dev/null)" != "$*" ] || return 0
  rm -rf "$folder"
  mkdir -p "$folder"
  # Two runs of one installer would share its cache.
  (cd "$folder" && in_turn "$1" "$@") || return
  echo "$*" >"$folder/.made-by"
}

# conda_install NAME SPEC...: installs from conda-forge into $TOOLS/NAME/env, and puts its programs on the PATH.
conda_install() {
  once "$1" micromamba create --yes --quiet --prefix "$TOOLS/$1/env" --channel conda-forge "${@:2}"
  PATH=$TOOLS/$1/env/bin:$PATH
}

# npm_install NAME SPEC...: installs into $TOOLS/NAME/node_modules, and puts its programs on the PATH.
npm_install() {
  once "$1" npm install --prefix . --no-audit --no-fund --loglevel error "${@:2}"
  PATH=$TOOLS/$1/node_modules/.bin:$PATH
}

# pip_install NAME SPEC...: installs into a virtual environment in $TOOLS/NAME, and puts its programs on the PATH.
pip_install() {
  once "$1" sh -c 'python3 -m venv . && bin/pip install --quiet --disable-pip-version-check "$@"' sh "${@:2}"
  PATH=$TOOLS/$1/bin:$PATH
}

# expect_exit CODE COMMAND...
expect_exit() {
  local code=0
  "${@:2}" || code=$?
  [ "$code" -eq "$1" ] || fail "exit $code, not $1: ${*:2}"
}

# main_job BINARY EXAMPLES: checks, builds and runs a copy of the examples, outside the checkout.
main_job() (
  cp -r "$2" "$SCRATCH/job"
  cd "$SCRATCH/job" || exit
  "$1" check --format short | tee findings
  grep -q 'warning TS8070' findings || fail "check shows no rule warning"
  expect_exit 1 "$1" check --deny-warnings >/dev/null
  "$1" build . --out-dir out 2>/dev/null
  grep -q '@compute' out/signal.wgsl || fail "the WGSL has no compute entry"
  for tier in cpu webgpu; do
    energy=$("$1" run signal.shade.ts energy --args '{"samples": [1, 2, 3]}' --tier "$tier")
    [ "${energy%.0}" = 14 ] || fail "energy on $tier is $energy, not 14"
  done
)

# runtime_install: installs the tools of runtime/, builds its tests, and packs and installs it for them. .ci/run does
# that once for all steps.
runtime_install() (
  cd runtime || exit
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund --loglevel error
  npm run --silent pretest
)

# runtime_tests NAME...: runs runtime/test/NAME.test.ts in Chromium.
runtime_tests() (
  cd runtime || exit
  for name in "$@"; do
    node --test-reporter=spec "build/$name.test.js" || exit
  done
)
