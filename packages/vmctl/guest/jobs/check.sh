# shellcheck shell=bash disable=SC2154,SC1091
# check COMMAND...: runs each with the toolchains on PATH, and describes all that is installed.
begin check
if [[ -f $state/env ]]; then . "$state/env"; fi
for command; do
  timeout 600 bash -c "$command" >output 2>errors 9>&- || { cat output errors >&2 && give_up check "$command"; }
  report holds "$command: $(head -n 1 output)"
done
report holds "$(dpkg-query --show | sha256sum)"
report holds "$(cat /dev/null /var/lib/vmctl/done/* "$state"/done/* "$state"/agents/*/selected | sha256sum)"
report holds "$(readlink "$state/node/current" || true)"
