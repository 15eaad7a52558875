# shellcheck shell=bash disable=SC2154
# Stands before the jobs that run as root.
apt_get() {
  # apt prefers a proxy in its own settings to the variables.
  (umask 077 && printf '%s\n' ${http_proxy:+"Acquire::http::Proxy \"$http_proxy\";"} \
    ${https_proxy:+"Acquire::https::Proxy \"$https_proxy\";"} >"$scratch/proxy.conf")
  apt-get -qq -c "$scratch/proxy.conf" -o DPkg::Lock::Timeout=600 -o Dpkg::Options::=--force-confold "$@"
}

apt_update() {
  local try
  # shellcheck disable=SC2016,SC2046
  report hosts $(apt-get indextargets --no-release-info --format '$(SITE)' | sort -u)
  # A new machine's own timer may hold the lists, and apt does not wait for that lock.
  for ((try = 0; try < 60; try++)); do
    if apt_get update "$@" >"$scratch/update" 2>&1; then
      cat "$scratch/update"
      return
    fi
    grep -q 'Could not get lock' "$scratch/update" || break
    sleep 5
  done
  cat "$scratch/update"
  return 1
}

apt_offers() { [[ $(apt-cache -o APT::Cmd::Pattern-Only=true show "$1" 2>/dev/null) == *Package:* ]]; }

# apt_install PACKAGE[=VERSION]..., after apt_update
apt_install() {
  local package
  for package; do
    if apt_offers "$package"; then continue; fi
    # With lists that could not be fetched, nothing is known of what there is.
    if grep 'Failed to fetch' "$scratch/update" >&2; then exit 1; fi
    give_up no-package "$package"
  done
  # An earlier run may have been killed inside dpkg.
  if [[ $(ls /var/lib/dpkg/updates) ]]; then dpkg --configure --pending; fi
  apt_get install --yes --no-install-recommends --no-remove --allow-downgrades "$@"
  apt_get clean
}
