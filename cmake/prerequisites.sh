# shellcheck shell=sh
# Gets what a build needs. Sourced by install.sh and the scripts of the tests.

say() { printf '%s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null 2>&1; }

die() {
  say "error: $*"
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif have sudo && { sudo -n true 2>/dev/null || [ -t 0 ]; }; then
    sudo "$@"
  else
    return 1
  fi
}

# Installs those of the named Debian packages that are missing.
apt_install() {
  have apt-get || return 1
  for package; do
    shift
    case $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) in
      *' installed') ;;
      *) set -- "$@" "$package" ;;
    esac
  done
  [ $# -gt 0 ] || return 0
  say "Installing $*"
  as_root apt-get update -qq &&
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

have_build_tools() {
  have "${CXX:-c++}" && have cmake && { have ninja || have make; }
}

# The only step that may need root, and only on a machine with no compiler or no CMake.
get_build_tools() {
  have_build_tools && return 0
  if have apt-get; then
    apt_install g++ cmake make || true
  elif have dnf; then
    as_root dnf install -y gcc-c++ cmake make git glibc-static libstdc++-static || true
  elif have pacman; then
    as_root pacman -S --needed --noconfirm gcc cmake make git || true
  elif have zypper; then
    as_root zypper install -y gcc-c++ cmake make git glibc-devel-static || true
  fi
  have_build_tools ||
    die "a C++20 compiler, CMake 3.18 or later and Make or Ninja are needed; install or load them"
}

# Unpacks into $1 the distribution's packages of those libraries that are not installed, which needs
# no root. CMake fetches whatever is still missing.
get_libraries() {
  have apt-get || return 0
  apt=$1/apt
  for library in cxxopts.hpp:libcxxopts-dev toml++:libtomlplusplus-dev spdlog:libspdlog-dev \
    fmt:libfmt-dev nlohmann:nlohmann-json3-dev lz4.h:liblz4-dev zstd.h:libzstd-dev; do
    [ -e "/usr/include/${library%:*}" ] || [ -e "$1/usr/include/${library%:*}" ] && continue
    if [ ! -d "$apt" ]; then
      say "Fetching libraries"
      mkdir -p "$apt/lists/partial" "$apt/cache"
      private_apt update || true
    fi
    private_apt download "${library#*:}" && dpkg -x "$apt/${library#*:}"_*.deb "$1"
  done
  rm -rf "$apt"
}

private_apt() {
  (cd "$apt" && apt-get -qq -o "Dir::State::lists=$apt/lists" -o "Dir::Cache=$apt/cache" "$@") \
    >/dev/null 2>&1
}

# Builds the source in $1 in the directory $2, with the remaining arguments for CMake.
build_in() {
  source_directory=$1
  build_directory=$2
  shift 2
  mkdir -p "$build_directory"
  libraries=${CUDAENV_LIBRARIES:-$build_directory/libraries}
  get_libraries "$libraries"
  if [ ! -e "$build_directory/CMakeCache.txt" ] && have ninja; then set -- -G Ninja "$@"; fi
  cmake -S "$source_directory" -B "$build_directory" --log-level=WARNING \
    "-DCMAKE_PREFIX_PATH=$libraries/usr" "$@" >/dev/null
  jobs=$(getconf _NPROCESSORS_ONLN)
  [ "$jobs" -le 8 ] || jobs=8
  if ! cmake --build "$build_directory" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$jobs}" \
    >"$build_directory/build.log" 2>&1; then
    tail -n 60 "$build_directory/build.log" >&2
    die "the build failed; all of its output is in $build_directory/build.log"
  fi
}
