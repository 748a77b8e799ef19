import { QueryError } from '../query.ts';

type Services = Record<string, string>;

export interface Service {
  name: string;
  url: string;
}

export function findService(services: Services, address: string): Service | undefined {
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address).href;
  const name = Object.entries(services).find(([, listed]) => new URL(listed).href === url)?.[0];
  return name === undefined ? undefined : { name, url };
}

/** The error for an address that may not be called. It says which may. */
export function refusal(services: Services, reason: string): QueryError {
  const listed = Object.entries(services).map(([name, url]) => `<${url}> (${name})`);
  const remedy =
    listed.length > 0
      ? `SERVICE may call only: ${listed.join(', ')}.`
      : 'This site lists no endpoints for it. Its keeper can add them in the setting sparql.services.';
  return new QueryError('invalid', `${reason} ${remedy}`);
}

export function tooMuch({ name }: Service, limit: string): QueryError {
  return new QueryError('limit', `The service ${name} took the query past the limit of ${limit}. Ask it for less.`);
}

export function failure({ name, url }: Service, reason: string): QueryError {
  return new QueryError('remote', `The service ${name} (${url}) failed: ${reason}.`);
}
