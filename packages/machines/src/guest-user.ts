import { GUEST_HOME, GUEST_USER } from "./guest-command.ts";

export interface Ids {
  uid: number;
  gid: number;
}

/** What Ubuntu's images give their user. */
export const USUAL_IDS: Ids = { uid: 1000, gid: 1000 };

/** The host user's ids, for the guest's user. That user is never root. */
export function hostIds(): Ids {
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  return uid ? { uid, gid: gid || USUAL_IDS.gid } : USUAL_IDS;
}

/**
 * A script for root that makes the guest's user, or gives it these ids. Another account may have them too,
 * and a number is known by the first name that has it, so this one moves up to just below root.
 */
export const userScript = ({ uid, gid }: Ids): string => `set -e
u=${GUEST_USER}
if [ "$(id -u $u 2>/dev/null):$(id -g $u 2>/dev/null)" != ${uid}:${gid} ]; then
  if getent group $u >/dev/null; then groupmod -o -g ${gid} $u; else groupadd -o -g ${gid} $u; fi
  if id $u >/dev/null 2>&1; then usermod -o -u ${uid} -g $u $u
  else useradd -l -o -m -d ${GUEST_HOME} -u ${uid} -g $u -s /bin/bash -p '*' $u; fi
  for file in /etc/passwd /etc/group; do
    line=$(grep "^$u:" $file)
    sed -i -e "/^$u:/d" -e "1a $line" $file
  done
fi
`;
