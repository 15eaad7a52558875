// A chunk of its own, for --lockdown.
export { withPrivateFolder } from "@paddock/bridges";
