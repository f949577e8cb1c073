import { ContainerModule } from 'inversify';
import { conversationRoutes } from '../../adapters/inbound/http/api/conversations/conversations.js';
import { replies } from '../../adapters/inbound/telegram/conversations/replies.js';
import { eraseConversation } from '../../application/conversations/erasure.js';
import { relayJobKinds } from '../../application/conversations/relay-job.js';
import { conversationProjection } from '../../projections/conversations/conversations.js';
import { answerProjection, replyProjection } from '../../projections/conversations/entries.js';
import { BotFeatures, Erasers, JobKinds, Projections, Routes } from './tokens.js';

export const conversations = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([replyProjection, answerProjection, conversationProjection]);
  bind(JobKinds).toConstantValue(relayJobKinds);
  bind(Erasers).toConstantValue([eraseConversation]);
  bind(BotFeatures).toConstantValue([replies]);
  bind(Routes).toResolvedValue(conversationRoutes).whenNamed('api');
});
