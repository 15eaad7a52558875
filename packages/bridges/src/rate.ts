import { Failure, t } from "@paddock/cli";

/** Returns a function that fails when it is called more than `most` times in a minute. */
export function rateLimit(most: number): () => void {
  let times: number[] = [];
  return () => {
    times = times.filter((time) => time > Date.now() - 60_000);
    if (times.length >= most) throw new Failure("", t`that is more than ${most} times in a minute`);
    times.push(Date.now());
  };
}
