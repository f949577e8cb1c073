import { ContainerModule } from 'inversify';
import { campaignRoutes } from '../../adapters/inbound/http/api/broadcasts/campaigns.js';
import { noAddressLimits } from '../../application/delivery/pacing/chat-limits.js';
import { createLane, type Lane } from '../../application/delivery/pacing/lane.js';
import { rememberRelayId } from '../../application/engagement/relay-ids.js';
import { asError } from '../../application/ports/observability.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { aboutSender } from '../settings/suffixes.js';
import { App, Lanes, Routes, Senders, Settings, token } from './tokens.js';

interface Relay {
  lane: Lane;
  close: () => void;
}

const Relays = token<Relay[]>('relays');

export const smtp = new ContainerModule(({ bind }) => {
  bind(Senders).toResolvedValue(
    ({ relays }: Settings) => relays.map(({ name }) => ({ channel: 'email', name })),
    [Settings],
  );
  bind(Relays)
    .toResolvedValue(openRelays, [App, Settings])
    .inSingletonScope()
    .onDeactivation((relays) => relays.forEach(({ close }) => close()));
  bind(Lanes).toResolvedValue((relays: Relay[]) => relays.map(({ lane }) => lane), [Relays]);
  bind(Routes)
    .toResolvedValue(
      ({ publicUrl }: Settings, relays: Relay[]) =>
        campaignRoutes({ publicUrl, lanes: relays.map(({ lane }) => lane) }),
      [Settings, Relays],
    )
    .whenNamed('api');
});

async function openRelays(app: App, { relays, publicUrl }: Settings): Promise<Relay[]> {
  const warn = (message: string): void => app.logger.warn({ channel: 'email' }, message);
  if (relays.length === 0) {
    warn('Email is off: SMTP_URL is not set');
    return [];
  }
  if (!publicUrl) warn('Campaigns are refused: VESTNIK_PUBLIC_URL is not set');
  else if (!publicUrl.startsWith('https:')) {
    warn('VESTNIK_PUBLIC_URL is not https: mail providers will not offer one-click unsubscribing');
  }
  const { smtpChannel } = await import('../../adapters/outbound/smtp/channel.js');
  return relays.map((relay) => {
    let channel: ReturnType<typeof smtpChannel>;
    try {
      channel = smtpChannel(relay, (relayId, messageId) => rememberRelayId(app, relayId, messageId));
    } catch (cause) {
      // An unusable DKIM key is reported under the plain setting's name.
      throw new Error(aboutSender(relay, asError(cause).message), { cause });
    }
    const { rate, maxInFlight, resendAfterMs } = relay;
    const lane = createLane(app, {
      id: laneOf('email', relay.name),
      channel,
      addressLimits: noAddressLimits,
      rate,
      paidRate: rate,
      maxInFlight,
      neededInFlight: channel.neededInFlight,
      resendAfterMs,
      reservedShare: 0,
    });
    return { lane, close: channel.close };
  });
}
