/** From any IR to the IR that the SPIR-V writer takes for a shader. */
import type { Step } from 'passmill';
import { FixIrreducible } from '../generic/fix-irreducible.ts';
import { Structurize } from './control-flow/structurize.ts';

export const vulkanPipeline = (_optLevel: number): Step[] => [FixIrreducible, Structurize];
