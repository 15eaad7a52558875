# shellcheck shell=bash
# needs: nvm
# hosts: nodejs.org
# version: yes
# check: node --version && npm --version
# This fills nvm's folders as `nvm install` would, which takes no mirror with a port.
wanted=${1-}
version=$(node_version "${wanted#v}")
install_node "$version" "$NVM_DIR/versions/node/v$version"
put "$NVM_DIR/alias/default" <<<"v$version"
add_to_path "$NVM_DIR/versions/node/v$version/bin"
