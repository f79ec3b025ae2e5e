import { Preserving } from './preserving.ts';
import { Printing } from './printing.ts';
import { Reporting } from './reporting.ts';
import { Verifying } from './verifying.ts';

/** Hooks after a pass run last first, so the IR is printed before it is found invalid. */
export const STANDARD_INSTRUMENTS = [Preserving, Verifying, Printing, Reporting];
