# shellcheck shell=bash disable=SC2154
# needs: nodejs
# hosts: registry.npmjs.org
# version: yes
# check: pnpm --version
version=$(npm_version pnpm "${1-}")
npm_install pnpm "$version" "$state/pnpm/$version"
"$state/pnpm/$version/bin/pnpm" --version || give_up broken "$version"
set_variable PNPM_HOME "$HOME/.local/share/pnpm"
add_to_path "$HOME/.local/share/pnpm"
add_to_path "$HOME/.local/share/pnpm/bin"
add_to_path "$state/pnpm/$version/bin"
