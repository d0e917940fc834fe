#!/bin/sh
# Builds cudaenv, installs it into CUDAENV_ROOT and tries it out. Run it again to upgrade.
set -eu

source=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
# shellcheck source=cmake/prerequisites.sh
. "$source/cmake/prerequisites.sh"

usage() {
  cat <<'END'
Usage: ./install.sh [--edit-startup-file] [VERSION [FLAGS]]

Builds cudaenv and installs it into CUDAENV_ROOT (default ~/.cudaenv).

  --edit-startup-file  add the line that sets cudaenv up to your shell's start-up file
  VERSION [FLAGS]      also run `cudaenv install VERSION FLAGS`, and make that toolkit global
END
}

edit=false
version=
for argument; do
  shift
  case $version:$argument in
    *:--edit-startup-file) edit=true ;;
    *:-h | *:--help) usage && exit 0 ;;
    :-*) usage >&2 && die "unknown argument: $argument" ;;
    :*) version=$argument ;;
    *) set -- "$@" "$argument" ;;
  esac
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
build=${CUDAENV_BUILD_DIR:-$source/build/install}
mkdir -p "$build" 2>/dev/null && [ -w "$build" ] || build=$scratch/build

get_build_tools
say "Building cudaenv"
build_in "$source" "$build"
cmake --install "$build" --prefix "$scratch/stage" >/dev/null

# Each file goes in by a rename, so that builds that are running never meet half of one.
root=$("$scratch/stage/bin/cudaenv" root --check)
(cd "$scratch/stage" && find . -type f) | sort -r | while IFS= read -r file; do
  mkdir -p "$root/${file%/*}"
  cmp -s "$scratch/stage/$file" "$root/$file" && continue
  cp "$scratch/stage/$file" "$root/$file.new"
  mv -f "$root/$file.new" "$root/$file"
done
cudaenv=$root/bin/cudaenv
"$cudaenv" rehash
say "Installed $("$cudaenv" --version) in $root"

if [ -n "$version" ]; then
  have curl && have xz || apt_install curl ca-certificates xz-utils || true
  "$cudaenv" install "$version" "$@"
  "$cudaenv" global "$version"
fi

# Compiles a kernel through the shim, in a project that is pinned to the toolkit $1.
try_toolkit() (
  unset CUDAENV_VERSION
  PATH=$root/shims:$PATH
  cd "$scratch"
  printf '%s\n' '__global__ void add(int* sum) { *sum = 2 + 7; }' 'int main() {}' >add.cu
  "$cudaenv" local "home:$1" && nvcc add.cu -o add
)

names=$(cd "$scratch" && "$cudaenv" versions --bare)
status=0
if [ -z "$names" ]; then
  say "No CUDA toolkit was found. Get one with \`./install.sh 12.9\` or \`cudaenv install 12.9\`,"
  say "or name one that is in an unusual place with \`cudaenv link DIR\`."
else
  (cd "$scratch" && "$cudaenv" versions) >&2
  status=1
  [ -z "$version" ] || names=$("$cudaenv" latest "$version" | sed 's/^home://')
  for name in $(printf '%s\n' "$names" | sed '1!G;h;$!d'); do # newest first
    if try_toolkit "$name" >"$scratch/log" 2>&1; then
      say "Compiled a kernel with CUDA $name through the shim."
      status=0
      break
    fi
    say "CUDA $name could not compile a kernel:"
    tail -n 5 "$scratch/log" >&2
  done
fi

shell=${SHELL:-bash}
if $edit; then
  "$cudaenv" init --install "${shell##*/}"
else
  "$cudaenv" init "${shell##*/}" || true
fi
exit $status
