export { LandlockError } from "./error.ts";
export type * from "./policy.ts";
export { restrictSelf, unsupported } from "./restrict.ts";
export { type FileRight, type Kind, type PortRight, type Rights, rightsOf, type Scope } from "./rights.ts";
export { abiVersion, fixedErrata, unnamedRights, whyUnavailable } from "./support.ts";
