# shellcheck shell=bash
# needs: apt:git apt:curl apt:ca-certificates
# hosts: github.com
# check: . "$NVM_DIR/nvm.sh" --no-use && nvm --version
if [[ ! -s $HOME/.nvm/nvm.sh ]]; then
  version=$(newest_tag nvm-sh/nvm v "")
  git -c advice.detachedHead=false clone --quiet --depth 1 --branch "v$version" "$(github nvm-sh/nvm.git)" nvm
  mv -T nvm "$HOME/.nvm"
fi
set_variable NVM_DIR "$HOME/.nvm"
# shellcheck disable=SC2016
append_once "$HOME/.bashrc" '[ -s "$HOME/.nvm/nvm.sh" ] && . "$HOME/.nvm/nvm.sh"'
