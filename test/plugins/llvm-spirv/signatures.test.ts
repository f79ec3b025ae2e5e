import { expect, it } from 'vitest';
import { optimize } from '../../../index.ts';
import { extendedSet, instructions } from '../../../passes/spirv/grammar.ts';
import { looseSignatureOf, signatureOf } from '../../../plugins/spirv/signatures/check.ts';
import { CORE, EXTENDED } from '../../../plugins/spirv/signatures/tables.ts';

const IMAGE = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)';

/** `call` is `result @name(type, type constant)`. It stands on line 3. */
function translate(call: string) {
  const [, result, name, list] = /^(.+) @(\w+)\((.*)\)$/.exec(call)!;
  const args = list.split('; ').map((arg) => /^(.*?)(?: (\d+))?$/.exec(arg)!);
  const params = args.map(([, type], at) => `${type} %a${at}`);
  const ir = `target triple = "spir64"
    define spir_func void @f(${params}) {
      call spir_func ${result} @${name}(${args.map(([whole, , constant], at) => (constant ? whole : params[at]))})
      ret void
    }
    declare spir_func ${result} @${name}(${args.map(([, type]) => type)})`;
  return optimize(ir, { format: 'spirv', name: 'k.ll' });
}

it.each([
  [
    'float @__spirv_ocl_fmax(float; i32)',
    '@__spirv_ocl_fmax: operand 2 (i32) must have the type of the result (float)',
  ],
  ['i32 @__spirv_FAdd(i32; i32)', '@__spirv_FAdd: the result (i32) must be a float'],
  ['float @_Z5ldexpff(float; float)', '@__spirv_ocl_ldexp: operand 2 (float) must be an integer'],
  ['void @__spirv_ControlBarrier(i32 9; i32 2; i32 16)', 'operand 1 (i32 9) must be a scope from 0 to 4'],
  [
    'i32 @__spirv_AtomicLoad(ptr addrspace(1); i32 2; i32 4)',
    'operand 3 (i32 4) must be memory semantics that do not release',
  ],
  ['<4 x float> @__spirv_ocl_vloadn(i64; ptr; i32 3)', "operand 3 (3) must be the result's length, 4"],
  [`<4 x float> @__spirv_ImageRead(${IMAGE}; i32)`, 'operand 2 (i32) must have at least 2 components'],
  ['float @__spirv_CompositeExtract(<2 x float>; i32 2)', 'must have the type of the member of operand 1'],
  ['i32 @__spirv_Phi(i32; i32)', '@__spirv_Phi: this instruction cannot be written as a call'],
  ['i32 @_Z12convert_int4Dv4_f(<4 x float>)', 'does not fit the builtin convert_int4'],
  ['i32 @printf(ptr addrspace(1))', 'SPV_EXT_relaxed_printf_string_address_space'],
])('refuses %s', async (call, reason) => {
  const message = await translate(call).then(
    () => '',
    (error: Error) => error.message,
  );
  expect(message).toMatch(/^k\.ll:3:\d+: error: /);
  expect(message).toContain(reason);
});

it('names only instructions that the grammar has, in words that it knows', () => {
  for (const [set, table] of [[undefined, CORE] as const, ...Object.entries(EXTENDED)]) {
    for (const name of Object.keys(table!).flatMap((names) => names.split(/\s+/))) {
      const entry = (set ? extendedSet(set)! : instructions).get(name)!;
      expect(entry?.name).toBe(name);
      expect(signatureOf(entry, set) && looseSignatureOf(entry, set)).toBeDefined();
    }
  }
});

it('has a signature for all of OpenCL.std', () => {
  expect(
    extendedSet('OpenCL.std')!
      .all()
      .filter((entry) => !signatureOf(entry, 'OpenCL.std')),
  ).toEqual([]);
});
