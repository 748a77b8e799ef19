import { UserError } from '../support/errors.ts';

/** ISO-2022-JP uses only ASCII bytes, so it is valid UTF-8. It is recognised by its escape before Japanese text. */
export function isIso2022Jp(text: string): boolean {
  return text.includes('\x1b') && /\x1b\$[@B]/.test(text);
}

export function refuseIso2022Jp(text: string): void {
  if (isIso2022Jp(text)) throw new UserError('its text is in ISO-2022-JP; save the file again as UTF-8');
}
