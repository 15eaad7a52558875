# shellcheck shell=bash disable=SC2154,SC2034
# Codex for glibc, as agsekit publishes it. vmctl sets $release_repo, $release_tag and $release_asset, maybe to nothing.
repo=${release_repo:-MihanEntalpo/agent-safety-kit}
asset=${release_asset:-codex-glibc-linux-$(dpkg --print-architecture).gz}
prefix=codex-glibc-rust-v

resolve() {
  local found=${release_tag#"$prefix"}
  if [[ $wanted || ! $found ]]; then found=$(newest_tag "$repo" "$prefix" "$wanted"); fi
  # The same number from another place is another version.
  if [[ $release_repo$release_asset ]]; then found+=+$(cksum <<<"$repo $asset" | cut -d ' ' -f 1); fi
  printf '%s\n' "$found"
}

unpack() {
  local tag=$prefix${version%+*}
  if [[ $release_tag && ! $wanted ]]; then tag=$release_tag; fi
  download "$(github "$repo/releases/download/$tag/$asset")" codex.gz
  program=codex-glibc-prebuilt
  gzip -dc codex.gz >"$folder/$program"
  chmod +x "$folder/$program"
}
