import type { Result } from '../../../domain/kernel/result.js';

/** For a caller that has no answer to a refusal but to fail with its message. */
export function valueOf<Value>(result: Result<Value>): Value {
  if (!result.ok) throw new Error(result.refusal.message);
  return result.value;
}
