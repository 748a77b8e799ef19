// How calls, results and errors travel between threads. birpc matches each result with its call.
import type { ChildProcess } from 'node:child_process';
import type { MessagePort, Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { messageOf, Outage, UserError } from './errors.ts';

/** What thread-main.ts offers to the thread that started it. */
export interface ThreadFunctions {
  load(module: string, setup: unknown): Promise<void>;
  call(name: string, ...args: unknown[]): Promise<unknown>;
  end(): Promise<void>;
}

/** The parts of a birpc message that matter here: a call's arguments, its result, or its error. */
interface Message {
  a?: unknown[];
  r?: unknown;
  e?: unknown;
}

/** An error arrives as the first of these classes that it belongs to. */
const ERROR_CLASSES = [Outage, UserError, Error];

const transfers = new WeakMap<object, ArrayBuffer[]>();

/** Marks an argument or a result so that these buffers in it are moved to the other thread, instead of copied. */
export function transfer<Value extends object>(value: Value, buffers: ArrayBuffer[]): Value {
  transfers.set(value, buffers);
  return value;
}

export function connect<Remote extends object>(
  port: Worker | MessagePort | ChildProcess | NodeJS.Process,
  functions: object,
): BirpcReturn<Remote, object> {
  return createBirpc<Remote, object>(functions, {
    on: (listener) => void port.on('message', listener),
    post(message: Message): void {
      const buffers = (message.a ?? [message.r]).flatMap((value) => transfers.get(value as object) ?? []);
      if ('postMessage' in port) port.postMessage(message, buffers);
      // The callback takes the error if the other process has gone, which both sides notice in other ways.
      else (port as ChildProcess).send(message, () => {});
    },
    serialize: (message: Message) => (message.e ? { ...message, e: encodeError(message.e) } : message),
    deserialize: (message: Message) => (message.e ? { ...message, e: decodeError(message.e as SentError) } : message),
    // A result that cannot be sent rejects its call, and does not end the thread.
    onGeneralError: (_, name) => name !== undefined,
    timeout: -1,
  });
}

type SentError = [classIndex: number, fields: object];

/** Turns an error into plain data, as Node's copying loses its class, fields such as `code`, and SQLite's messages. */
function encodeError(error: unknown): SentError {
  const plain = Object.entries(Object(error)).filter(([, value]) => Object(value) !== value);
  const fields = { ...Object.fromEntries(plain), message: messageOf(error), stack: (error as Error).stack };
  return [ERROR_CLASSES.findIndex((errorClass) => error instanceof errorClass), fields];
}

function decodeError([classIndex, fields]: SentError): Error {
  return Object.assign(new (ERROR_CLASSES[classIndex] ?? Error)(), fields);
}
