import { z } from 'zod';

export const number = z
  .string()
  .regex(/^\d*\.?\d+(e\d+)?$/i)
  .transform(Number)
  .pipe(z.number().positive());
export const whole = (min: number, max: number): z.ZodType<number, string> =>
  z.string().regex(/^\d+$/).transform(Number).pipe(z.number().min(min).max(max));
export const httpUrl = z.url({ protocol: /^https?$/ }).refine((url) => !/[?#]/.test(url));
export const parsedBy = <Value>(parse: (text: string) => Value | undefined): z.ZodType<Value, string> =>
  z.string().transform((text, context) => {
    const value = parse(text);
    if (value === undefined) context.addIssue({ code: 'custom', message: 'it is malformed' });
    return value ?? z.NEVER;
  });
export const json = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue({ code: 'custom', message: 'it is not JSON' });
    return z.NEVER;
  }
});
export const list = z.string().transform((text) => text.split(',').flatMap((item) => item.trim() || []));
/** Express refuses a network of /0, which would believe everyone. */
const proxy = z
  .union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6(), z.enum(['loopback', 'linklocal', 'uniquelocal'])])
  .refine((name) => !name.endsWith('/0'));
export const proxies = z.union([z.literal('none').transform((): string[] => []), list.pipe(z.array(proxy).min(1))]);
export const idList = list.pipe(z.array(whole(1, Number.MAX_SAFE_INTEGER)));
