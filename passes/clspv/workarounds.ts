/**
 * Avoids, on request, forms of SPIR-V that some drivers get wrong.
 *
 *   -hack-phis      phi { A, B }                ->   a phi of A and a phi of B
 *   -hack-inserts   insertvalue { A, B } %s, ...  ->   call @__spirv_CompositeConstruct(A, B)
 *   -hack-undef     <float undef, float 1.0>    ->   <float 0.0, float 1.0>
 */
import {
  aggregate,
  Builder,
  CFG,
  type Constant,
  ConstantAggregate,
  eraseIfDead,
  type Func,
  type FunctionPass,
  isHandleType,
  memberCount,
  option,
  options,
  type OptionsOf,
  pass,
  type PhiInst,
  poison,
  Undef,
  type Value,
  zero,
} from 'passmill';
import { traceMember } from 'passmill/low-level';
import { spirvCall } from '../spirv/dialect.ts';

export const WorkaroundOptions = options({
  phis: option.switch('hack-phis', 'Write no phi of a struct'),
  inserts: option.switch('hack-inserts', 'Build structs whole, never a member at a time'),
  undef: option.switch('hack-undef', 'Write zero for undefined numbers'),
});

const memberOf = (b: Builder, whole: Value, index: number): Value =>
  traceMember(whole, [index]) ?? b.extractValue(whole, index);

/** Returns the phis of the members. */
function splitPhi(phi: PhiInst): PhiInst[] {
  const parts = phi.type.parts.map((type, index) =>
    Builder.before(phi).phi(
      type,
      phi.incomingBlocks.map((block, at) => [memberOf(Builder.atEnd(block), phi.operands[at], index), block]),
    ),
  );
  const b = Builder.after(phi);
  phi.replaceWith(parts.reduce<Value>((whole, part, index) => b.insertValue(whole, part, index), poison(phi.type)));
  return parts;
}

function constructWhole(fn: Func): void {
  for (const insert of fn.all('insertvalue').reverse()) {
    if (insert.erased || insert.type.kind !== 'struct') continue;
    const b = Builder.before(insert);
    const rebuilt = (whole: Value, [index, ...rest]: readonly number[]): Value => {
      if (index === undefined) return insert.value;
      const members = Array.from({ length: memberCount(whole.type) }, (_, at) =>
        at === index && !rest.length ? insert.value : memberOf(b, whole, at),
      );
      return spirvCall(b, 'CompositeConstruct', whole.type, members.with(index, rebuilt(members[index], rest)));
    };
    const before = insert.aggregate;
    insert.replaceWith(rebuilt(before, insert.path));
    eraseIfDead(before);
  }
}

function defined(constant: Constant): Constant {
  if (constant instanceof ConstantAggregate) return aggregate(constant.type, constant.operands.map(defined));
  return constant instanceof Undef && !isHandleType(constant.type) ? zero(constant.type) : constant;
}

@pass({
  name: 'clspv-workarounds',
  summary: 'Avoid the forms of SPIR-V that the -hack-* flags name',
  inject: [WorkaroundOptions],
  preserves: [CFG],
  role: 'lowering',
})
export class Workarounds implements FunctionPass {
  constructor(private readonly options: OptionsOf<typeof WorkaroundOptions>) {}

  run(fn: Func): void {
    const phis = this.options.phis ? fn.all('phi') : [];
    for (const phi of phis) if (phi.type.kind === 'struct') phis.push(...splitPhi(phi));
    if (this.options.inserts) constructWhole(fn);
    for (const inst of this.options.undef ? fn.instructions : [])
      inst.setOperands(
        inst.operands.map((value) =>
          value instanceof Undef || value instanceof ConstantAggregate ? defined(value) : value,
        ),
      );
  }
}
