// It has types and imports nothing of Vitest's, since the benchmark uses it too.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const PREFIX = process.env.OPENSEARCH_PREFIX ?? '/opt/opensearch';
const INSTALLED = join(PREFIX, 'libexec/opensearch');

const SETTINGS = `
network.host: 127.0.0.1
http.port: 0
transport.port: 0
discovery.type: single-node
cluster.routing.allocation.disk.threshold_enabled: false
indices.breaker.total.use_real_memory: false
`;
const LOGGING = `
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %c{1} %m%n
rootLogger.level = info
rootLogger.appenderRef.console.ref = console
`;
/** For a short life on little CPU. */
const JAVA_OPTIONS = ['-Xms512m', '-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-XX:-UsePerfData'];

/** A single node of conda-forge's OpenSearch on loopback, with all its files in a temporary folder. */
export class OpenSearch {
  /** Another after each start. */
  url: string | undefined;
  readonly home: string;
  readonly #javaOptions: string[];
  #account = {};
  #child: ChildProcess | undefined;
  #ended: Promise<unknown> | undefined;

  constructor(javaOptions = JAVA_OPTIONS) {
    this.#javaOptions = javaOptions;
    if (!existsSync(INSTALLED)) {
      throw new Error(
        `There is no OpenSearch in ${PREFIX}. Install it with "micromamba create -y -p DIR -c conda-forge ` +
          'opensearch=3.5", and set OPENSEARCH_PREFIX to DIR.',
      );
    }
    const home = mkdtempSync(join(tmpdir(), 'pressmark-opensearch-'));
    this.home = home;
    for (const folder of ['bin', 'config', 'lib', 'logs', 'plugins', 'tmp']) mkdirSync(join(home, folder));
    // The one module that it cannot do without.
    cpSync(join(INSTALLED, 'modules/transport-netty4'), join(home, 'modules/transport-netty4'), { recursive: true });
    writeFileSync(join(home, 'config/opensearch.yml'), SETTINGS);
    writeFileSync(join(home, 'config/log4j2.properties'), LOGGING);
    // It refuses to run as root.
    if (process.getuid?.() === 0) {
      const [uid, gid] = ['-u', '-g'].map((which) => Number(execFileSync('id', [which, 'nobody'])));
      execFileSync('chown', ['-R', `${uid}:${gid}`, home]);
      this.#account = { uid, gid };
    }
  }

  /** Calls Java itself, since the script that comes with it would first start three other Java programs. */
  async start() {
    const home = this.home;
    const args = [
      ...this.#javaOptions,
      `-javaagent:${INSTALLED}/agent/opensearch-agent.jar`,
      ...[`-Dopensearch.path.home=${home}`, `-Dopensearch.path.conf=${home}/config`, `-Djava.io.tmpdir=${home}/tmp`],
      ...['-Dopensearch.distribution.type=tar', '-Dlog4j2.disable.jmx=true'],
      ...['-cp', `${INSTALLED}/lib/*`, 'org.opensearch.bootstrap.OpenSearch'],
    ];
    const child = spawn(join(PREFIX, 'lib/jvm/bin/java'), args, { cwd: home, env: {}, ...this.#account });
    [this.#child, this.#ended] = [child, once(child, 'close')];
    let log = '';
    await new Promise<void>((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding('utf8').on('data', (text) => {
          log = (log + text).slice(-100_000);
          if (/^GatewayService recovered/m.test(log) && /^Node started/m.test(log)) resolve();
        });
      }
      this.#ended?.then(() => reject(new Error(`OpenSearch ended:\n${log}`)), reject);
    });
    this.url = `http://${/HttpServerTransport publish_address \{(.*?)\}/.exec(log)?.[1]}`;
    return this;
  }

  /** Without warning. Its data stays. */
  async kill() {
    this.#child?.kill('SIGKILL');
    await this.#ended;
  }

  async remove() {
    await this.kill();
    rmSync(this.home, { recursive: true, force: true });
  }
}
