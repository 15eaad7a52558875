# shellcheck shell=bash disable=SC2154,SC2034
# Codex, built from its source against glibc. Its own releases are static, so proxychains cannot reach into them.
resolve() { newest_tag openai/codex rust-v "$wanted"; }

unpack() {
  local jobs
  git -c advice.detachedHead=false clone --quiet --depth 1 --branch "rust-v$version" "$(github openai/codex.git)" source
  # Each compiler takes up to 3 GB, and linking the whole program at once takes far more.
  jobs=$(awk -v most="$(nproc)" '/^MemAvailable/ { n = int($2 / 3e6); print (n < 1 ? 1 : n > most ? most : n) }' /proc/meminfo)
  (
    cd source/codex-rs || exit
    PATH=$HOME/.cargo/bin:$PATH CARGO_TARGET_DIR=$scratch/target \
      CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_DEBUG=false \
      cargo build --release --jobs "$jobs" --bin codex
  )
  program=codex-glibc
  mv "$scratch/target/release/codex" "$folder/$program"
}
