#!/bin/sh
# Installs cudaenv into CUDAENV_ROOT and tries it out. Run it again to upgrade.
# Nothing runs before the last line, so a download that is cut off does nothing.
set -eu

# A published copy has its release's address here.
release=

say() { printf '%s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null 2>&1; }
die() { say "error: $*" && exit 1; }

usage() {
  cat <<'END'
Usage: install.sh [--from FILE|URL] [--edit-startup-file] [VERSION [FLAGS]]

Installs cudaenv into CUDAENV_ROOT (default ~/.cudaenv). In a checkout it builds it first.

  --from FILE|URL      take a built package, or the one for this machine from a release's directory
  --edit-startup-file  add the line that sets cudaenv up to your shell's start-up file
  VERSION [FLAGS]      also run `cudaenv install VERSION FLAGS`, and make that toolkit global
END
}

# Copies the file or the address $1 to $2.
fetch() {
  case $1 in
    https://*) protocols='=https' ;;
    *://*) protocols='=http,https' ;;
    *) cp -- "$1" "$2" 2>"$scratch/cause"; return ;;
  esac
  have curl || die "downloading needs curl; or download the package yourself and name the file"
  curl --silent --show-error --fail --location --globoff --proto-redir "$protocols" --retry 2 \
    --connect-timeout 30 --speed-limit 1 --speed-time 30 --max-filesize 200000000 \
    --output "$2" --url "$1" 2>"$scratch/cause"
}

# Prints the checksum and the name of each package in SHA256SUMS whose name fits the pattern $1.
listed() {
  tr -d '\r*' <"$scratch/sums" | while read -r sum name || [ -n "$sum" ]; do
    # shellcheck disable=SC2254
    case $name in */*) ;; $1) printf '%s %s\n' "$sum" "$name" ;; esac
  done
}

# Unpacks the package that $1 is or holds into the stage.
take_package() {
  case $1 in
    *.tar.gz | *.tgz) directory=$(dirname -- "$1") wanted=${1##*/} is_named=true ;;
    *) directory=${1%/} wanted="cudaenv-*-linux-$processor.tar.gz" is_named=false ;;
  esac
  case $1 in *://*) is_remote=true ;; *) is_remote=false ;; esac
  $is_remote || [ -e "$1" ] || die "there is no $1"
  $is_remote || $is_named || [ -d "$1" ] || die "$1 is neither a .tar.gz package nor a directory"
  if ! fetch "$directory/SHA256SUMS" "$scratch/sums"; then
    { $is_named && ! $is_remote; } || die "cannot get $directory/SHA256SUMS: $(cat "$scratch/cause")"
    : >"$scratch/sums"
  fi
  row=$(listed "$wanted")
  [ "$(printf '%s\n' "$row" | wc -l)" = 1 ] || die "$directory has several packages for this machine; name one"
  if [ -z "$row" ]; then
    { $is_named && ! $is_remote; } || die "$directory/SHA256SUMS lists no $wanted"
    say "warning: no SHA256SUMS beside $1 lists it, so it is not verified"
  fi
  name=${row#* }
  name=${name:-$wanted}
  fetch "$directory/$name" "$scratch/package" || die "cannot get $directory/$name: $(cat "$scratch/cause")"
  if [ -n "$row" ] && [ "$(sha256sum <"$scratch/package")" != "${row%% *}  -" ]; then
    die "$name has another SHA-256 checksum than SHA256SUMS gives; nothing was installed"
  fi
  tar -xzf "$scratch/package" -C "$stage" --strip-components 1 --no-same-owner || die "cannot unpack $name"
  [ -f "$stage/bin/cudaenv" ] || die "$name is no package of cudaenv for Linux"
  "$stage/bin/cudaenv" --version >/dev/null 2>&1 ||
    die "$name does not run on this $processor machine, or $scratch is mounted noexec (set TMPDIR)"
}

# Builds the checkout $1 into the stage.
build_checkout() {
  # shellcheck source=cmake/prerequisites.sh
  . "$1/cmake/prerequisites.sh"
  build=${CUDAENV_BUILD_DIR:-$1/build/install}
  mkdir -p "$build" 2>/dev/null && [ -w "$build" ] || build=$scratch/build
  get_build_tools
  [ -z "$version" ] || { have curl && have xz; } || apt_install curl ca-certificates xz-utils || true
  say "Building cudaenv"
  build_in "$1" "$build"
  cmake --install "$build" --prefix "$stage" >/dev/null
}

# Each file goes in by a rename, so that builds that are running never meet half of one.
move_in() {
  (cd "$stage" && find . -type f) | sort -r | while IFS= read -r file; do
    cmp -s "$stage/$file" "$root/$file" && continue
    mkdir -p "$root/${file%/*}"
    cp "$stage/$file" "$root/$file.new$$"
    mv -f "$root/$file.new$$" "$root/$file"
  done
}

# Compiles a kernel through the shim, in a project that is pinned to the toolkit $1.
try_toolkit() (
  unset CUDAENV_VERSION
  PATH=$root/shims:$PATH
  cd "$scratch"
  printf '%s\n' '__global__ void add(int* sum) { *sum = 2 + 7; }' 'int main() {}' >add.cu
  "$cudaenv" local "home:$1" </dev/null && nvcc add.cu -o add
)

# Fails if there are toolkits and none of them compiles.
try_toolkits() {
  names=$(cd "$scratch" && "$cudaenv" versions --bare)
  if [ -z "$names" ]; then
    say "No CUDA toolkit was found. Get one with \`cudaenv global 12.9 --install\`,"
    say "or name one that is in an unusual place with \`cudaenv link DIR\`."
    return 0
  fi
  (cd "$scratch" && "$cudaenv" versions) >&2
  [ -z "$version" ] || names=$("$cudaenv" latest "$version" | sed 's/^home://')
  for name in $(printf '%s\n' "$names" | sed '1!G;h;$!d'); do # newest first
    if try_toolkit "$name" >"$scratch/log" 2>&1; then
      say "Compiled a kernel with CUDA $name through the shim."
      return 0
    fi
    say "CUDA $name could not compile a kernel:"
    tail -n 5 "$scratch/log" >&2
  done
  return 1
}

main() {
  edit=false from='' version='' wants_from=false
  for argument; do
    shift
    if $wants_from; then
      from=$argument wants_from=false
      continue
    fi
    # After VERSION, --from is a flag of `cudaenv install`.
    case $version:$argument in
      *:--edit-startup-file) edit=true ;;
      *:-h | *:--help) usage && exit 0 ;;
      :--from) wants_from=true ;;
      :--from=*) from=${argument#*=} ;;
      :-*) usage >&2 && die "unknown argument: $argument" ;;
      :*) version=$argument ;;
      *) set -- "$@" "$argument" ;;
    esac
  done
  ! $wants_from || die "--from needs a file or an address"
  [ "$(uname -s)" = Linux ] || die "this script is for Linux; Windows has install.ps1"
  processor=$(uname -m)

  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 130' INT TERM
  stage=$scratch/stage
  mkdir "$stage"
  checkout=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
  if [ -n "${from:=$release}" ]; then
    take_package "$from"
  elif [ -f "$0" ] && [ -f "$checkout/cmake/prerequisites.sh" ]; then
    build_checkout "$checkout"
  else
    die "this copy knows no release; add --from FILE|URL, or run it in a checkout"
  fi

  root=$("$stage/bin/cudaenv" root --check)
  move_in
  cudaenv=$root/bin/cudaenv
  "$cudaenv" rehash
  say "Installed $("$cudaenv" --version) in $root"

  if [ -n "$version" ]; then
    # Under a pipe, the answers to questions have to come from the terminal.
    if [ ! -f "$0" ] && [ -t 2 ] && (: </dev/tty) 2>/dev/null; then exec </dev/tty; fi
    "$cudaenv" install "$version" "$@"
    "$cudaenv" global "$version"
  fi
  status=0
  try_toolkits || status=1

  shell=${SHELL:-bash}
  if $edit; then
    "$cudaenv" init --install "${shell##*/}"
  else
    "$cudaenv" init "${shell##*/}" || true
  fi
  exit $status
}

main "$@"
