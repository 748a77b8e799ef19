import { UserError } from '../support/errors.ts';

/** Recognises ISO-2022-JP by its escape before Japanese text. It uses only ASCII bytes, so it passes for UTF-8. */
export function isIso2022Jp(text: string): boolean {
  return text.includes('\x1b') && /\x1b\$[@B]/.test(text);
}

export function refuseIso2022Jp(text: string): void {
  if (isIso2022Jp(text)) throw new UserError('its text is in ISO-2022-JP; save the file again as UTF-8');
}
