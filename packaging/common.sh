# shellcheck shell=bash
# For the scripts beside this one. They work in build/ship.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
ship=$root/build/ship
# shellcheck disable=SC2034 # for those scripts
version=$(sed -n 's/^project(npcsim VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")

# build_for SYSTEM SOURCE NAME PREFIX [OPTION...]: builds a CMake project for linux or windows, and installs it.
build_for() {
  local build=$ship/$1/$3 options=(-G Ninja --log-level=WARNING --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release)
  [[ $1 == linux ]] || options+=(--toolchain "$root/packaging/windows.cmake")
  cmake -S "$root/$2" -B "$build" "${options[@]}" -DCMAKE_INSTALL_PREFIX="$4" -DNPCSIM_WERROR="${NPCSIM_WERROR:-OFF}" \
    "${@:5}" >/dev/null
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  cmake --install "$build" >/dev/null
}

# private_apt FOLDER RELEASE: an apt state of its own, so that the system's stays as it is. `fetch` is apt-get under it.
private_apt() {
  local type keys=/usr/share/keyrings/debian-archive-keyring.gpg
  mkdir -p "$1"/{lists,archives}/partial
  touch "$1/status"
  for type in deb deb-src; do
    echo "$type [signed-by=$keys] ${NPCSIM_DEBIAN_MIRROR:-http://deb.debian.org/debian} $2 main"
  done >"$1/sources.list"
  apt_options=(-qq -o "APT::Sandbox::User=$(id -un)" -o "Dir::State=$1" -o "Dir::State::status=$1/status"
    -o "Dir::Cache=$1" -o "Dir::Etc::SourceList=$1/sources.list" -o Dir::Etc::SourceParts=-)
  fetch update
}

fetch() {
  apt-get "${apt_options[@]}" "$@"
}
