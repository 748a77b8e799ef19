import { SaxesParser } from 'saxes';
import { cutShort } from '../reader.ts';

/** The parser of RDF/XML does not notice that a file stops halfway. */
export function checkWholeXml(chunks: Uint8Array[]): void {
  const xml = new SaxesParser();
  const decoder = new TextDecoder();
  xml.on('error', (error) => {
    // The parser of RDF knows the entities that the file declares, and reports all else.
    if (/unclosed tag|unexpected end/.test(error.message)) throw cutShort('its root element is never closed');
  });
  for (const chunk of chunks) xml.write(decoder.decode(chunk, { stream: true }));
  xml.close();
}
