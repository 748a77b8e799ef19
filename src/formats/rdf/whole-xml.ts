import { SaxesParser } from 'saxes';
import { cutShort } from '../reader.ts';

/** Refuses truncated XML, which Oxigraph's RDF/XML parser does not notice. */
export function checkWholeXml(chunks: Uint8Array[]): void {
  const xml = new SaxesParser();
  const decoder = new TextDecoder();
  xml.on('error', (error) => {
    // Other errors are left to Oxigraph, which, unlike this parser, knows the entities that the file declares.
    if (/unclosed tag|unexpected end/.test(error.message)) throw cutShort('its root element is never closed');
  });
  for (const chunk of chunks) xml.write(decoder.decode(chunk, { stream: true }));
  xml.close();
}
