import type { VNode } from 'preact';
import { post } from '../lib/api.js';
import { may } from '../lib/rights.js';
import type { Answer, Item } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { ConfirmButton } from '../ui/buttons.js';
import { Card } from '../ui/layout.js';

type DeadRun = Item<'GET /broadcasts/{id}/dead-runs'>;

function outcomeOf({ verdict }: DeadRun): string {
  if (verdict === 'dead') return say('Эти адреса отключены.', 'These addresses are suppressed.');
  if (verdict === 'alive') return say('Эти адреса оставлены.', 'These addresses are kept.');
  return say(
    'Возможно, он блокирует отправителя, поэтому пока никто не отключён. Проверьте один из этих адресов и решите.',
    'It may be blocking the sender, so nobody is suppressed yet. Check one of these addresses, and decide.',
  );
}

function Run({ route, run }: { route: string; run: DeadRun }): VNode {
  const { domain, dead, tried, verdict } = run;
  const judge = (given: DeadRun['verdict']) => () =>
    post(`${route}/dead-runs/${encodeURIComponent(domain)}`, { verdict: given });
  const actions = may('judge a run of dead addresses') && (
    <>
      {verdict !== 'alive' && (
        <ConfirmButton
          label={say('Оставить адреса', 'Keep the addresses')}
          title={say(`Оставить адреса на ${domain}?`, `Keep the addresses at ${domain}?`)}
          work={judge('alive')}
        >
          <p>{say('Следующие рассылки пойдут и на них.', 'Later campaigns will go to them too.')}</p>
        </ConfirmButton>
      )}
      {verdict !== 'dead' && (
        <ConfirmButton
          label={say('Отключить адреса', 'Suppress the addresses')}
          title={say(`Отключить адреса на ${domain}?`, `Suppress the addresses at ${domain}?`)}
          danger
          work={judge('dead')}
        >
          <p>
            {say(
              'Это коснётся только адресов, которые в этой рассылке названы несуществующими.',
              'That covers only the addresses that were called dead in this campaign.',
            )}
          </p>
        </ConfirmButton>
      )}
    </>
  );
  return (
    <Card title={say(`Несуществующие адреса на ${domain}`, `Dead addresses at ${domain}`)} actions={actions}>
      <p>
        {say(
          `Сервер назвал несуществующими ${dead} из ${tried} адресов подряд.`,
          `Its server called ${dead} of ${tried} addresses in a row dead.`,
        )}{' '}
        {outcomeOf(run)}
      </p>
    </Card>
  );
}

export function DeadRuns({ route, everyMs }: { route: string; everyMs: number }): VNode {
  const runs = useGet<Answer<'GET /broadcasts/{id}/dead-runs'>>(`${route}/dead-runs`, { everyMs });
  return (
    <>
      {runs.data?.items.map((run) => (
        <Run key={run.domain} route={route} run={run} />
      ))}
    </>
  );
}
