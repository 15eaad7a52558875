import { describe } from "vitest";
import { GUEST_TIMEOUT, lacksGuests, makeGuestWorld } from "../fixtures/guest.ts";
import { driverContract } from "../machines/contract.ts";
import { hardwareTests, recoveryTests } from "./boots.ts";
import { commandTests, runTests } from "./commands.ts";
import { networkTests, outsideTests } from "./network.ts";
import { shareTests } from "./shares.ts";
import { wakingTests } from "./waking.ts";

/** Set by `make test-vm`, which also gives the tests a network of their own. */
const isWhole = process.env.PADDOCK_VM_TESTS === "all";

async function open() {
  const world = await makeGuestWorld();
  return { world, spec: world.spec };
}

describe.skipIf(lacksGuests())("the qemu driver", () => {
  const machine = driverContract({
    driver: "qemu",
    open,
    timeout: GUEST_TIMEOUT,
    isOneBoot: !isWhole,
    alsoWhileRunning(machine) {
      shareTests(machine);
      commandTests(machine);
      networkTests(machine);
      if (isWhole) outsideTests(machine);
      wakingTests(machine);
    },
  });
  if (isWhole) recoveryTests(machine);
  if (isWhole) hardwareTests(machine);
});

if (isWhole && !lacksGuests()) runTests();
