import fc from 'fast-check';
import {
  builtinName,
  demangle,
  FLOAT,
  I32,
  irTypeOfSource,
  mangle,
  parseSourceType,
  pointerType,
  sourceTypeOf,
  vectorType,
} from 'passmill';
import { isUnsignedSource } from 'passmill/low-level';
import { expect, test } from 'vitest';

const ORDERS = ['memory_order', 'memory_order', 'memory_scope'];

// The symbols are those that clang 22 gives for the target spir64.
test.each([
  ['_Z12get_work_dimv', 'get_work_dim', []],
  ['_Z1fPfS0_', 'f', ['float*', 'float*']],
  [
    '_Z1fPU3AS1VKDv4_fS1_S_PU3AS3S_',
    'f',
    ['global const volatile float4*', 'global const volatile float4*', 'float4', 'local float4*'],
  ],
  [
    '_Z1f14ocl_image2d_roS_11ocl_sampler9ocl_eventPS1_',
    'f',
    ['ocl_image2d_ro', 'ocl_image2d_ro', 'ocl_sampler', 'ocl_event', 'ocl_event*'],
  ],
  ['_Z1fDhDv2_Dhacb8ocl_pipe9ndrange_t', 'f', ['half', 'half2', 'schar', 'char', 'bool', 'ocl_pipe', 'ndrange_t']],
  [
    '_Z39atomic_compare_exchange_strong_explicitPU3AS4VU7_AtomiciPU3AS4ii12memory_orderS4_12memory_scope',
    'atomic_compare_exchange_strong_explicit',
    ['generic volatile atomic_int*', 'generic int*', 'int', ...ORDERS],
  ],
])('%s', (symbol, name, params) => {
  expect(mangle(name, params)).toBe(symbol);
  expect(demangle(symbol)).toEqual({ name, params: params.map(parseSourceType) });
});

test('reads other spellings: SPIR 1.2, named address spaces, blocks, and a suffix', () => {
  const params = [parseSourceType('global const float*')];
  for (const symbol of ['_Z1fPKU3AS1f', '_Z1fPU8CLglobalKf', '_Z1fPU3AS1Kf.1'])
    expect(demangle(symbol)?.params).toEqual(params);
  expect(demangle('_Z1fU13block_pointerFvvES0_z')?.params.map(({ kind }) => kind)).toEqual([
    'block',
    'block',
    'scalar',
  ]);
});

test.each(['main', '_Z', '_Z9f', '_Z1f', '_Z1fS_', '_Z1fKf', '_Z1fIiEv', '_ZN1a1fEv', `_Z1f${'P'.repeat(100_000)}f`])(
  'what is no mangled builtin has no parameters (%#)',
  (symbol) => expect(demangle(symbol)).toBeUndefined(),
);

test('the name is found even if the parameters are not', () => {
  expect(['_Z3absIiEv', 'printf'].map(builtinName)).toEqual(['abs', 'printf']);
});

test('converts to and from IR types', () => {
  const unsigned = sourceTypeOf(vectorType(I32, 2), { unsigned: true });
  expect(mangle('f', [unsigned, sourceTypeOf(pointerType(1, FLOAT))])).toBe('_Z1fDv2_jPU3AS1f');
  expect([irTypeOfSource(unsigned), isUnsignedSource(unsigned)]).toEqual([vectorType(I32, 2), true]);
});

test('demangling undoes mangling', () => {
  const value = fc.constantFrom('int', 'uchar', 'float4', 'uint4', 'atomic_int', 'ocl_event', 'memory_order');
  const qualifiers = fc.constantFrom('', 'const ', 'global ', 'local volatile ', 'generic const ');
  const param = fc.oneof(
    value,
    fc.tuple(qualifiers, value).map(([before, type]) => `${before}${type}*`),
  );
  const property = fc.property(
    fc.constantFrom('f', '__spirv_F'),
    fc.array(param, { maxLength: 40, size: 'max' }),
    (name, params) => {
      expect(demangle(mangle(name, params))).toEqual({ name, params: params.map(parseSourceType) });
    },
  );
  fc.assert(property, { seed: 1 });
});
