import { describe } from "vitest";
import { lacksContainers, makeContainerWorld } from "../fixtures/container.ts";
import { driverContract } from "./contract.ts";

function open() {
  const world = makeContainerWorld();
  return { world, spec: { image: world.image } };
}

describe.skipIf(lacksContainers())("the podman driver", () => {
  driverContract({ driver: "podman", open });
});
