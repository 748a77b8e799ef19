import type { Batch } from '../../formats/read.ts';
import type { MappingSettings } from '../../mapping/settings.ts';
import { BatchProcessor, placeOf } from '../../pipeline/batch-processor.ts';
import { processAndCount } from '../../pipeline/parallel.ts';
import type { Report } from '../../pipeline/report.ts';
import { SeenIds } from '../../pipeline/seen-ids.ts';
import conversionStep from './conversion-step.ts';
import type { Conversion } from './steps/conversion.ts';

/** Gives the bytes of the converted records. Scripts are checked before any is read or written. */
export async function* convert(
  mapping: MappingSettings,
  conversion: Conversion,
  input: AsyncIterable<Batch>,
  report: Report,
): AsyncGenerator<Uint8Array> {
  const processor = await BatchProcessor.open(conversionStep, mapping, conversion);
  const { head, separator, tail, empty = head + tail, names } = processor.step;
  const seen = new SeenIds();
  let started = false;

  for await (const [batch, { results, output }] of processAndCount(processor, input, report)) {
    results.forEach((result, index) => {
      if (names && result.outcome === 'mapped' && result.id !== undefined && seen.repeats(result.id)) {
        report.warn('An identifier is repeated; both records were written under it', placeOf(batch, index, result.id));
      }
    });
    if (output.length === 0) continue;
    if (!started || separator) yield Buffer.from(started ? separator : head);
    started = true;
    yield output;
  }
  yield Buffer.from(started ? tail : empty);
}
