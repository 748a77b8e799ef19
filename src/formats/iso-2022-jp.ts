import { UserError } from '../support/errors.ts';

/** ISO-2022-JP has only bytes of ASCII, so it passes for UTF-8. Only the escape before Japanese text gives it away. */
export function isIso2022Jp(text: string): boolean {
  return text.includes('\x1b') && /\x1b\$[@B]/.test(text);
}

export function refuseIso2022Jp(text: string): void {
  if (isIso2022Jp(text)) throw new UserError('its text is in ISO-2022-JP; save the file again as UTF-8');
}
