import { asError } from '../../application/ports/observability.js';
import { defaultSender } from '../../domain/kernel/sender.js';
import type { CommandContext } from '../commands/support/command.js';
import { aboutSender, type SenderNaming } from '../settings/suffixes.js';

export type Finding =
  { level: 'ok'; text: string; fix?: never } | { level: 'warning' | 'problem'; text: string; fix: string };

export interface Check {
  subject: string;
  /** Changes nothing. No findings mean that it does not apply. */
  run: (context: CommandContext) => Promise<Finding[]>;
  /** The subjects without which it could only repeat their problem. */
  needs?: readonly string[];
}

export const fine = (text: string): Finding => ({ level: 'ok', text });
export const warning = (text: string, fix: string): Finding => ({ level: 'warning', text, fix });
export const problem = (text: string, fix: string): Finding => ({ level: 'problem', text, fix });

/**
 * A check of one bot or relay. A further one's name joins the subject. A problem names the settings that it goes by,
 * and a fix names its own, which change no other sender.
 */
export const checkOf = (sender: SenderNaming, { subject, run, needs }: Check): Check => {
  const { name } = sender;
  const titled = (title: string): string => (name === defaultSender ? title : `${title} (${name})`);
  const reworded = (finding: Finding): Finding =>
    finding.level === 'ok'
      ? finding
      : { ...finding, text: aboutSender(sender, finding.text), fix: aboutSender({ name }, finding.fix) };
  return {
    subject: titled(subject),
    needs: needs?.map(titled),
    run: (context) =>
      run(context).then(
        (findings) => findings.map(reworded),
        (cause: unknown) => {
          throw new Error(aboutSender(sender, asError(cause).message), { cause });
        },
      ),
  };
};

export const offCheck = (subject: string, fix: string): Check => ({
  subject,
  run: () => Promise.resolve([warning('it is off', fix)]),
});
