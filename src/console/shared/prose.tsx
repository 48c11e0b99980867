import type { ReactNode } from 'react';

/** A description from the contract, with what it puts in backticks set as code. */
export function prose(text: string | undefined): ReactNode {
  return text?.split('`').map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));
}
