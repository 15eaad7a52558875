# shellcheck shell=sh disable=SC1090
# vmctl writes this file. It puts the bundles' toolchains and the agents on PATH.
vmctl_first() { case :$PATH: in *:"$1":*) ;; *) PATH=$1:$PATH ;; esac }

for vmctl_file in "$HOME"/.vmctl/env.d/*; do
  if [ -f "$vmctl_file" ]; then . "$vmctl_file"; fi
done
vmctl_first "$HOME/.vmctl/bin"
# The agents' Node comes last, for a project that has none.
case :$PATH: in *:"$HOME/.vmctl/node/current/bin":*) ;; *) PATH=$PATH:$HOME/.vmctl/node/current/bin ;; esac
export PATH
unset vmctl_file
unset -f vmctl_first
