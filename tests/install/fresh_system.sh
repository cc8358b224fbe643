# shellcheck shell=bash
# For the scripts beside this one, which `./dev prove` runs: a minimal Debian in a temporary folder.
# NPCSIM_DEBIAN is its code name.

# shellcheck disable=SC2034 # for those scripts
bin=$NPCSIM_BUILD_DIR/bin
work=$(mktemp -d)
system=$work/system
trap 'rm -rf --one-file-system "$work"' EXIT

# The base is made once and kept; each proof works on a copy.
make_system() {
  local base=${NPCSIM_BASE_SYSTEM:-$PWD/build/base-system}-$NPCSIM_DEBIAN
  if [[ ! -d $base ]]; then
    debootstrap --variant=minbase "$NPCSIM_DEBIAN" "$work/base" >/dev/null
    mkdir -p "$(dirname "$base")"
    mv "$work/base" "$base"
  fi
  cp -a "$base" "$system"
  rm -f "$system"/var/cache/apt/archives/*.deb
  echo "127.0.0.1 localhost" >"$system/etc/hosts"
}

# inside SCRIPT: with none of this machine's files or settings. The mounts end with the script.
inside() {
  unshare --mount --pid --fork --mount-proc="$system/proc" chroot "$system" \
    env -i HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive ${http_proxy:+"http_proxy=$http_proxy"} \
    bash -eo pipefail -c "mount -t devpts -o newinstance devpts /dev/pts; $1"
}

install_inside() {
  inside "apt-get update -qq && apt-get install -qq --no-install-recommends $* >/dev/null"
}

# The hash in the summary on standard input.
summary_hash() {
  sed -n 's/^hash  *//p' | grep .
}

passed() {
  echo "passed: $*"
}
