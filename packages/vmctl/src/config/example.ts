/** It loads as it stands, and each line that is commented out without a space loads too. */
export const EXAMPLE = `# vmctl's config. \`man 5 vmctl\` has every key; \`vmctl config check\` finds mistakes.

vms:
  paddock:
    cpu: 2
    ram: 4G
    disk: 20G
    #driver: qemu            # or multipass, or podman
    #image: ubuntu:24.04     # or a URL, or a path
    #net: agent, npm, github # open by default
    #install: [python, "nodejs:22", "apt:jq"]
    #allowed_agents: claude, codex
    #http_proxy: socks5://127.0.0.1:1080
    #port-forwarding:
    #  - type: local         # the guest's dev server, on the host
    #    host-addr: 127.0.0.1:3000
    #    vm-addr: 127.0.0.1:3000
    #  - type: remote        # the host's database, in the guest
    #    host-addr: 127.0.0.1:5432
    #    vm-addr: 127.0.0.1:5432

# \`vmctl addmount\` and \`vmctl run\` add to this list.
mounts:
  #- source: ~/code/shop
  #  target: /home/ubuntu/shop
  #  backup: ~/code/backups-shop
  #  interval: 5             # minutes between snapshots
  #  max_backups: 100
  #  backup_clean_method: thin
  #  guest_local: [node_modules]
  #- source: ~/code/specs
  #  read_only: true
  #  optional: true

agents:
  claude:
    type: claude
  #codex:
  #  type: codex
  #  vms: [paddock]
  #  default-args: [--search]
  #  env:
  #    TZ: Europe/Lisbon
`;
