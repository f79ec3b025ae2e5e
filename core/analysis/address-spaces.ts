/** What the target's address spaces mean. A plugin for another target replaces this service. */
import { Module } from '../ir/module.ts';
import { service } from '../pipeline/tokens.ts';

interface Model {
  readonly triple: RegExp;
  readonly generic: number;
  /** Each list names spaces that share one memory. A space in no list may overlap any other. */
  readonly memories: readonly (readonly number[])[];
  readonly readOnly: readonly number[];
}

const MODELS: readonly Model[] = [
  { triple: /^(spir|igil)/, generic: 4, memories: [[0], [1, 2, 5, 6], [3]], readOnly: [2] },
  { triple: /^amdgcn/, generic: 0, memories: [[1, 4, 6, 7, 8, 9], [2], [3], [5]], readOnly: [4, 6] },
  { triple: /^nvptx/, generic: 0, memories: [[1], [3, 7], [4], [5]], readOnly: [4] },
];

@service({ name: 'address-spaces', inject: [Module] })
export class AddressSpaces {
  private readonly model: Model | undefined;

  constructor(module: Module) {
    this.model = MODELS.find(({ triple }) => triple.test(module.triple));
  }

  /** The space whose pointers can point into the others, if the target has one. */
  get generic(): number | undefined {
    return this.model?.generic;
  }

  mayOverlap(a: number, b: number): boolean {
    if (a === b || !this.model) return true;
    const [first, second] = [a, b].map((space) => this.model!.memories.find((spaces) => spaces.includes(space)));
    return !first || !second || first === second;
  }

  /** Whether nothing can change the memory while a kernel runs. */
  isReadOnly(space: number): boolean {
    return this.model?.readOnly.includes(space) ?? false;
  }
}
