type Cache<Key, Value> = Pick<Map<Key, Value>, 'get'> & { set(key: Key, value: Value): unknown };

/** Gives the value under a key in a Map or WeakMap. If there is none, it is first made and stored. */
export function getOrAdd<Key, Value>(cache: Cache<Key, Value>, key: Key, make: () => Value): Value {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    cache.set(key, value);
  }
  return value;
}

/** Wraps a function so that it runs once for each key. Keys may come from the data, so only `limit` are kept. */
export function memoised<Key, Value>(make: (key: Key) => Value, limit = 10_000): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) {
      value = make(key);
      if (cache.size < limit) cache.set(key, value);
    }
    return value;
  };
}
