# shellcheck shell=bash
# user: root
# containers: no
# check: docker --version
if ! command -v dockerd; then
  apt_update
  packages=(docker.io)
  # Ubuntu and Debian divide and name the rest differently.
  for package in docker-cli docker-buildx apparmor; do
    if apt_offers "$package"; then packages+=("$package"); fi
  done
  if apt_offers docker-compose-v2; then packages+=(docker-compose-v2); else packages+=(docker-compose); fi
  apt_install "${packages[@]}"
fi
usermod --append --groups docker ubuntu
# A connection that is open already does not learn of the new group.
if [[ -S /run/docker.sock ]]; then chown ubuntu /run/docker.sock; fi
