/** /System itself is left out, because /System/Volumes/Data holds all of the user's files. */
export const MAC_SYSTEM_PATHS = [
  ...["/usr", "/bin", "/sbin", "/etc", "/opt/homebrew", "/opt/local", "/nix/store", "/run/current-system"],
  ...["Library", "iOSSupport", "Cryptexes", "Volumes/Preboot/Cryptexes"].map((name) => `/System/${name}`),
  ...["Apple", "Developer", "Fonts", "Frameworks", "Java", "Perl", "Python", "Ruby"].map((name) => `/Library/${name}`),
  // The git and cc of /usr/bin find the developer tools through these, and check that their licence is accepted.
  ...["/var/select", "/Applications/Xcode.app", "/Library/Preferences/com.apple.dt.Xcode.plist"],
  ...["/var/db/dyld", "/var/db/timezone", "/Library/Preferences/Logging", "/etc/resolv.conf"],
];

const PREFIXES = ["/opt/homebrew", "/usr/local", "/opt/local"];

/** The package managers' prefixes also hold the user's databases, and npm's global settings. */
export const MAC_SECRETS = PREFIXES.flatMap((prefix) => [`${prefix}/var`, `${prefix}/etc/npmrc`]);

export const MAC_SETTINGS_FOLDERS = ["/private", ...PREFIXES].map((prefix) => `${prefix}/etc`);
