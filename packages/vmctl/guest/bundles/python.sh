# shellcheck shell=bash
# needs: pyenv
# hosts: github.com www.python.org
# version: yes
# check: python --version
# pyenv knows the releases of the day that it was fetched.
if [[ ! ${1-} || ! -f $PYENV_ROOT/plugins/python-build/share/python-build/$1 ]]; then
  git -C "$PYENV_ROOT" pull --quiet --ff-only "$(github pyenv/pyenv.git)" HEAD
fi
version=$(pyenv install --list | tr -d ' ' | newest "${1-}")

# pip comes last, so a build that was killed has none. pyenv checks the source against its own sum.
if ! "$PYENV_ROOT/versions/$version/bin/python" -m pip --version 2>/dev/null; then pyenv install --force "$version"; fi
pyenv global "$version"
pyenv rehash
