// Who held a lock at one moment. A wait names its lock's owner only once: a sampled wait as it
// began, and one that only the flight recorder saw as it ended.

const endOf = (wait) => wait.time_ns + wait.wait_ns;

export function covers(wait, moment) {
  return wait.time_ns <= moment && moment <= endOf(wait);
}

/** The locks that have waiters at a moment, each with its `waits`, `id` and `holder`, if known. */
export function locksAt(allWaits, moment) {
  const locks = [];
  for (const ofClass of Map.groupBy(allWaits, (wait) => wait.lock).values()) {
    // The recorder does not tell the objects of a class apart, which matters only if there are several.
    const ids = new Set(ofClass.map((wait) => wait.lock_id).filter((id) => id != null));
    const idOf = (wait) => wait.lock_id ?? (ids.size === 1 ? [...ids][0] : null);
    const waiting = ofClass.filter((wait) => covers(wait, moment));
    for (const [id, waits] of Map.groupBy(waiting, idOf)) {
      const rivals = ofClass.filter((wait) => idOf(wait) === id || idOf(wait) == null);
      const holder = id == null && ids.size ? null : holderAt(waits, rivals, moment);
      locks.push({ lock: waits[0].lock, id, waits, holder });
    }
  }
  return locks;
}

/** An owner counts if the lock was not seen to change hands since, and if no other one does. */
function holderAt(waits, rivals, moment) {
  const stuck = waits.find((wait) => wait.deadlocked);
  if (stuck) return stuck.owner;
  const handovers = rivals.filter((wait) => !wait.ongoing).map(endOf);
  const stillHolds = (wait) => {
    const seen = wait.lock_id == null ? endOf(wait) : wait.time_ns;
    const [from, to] = [Math.min(seen, moment), Math.max(seen, moment)];
    return (
      wait.owner != null &&
      !waits.some((other) => other.thread_id === wait.owner_id) &&
      !handovers.some((at) => from < at && at < to)
    );
  };
  const owners = new Map(waits.filter(stillHolds).map((wait) => [wait.owner_id, wait.owner]));
  return owners.size === 1 ? [...owners.values()][0] : null;
}
