import { setTimeout as sleep } from 'node:timers/promises';
import type { apiAt } from '../support/api.js';
import { median, timed, times } from './harness.js';
import { wideHeader, wideRow } from './import.js';

type Service = Pick<ReturnType<typeof apiAt>, 'ok'>;
type Request = Parameters<Service['ok']>;

/** Everyone is on `news`, and a tenth on each `part-N`. A city has 2% of them. */
export const listedHeader = wideHeader.replace('\n', ',lists,score\n');
export const listedRow = (n: number) => wideRow(n).replace('\n', `,news;part-${n % 10},${n % 997}\n`);

const get = (path: string): Request => ['GET', path];
const count = (audience: object): Request => ['POST', '/audiences/count', { audience }];
const everyoneWith = (segment: object) => count({ everyone: true, segment });

export const peopleRequests: Record<string, Request> = {
  Overview: get('/overview'),
  Queue: get('/queue'),
  'A page of people': get('/subscribers'),
  'People of a list': get('/subscribers?list=part-3'),
  'People of a structure': get('/subscribers?leaderId=lead'),
  'Leaders, of whom there are none': get('/subscribers?role=leader'),
  'A status that nobody on a list has': get('/subscribers?list=news&status=bounced'),
  'Search: one person': get('/subscribers?q=Person%20777'),
  'Search: everybody': get('/subscribers?q=pers'),
  'Search: nobody': get('/subscribers?q=nobody'),
  'Search: a ninth, within a list': get('/subscribers?q=9&list=part-3'),
  'Search: two common words that nobody has together': get('/subscribers?q=1%202'),
  'What one person was sent': get('/subscribers/u-5/deliveries'),
  'Eleven lists with their counts': get('/lists'),
  Fields: get('/fields'),
  Funnel: get('/funnel'),
  'Funnel of a structure': get('/funnel?leaderId=lead'),
  'Count: everyone': count({ everyone: true }),
  'Count: two lists, except a third': count({ lists: ['news', 'part-1'], excludeLists: ['part-2'] }),
  'Count: a structure, by stage': count({ leaderId: 'lead', segment: { funnelStageMin: 3, funnelStageMax: 5 } }),
  'Count: a structure, by city': count({ leaderId: 'lead', segment: { fields: { city: 'City 7' } } }),
  'Count: a list, by city and inactivity': count({
    lists: ['news'],
    segment: { inactiveDays: 7, fields: { city: 'City 7' } },
  }),
  'Count: a city that nobody has': everyoneWith({ fields: { city: 'Nowhere' } }),
  'Count: the inactive, nearly everybody': everyoneWith({ inactiveDays: 7 }),
  'Count: a field that everybody has': everyoneWith({ fields: { city: { present: true } } }),
  'Count: the lack of that field': everyoneWith({ fields: { city: { present: false } } }),
  'Count: a range that holds nearly everybody': everyoneWith({ fields: { score: { min: 10 } } }),
  'Count: those who joined lately': everyoneWith({ joinedWithinDays: 7 }),
  'Count: any of a city, a stage and a role': everyoneWith({
    anyOf: [{ fields: { city: 'City 7' } }, { funnelStageMin: 8 }, { role: 'leader' }],
  }),
  'Count: a list and a field that both hold everybody': count({
    lists: ['news'],
    segment: { fields: { city: { present: true } } },
  }),
};

export const broadcastRequests = (id: string): Record<string, Request> => ({
  Broadcasts: get('/broadcasts'),
  'A broadcast': get(`/broadcasts/${id}`),
  'Its progress': get(`/broadcasts/${id}/progress`),
  'Its statistics': get(`/broadcasts/${id}/statistics`),
  'Its failures by reason': get(`/broadcasts/${id}/failures`),
  'Ledger: everybody': get(`/broadcasts/${id}/recipients`),
  'Ledger: the failed': get(`/broadcasts/${id}/recipients?status=failed`),
  'Ledger: those who clicked, nobody': get(`/broadcasts/${id}/recipients?clicked=true`),
  'Count: those who clicked, nobody': everyoneWith({ engagement: { broadcastId: id, clicked: true } }),
  'Count: those who got it and did not click, everybody': everyoneWith({
    engagement: { broadcastId: id, received: true, clicked: false },
  }),
  'Ledger: one person': get(`/broadcasts/${id}/recipients/u-5`),
});

/** `heldMs` is the longest that a health check waited meanwhile, which is how long the request held its process. */
export async function timeRequest(service: Service, request: Request) {
  const runs = await times(5, async () => {
    let [answered, heldMs] = [false, 0];
    const asked = timed(() => service.ok(...request)).finally(() => (answered = true));
    const checking = async () => {
      while (!answered) {
        heldMs = Math.max(heldMs, (await timed(() => service.ok('GET', '/healthz'))).ms);
        await sleep(10);
      }
    };
    const [{ ms }] = await Promise.all([asked, checking()]);
    return { ms, heldMs };
  });
  return { ms: median(runs.map(({ ms }) => ms)), heldMs: median(runs.map(({ heldMs }) => heldMs)) };
}
