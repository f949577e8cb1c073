import { randomUUID } from 'node:crypto';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { dealMembers } from './deal-page.js';

interface CrmRequest {
  userId?: string;
  documentId?: string;
}

export type CrmActions = ReadonlyMap<string, (request: CrmRequest) => Promise<object>>;

const documents = [
  { DocumentType: 'ClientPassport', Title: 'Паспорт', RequestComment: 'Разворот с фото и прописка', dueInDays: -1 },
  { DocumentType: 'SignedBookingContract', Title: 'Договор бронирования', dueInDays: 3 },
  { DocumentType: 'PaymentProof', Title: 'Квитанция об оплате', RequestComment: 'С отметкой банка', dueInDays: 5 },
  { DocumentType: 'SignedSaleContract', Title: 'Договор купли-продажи', dueInDays: 14 },
];

/** Plays a CRM's back end, over the real API: it alone holds the operator's token. Starts a deal with two cards. */
export async function startSampleCrm(api: string, apiToken: string): Promise<CrmActions> {
  const dealId = randomUUID();
  let asked = 0;
  let lastEvent: object = {};

  async function post<Answer>(path: string, body: object = {}): Promise<Answer> {
    const headers = { authorization: `Bearer ${apiToken}`, 'content-type': 'application/json' };
    const response = await fetch(`${api}/api/v1${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(((await response.json()) as { detail: string }).detail);
    return (await response.json()) as Answer;
  }

  const envelope = (): object => ({ MessageId: randomUUID(), ContractVersion: 1, DealId: dealId });

  async function deliver(): Promise<object> {
    const { outcome } = await post<{ outcome: string }>('/crm/events/pin.crm.document-requested.v1', lastEvent);
    return { note: `The CRM sent document-requested. Vestnik answered: ${outcome}.` };
  }

  function request({ userId }: CrmRequest): Promise<object> {
    const { dueInDays = 0, ...document } = documents[asked++ % documents.length] ?? {};
    const DueAt = new Date(Date.now() + dueInDays * dayMs);
    lastEvent = { ...envelope(), ...document, DocumentId: randomUUID(), TargetParticipantUserId: userId, DueAt };
    return deliver();
  }

  async function complete({ documentId = '' }: CrmRequest): Promise<object> {
    const { closed } = await post<{ closed: number }>(`/deals/${dealId}/documents/${documentId}/complete`);
    return { note: `The CRM completed the document. Cards closed: ${closed}.` };
  }

  async function session({ userId }: CrmRequest): Promise<object> {
    return { api, dealId, token: (await post<{ token: string }>('/chats/tokens', { userId })).token };
  }

  const Participants = dealMembers.map(({ userId, role }) => ({ UserId: userId, ProcessRole: role }));
  await post('/crm/events/pin.crm.deal-created.v1', { ...envelope(), Participants });
  for (const member of dealMembers) await request(member);
  return new Map(Object.entries({ session, request, repeat: deliver, complete }));
}
