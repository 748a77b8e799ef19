const cleanUps = [];

/** Runs `cleanUp` when the test file is done. */
export function atEnd(cleanUp) {
  cleanUps.push(cleanUp);
}

export async function cleanUpAll() {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
}
