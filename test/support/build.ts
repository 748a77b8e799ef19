// Threads and the command line run dist/, while the tests import src/. Building first keeps the two the same.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

const SCRIPT = resolve(import.meta.dirname, '../../scripts/build.js');
const build = () => void execFileSync(process.execPath, [SCRIPT], { stdio: 'inherit' });

export default function setup(project) {
  // An engine's project names this file too, for when it is run by its own configuration.
  if (project !== project.vitest.getRootProject()) return;
  build();
  project.onTestsRerun(build);
}
