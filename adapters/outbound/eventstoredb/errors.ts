import { AccessDeniedError, MaxAppendSizeExceededError, StreamDeletedError } from '@eventstore/db-client';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';

const grpcInvalidArgument = 3;
const grpcResourceExhausted = 8;

export const unavailable = (reason: string, cause?: Error): StoreUnavailable =>
  new StoreUnavailable('EventStoreDB', reason, { cause });

/** What to throw when the server has answered and asking again would change nothing. */
export function refusal(error: Error): Error | undefined {
  if (error instanceof AccessDeniedError) {
    return unavailable('access denied; EVENTSTORE_URL needs the name and password of a user in $admins', error);
  }
  if (error instanceof StreamDeletedError) {
    return new Error(`Stream ${error.streamName} was permanently deleted from EventStoreDB`, { cause: error });
  }
  const code = 'code' in error ? error.code : undefined;
  const aboutSize = /size|larger than/i.test(error.message);
  if (
    error instanceof MaxAppendSizeExceededError ||
    (aboutSize && (code === grpcInvalidArgument || code === grpcResourceExhausted))
  ) {
    return new RangeError(`The events are too large for one append to EventStoreDB: ${error.message}`, {
      cause: error,
    });
  }
  if (code === grpcInvalidArgument) {
    return new Error(`EventStoreDB refused the request: ${error.message}`, { cause: error });
  }
  return undefined;
}
