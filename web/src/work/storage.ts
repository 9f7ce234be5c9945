// JSON in the browser's storage, which may be switched off, full, or hold anything.

type Area = "local" | "session";

function storage(area: Area): Storage {
  return area === "local" ? localStorage : sessionStorage;
}

export function read(area: Area, key: string): unknown {
  try {
    return JSON.parse(storage(area).getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** `undefined` removes the key. False if the browser refuses. */
export function write(area: Area, key: string, value: unknown): boolean {
  try {
    if (value === undefined) {
      storage(area).removeItem(key);
    } else {
      storage(area).setItem(key, JSON.stringify(value));
    }
    return true;
  } catch {
    return false;
  }
}

export function keys(area: Area): string[] {
  try {
    return Object.keys(storage(area));
  } catch {
    return [];
  }
}
