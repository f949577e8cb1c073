import type { ChannelName } from '../../domain/kernel/channel.js';
import type { Reason } from '../../domain/kernel/reason.js';
import { ok, type Refusal, type Result } from '../../domain/kernel/result.js';
import type { Mailing } from '../content/channel-rules.js';
import { channelRules } from '../content/channels.js';
import type { Render } from '../content/render.js';
import type { App } from '../runtime/app.js';

type RendererOf = (
  job: string,
  version: number,
  mailing: Mailing & { channel: ChannelName },
) => Promise<Result<Render>>;

const maxRenderers = 100;

/** Makes each version of a job's content ready to render once, and not for each batch of copies. */
export function keepRenderers(app: App): RendererOf {
  const renderers = new Map<string, Render>();
  return async (job, version, mailing) => {
    const key = `${job}/${version}`;
    const known = renderers.get(key);
    if (known) return ok(known);
    const rules = channelRules[mailing.channel];
    const made = rules.lacks(app, mailing) ?? (await rules.renderer(app, job, mailing));
    if (renderers.size >= maxRenderers) renderers.clear();
    if (made.ok) renderers.set(key, made.value);
    return made;
  };
}

/** The content was accepted once, so what refuses it now is nearly always a setting that has been removed since. */
export function whyUnsendable({ code, message, details }: Refusal): Reason {
  if (code === 'email-off') return { code };
  if (code === 'public-url-unset') return { code, detail: String(details?.purpose) };
  return { code: 'content-invalid', values: { refusal: code }, detail: message };
}
