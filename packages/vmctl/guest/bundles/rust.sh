# shellcheck shell=bash
# needs: apt:curl apt:ca-certificates apt:gcc apt:libc6-dev
# hosts: static.rust-lang.org
# version: yes
# check: cargo --version && rustc --version
rustup=$HOME/.cargo/bin/rustup
if ! "$rustup" --version 2>/dev/null; then
  url=${RUSTUP_UPDATE_ROOT:-https://static.rust-lang.org/rustup}/dist/$(uname -m)-unknown-linux-gnu/rustup-init
  download "$url.sha256" sum
  download "$url" rustup-init "$(cut -c 1-64 sum)"
  chmod +x rustup-init
  ./rustup-init -y --no-modify-path --default-toolchain none
fi
# rustup checks each part against the release's sums.
"$rustup" toolchain install --no-self-update "${1:-stable}"
"$rustup" default "${1:-stable}"
add_to_path "$HOME/.cargo/bin"
