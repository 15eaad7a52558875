# shellcheck shell=bash disable=SC2154
# needs: apt:git apt:curl apt:ca-certificates apt:xz-utils apt:build-essential apt:libssl-dev apt:zlib1g-dev
# needs: apt:libbz2-dev apt:libreadline-dev apt:libsqlite3-dev apt:libncurses-dev apt:libffi-dev apt:liblzma-dev
# needs: apt:libzstd-dev apt:tk-dev
# hosts: github.com
# check: pyenv --version
if [[ ! -x $HOME/.pyenv/bin/pyenv ]]; then
  git clone --quiet --depth 1 "$(github pyenv/pyenv.git)" pyenv
  mv -T pyenv "$HOME/.pyenv"
fi
set_variable PYENV_ROOT "$HOME/.pyenv"
add_to_path "$HOME/.pyenv/bin"
add_to_path "$HOME/.pyenv/shims"
# shellcheck disable=SC2016
append_once "$HOME/.bashrc" 'if command -v pyenv >/dev/null; then eval "$(pyenv init - bash)"; fi'
