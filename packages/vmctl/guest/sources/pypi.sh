# shellcheck shell=bash disable=SC2154,SC2034
# An agent from PyPI. vmctl sets $agent_package, $agent_program and $agent_python.
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_INPUT=1

resolve() {
  local found
  found=$(python3 -m pip index versions --python-version "$agent_python" "$agent_package")
  sed -n 's/^Available versions: //p' <<<"$found" | tr -s ', ' '\n' | newest "$wanted"
}

pythons() { compgen -G "/usr/bin/python$agent_python" || compgen -G "$state/python/cpython-$agent_python.*/bin/python3"; }

unpack() {
  # With another Python, pip would quietly take an old release, or build what has no wheel. uv checks its download.
  if ! pythons >/dev/null; then
    python3 -m pip install --target uv uv
    UV_PYTHON_INSTALL_DIR=$state/python UV_PYTHON_BIN_DIR=$scratch/bin UV_CACHE_DIR=$scratch/cache UV_NATIVE_TLS=1 \
      uv/bin/uv python install "$agent_python"
  fi
  "$(pythons | tail -n 1)" -m venv "$folder"
  "$folder/bin/python" -m pip install --progress-bar off "$agent_package==$version"
  program=bin/$agent_program
}
