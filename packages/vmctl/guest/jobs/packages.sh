# shellcheck shell=bash
# packages PACKAGE[=VERSION]...
begin root
apt_update
apt_install "$@"
