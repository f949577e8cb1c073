import { MongoError, MongoInvalidArgumentError, MongoServerError } from 'mongodb';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';

/** BadValue, FailedToParse, TypeMismatch, InvalidOptions, InvalidPipelineOperator and BSONObjectTooLarge. */
const malformedRequestCodes: readonly unknown[] = [2, 9, 14, 72, 168, 10334];

export const unavailable = (reason: string): StoreUnavailable => new StoreUnavailable('MongoDB', reason);

/** The driver passes some errors of sockets, DNS and certificate files on as they are. */
const isSystemError = (error: unknown): error is Error =>
  error instanceof Error && 'code' in error && /^(E(?!RR_)|ERR_(STREAM|SOCKET)_)/.test(String(error.code));

/** A fault of the server or the network becomes `StoreUnavailable`. Anything else is a bug, and stays as it is. */
export function translate(error: unknown): unknown {
  if (!(error instanceof MongoError || isSystemError(error))) return error;
  if (error instanceof MongoInvalidArgumentError) return error;
  if (error instanceof MongoServerError && malformedRequestCodes.includes(error.code)) return error;
  // The driver's error is not kept as the cause: it can hold the URL, or the rows that were being written.
  return unavailable(error.message.replace(/\/\/\S*@/g, '//'));
}
