export const CONFIG = ".config/vmctl/config.yaml";

/** Every key, spelling and shorthand that agsekit documents. */
export const FROM_AGSEKIT = `global:
  ssh_keys_folder: ~/keys
  systemd_env_folder: null # the default
  portforward_config_check_interval_sec: 30
  http_proxy_port_pool:
    start: 41000
    end: 41100
vms:
  main-box:
    cpu: 3
    ram: 6144M
    disk: 30G
    allowed_agents: aider, qwen,forgecode , codex, opencode, claude, cline
    proxychains: ""
    http_proxy: ""
    cloud-init: {}
    port-forwarding:
      - type: remote
        host-addr: 127.0.0.1:6379
        vm-addr: 127.0.0.1:16379
      - type: local
        host-addr: 0.0.0.0:9000
        vm-addr: 127.0.0.1:3000
      - type: socks5
        vm-addr: 127.0.0.1:1080
    install:
      - pyenv
      - nvm
      - python
      - python:3.11.9
      - nodejs
      - nodejs:22
      - rust
      - golang
      - docker
  chained:
    cpu: 1
    ram: 2G
    disk: 10G
    allowed_agents: [qwen, built]
    proxychains: socks5://127.0.0.1:1081
    cloud-init:
      packages: [jq]
      write_files:
        - path: /etc/motd
          permissions: "0644"
          content: |
            hello
  direct:
    http_proxy:
      url: http://127.0.0.1:3128
  short:
    http_proxy: socks5://127.0.0.1:1082
mounts:
  - source: /srv/work/shop
    target: /home/ubuntu/store
    backup: /srv/kept/shop
    allowed_agents: qwen, codex
    interval: 15
    max_backups: 40
    backup_clean_method: thin
    vm: chained
  - source: /srv/work/blog
  - source: /srv/work/blog
    vm: short
    allowed_agents: [claude]
    backup_clean_method: tail
agents:
  qwen:
    type: qwen
    http_proxy:
      upstream: socks5://user:word@127.0.0.1:1083
      listen: 127.0.0.1:8118
    env:
      OPENAI_API_KEY: "not-a-real-key"
      RETRIES: 3
    default-args:
      - "--openai-api-key=not-a-real-key"
      - --yolo
    vm: main-box
    vms: chained
  codex:
    type: codex
    vms: [direct, short]
    http_proxy:
      upstream: socks5://127.0.0.1:1084
  aider:
    type: aider
    vm: ""
    vms: []
  forgecode:
    type: forgecode
    vms: main-box, short
  opencode:
    type: opencode
  claude:
    type: claude
    http_proxy: ""
  cline:
    type: cline
  built:
    type: codex-glibc
  fetched:
    type: codex-glibc-prebuilt
`;

/** vmctl's own keys. */
export const ADDITIONS = `allow: clipboard
hooks: { greet: hooks/greet }
guard: [checker, --strict]
bridges:
  services: { db: 5432 }
vms:
  box:
    driver: Podman
    image: ./box.tar
    net: agent, npm, *.example.org:443
    install:
      - apt:jq
      - { name: tool, url: "https://example.org/tool.tgz", sha256: ${"ab".repeat(32)} }
mounts:
  - source: ~/code/app
    read_only: yes
    optional: true
    create: false
    guest_local: node_modules, ./web/.venv/
agents:
  claude:
    allow: [db]
    guard: other
`;
