import { defaultSender, settingOf } from '../../domain/kernel/sender.js';
import { UsageError } from './usage-error.js';

const suffixable = /\b(?:TELEGRAM|SMTP|MAIL)_[A-Z]+(?:_[A-Z]+)*\b/g;

export interface SenderNaming {
  name: string;
  /** The plain variables whose values it takes, having none of its own. */
  inherited?: readonly string[];
}

/** Rewrites a message about the plain settings to name those that one sender goes by. */
export const aboutSender = ({ name, inherited }: SenderNaming, message: string): string =>
  message.replace(suffixable, (variable) => (inherited?.includes(variable) ? variable : settingOf(variable, name)));

/** `SMTP_RATE__ORDERS` is `SMTP_RATE` for the sender `orders`. Undefined for a name without a suffix. */
export function splitSuffix(name: string): { variable: string; suffix: string } | undefined {
  const [, variable, suffix] = /^((?:TELEGRAM|SMTP|MAIL)_[A-Z_]*?[A-Z])__(.*)$/s.exec(name) ?? [];
  return variable === undefined || suffix === undefined ? undefined : { variable, suffix };
}

/** A name is often copied from its suffix, so case does not count. */
export const senderName = (typed: string): string => typed.trim().toLowerCase();

type Variables = Record<string, string>;

/**
 * The further senders of one kind: each with its own values over the plain ones. Only `declaring` declares one, and
 * `variables` are all that its kind may have.
 */
export function furtherSenders(
  given: Variables,
  declaring: string,
  variables: readonly string[],
): (SenderNaming & { values: Variables })[] {
  const own = new Map<string, Variables>();
  for (const [key, value] of Object.entries(given)) {
    const split = splitSuffix(key);
    if (!split || !variables.includes(split.variable)) continue;
    const name = split.suffix.toLowerCase();
    if (!/^[a-z\d]\w{0,31}$/.test(name) || name === defaultSender) {
      throw new UsageError(
        `${key} must end in a sender's name: up to 32 letters, digits and underscores, other than DEFAULT`,
      );
    }
    if (own.get(name)?.[split.variable] !== undefined) throw new UsageError(`${key} is set twice, in different cases`);
    own.set(name, { ...own.get(name), [split.variable]: value });
  }
  for (const [name, values] of own) {
    if (declaring in values) continue;
    const strays = Object.keys(values).map((variable) => settingOf(variable, name));
    throw new UsageError(
      `${strays.join(', ')}: no sender has this suffix. Set ${settingOf(declaring, name)}, or correct it`,
    );
  }
  return [...own.keys()].sort().map((name) => ({
    name,
    inherited: variables.filter((variable) => variable in given && !own.get(name)?.[variable]),
    values: { ...given, ...own.get(name) },
  }));
}
