# shellcheck shell=bash
# Brings the system's packages up to date. A list that cannot be fetched is a failure, not a warning.
begin root
apt_update -o APT::Update::Error-Mode=any
apt_get upgrade --yes --with-new-pkgs
apt_get clean
