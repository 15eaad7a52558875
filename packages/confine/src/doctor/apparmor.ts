/** What to do on a host whose AppArmor keeps user namespaces from programs without a profile, as Ubuntu's does. */
export const apparmorAdvice = (bwrap: string | undefined): string => `
AppArmor restricts user namespaces here. They are not needed, but they make the sandbox
faster, give it a /tmp of its own, and let it hide files. To allow them${bwrap ? "" : ", install bubblewrap"},
save this as /etc/apparmor.d/confine-bwrap and run \`sudo systemctl reload apparmor\`.
It lets any program on this machine make namespaces through bwrap.

abi <abi/4.0>,
include <tunables/global>

profile confine-bwrap ${JSON.stringify(bwrap ?? "/usr/bin/bwrap")} flags=(unconfined) {
  userns,
}
`;
