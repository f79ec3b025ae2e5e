/** Work-group and sub-group builtins. */
import { I1, I32, I8, memberCount, numberOf, type Value } from 'passmill';
import { GroupOperation, Scope } from '../../spirv/enums.generated.ts';
import { instructions } from '../../spirv/grammar.ts';
import { type Argument, asTyped, type Family, type Rewrite, type Site, type Typed, withSign } from './site.ts';

/**
 * The builtins after `work_group_` or `sub_group_` that are one instruction each. The signature has a letter for the
 * result, then one for each argument: `p` is a predicate, an `int` in OpenCL and a boolean in SPIR-V; `u` is unsigned.
 */
const SIMPLE: readonly (readonly [name: string, instruction: string, signature: string, GroupOperation?])[] = [
  ['all', 'GroupAll', 'pp'],
  ['any', 'GroupAny', 'pp'],
  ['broadcast', 'GroupBroadcast', '-uuuu'],
  ['elect', 'GroupNonUniformElect', 'p'],
  ['non_uniform_all', 'GroupNonUniformAll', 'pp'],
  ['non_uniform_any', 'GroupNonUniformAny', 'pp'],
  ['non_uniform_all_equal', 'GroupNonUniformAllEqual', 'p-'],
  ['non_uniform_broadcast', 'GroupNonUniformBroadcast', '-uu'],
  ['broadcast_first', 'GroupNonUniformBroadcastFirst', '-u'],
  ['ballot', 'GroupNonUniformBallot', '-p'],
  ['inverse_ballot', 'GroupNonUniformInverseBallot', 'pu'],
  ['ballot_bit_extract', 'GroupNonUniformBallotBitExtract', 'puu'],
  ['ballot_bit_count', 'GroupNonUniformBallotBitCount', '-u', GroupOperation.Reduce],
  ['ballot_inclusive_scan', 'GroupNonUniformBallotBitCount', '-u', GroupOperation.InclusiveScan],
  ['ballot_exclusive_scan', 'GroupNonUniformBallotBitCount', '-u', GroupOperation.ExclusiveScan],
  ['ballot_find_lsb', 'GroupNonUniformBallotFindLSB', '-u'],
  ['ballot_find_msb', 'GroupNonUniformBallotFindMSB', '-u'],
  ['shuffle', 'GroupNonUniformShuffle', '--u'],
  ['shuffle_xor', 'GroupNonUniformShuffleXor', '--u'],
  ['shuffle_up', 'GroupNonUniformShuffleUp', '--u'],
  ['shuffle_down', 'GroupNonUniformShuffleDown', '--u'],
  ['rotate', 'GroupNonUniformRotateKHR', '---'],
  ['clustered_rotate', 'GroupNonUniformRotateKHR', '---u'],
];

/** By `GroupOperation`. */
const COLLECTIVES = ['reduce', 'scan_inclusive', 'scan_exclusive', 'clustered_reduce'];
/** For signed integers, unsigned ones and floats, where those differ. */
const COMBINERS: Readonly<Record<string, readonly string[]>> = {
  add: ['IAdd', 'IAdd', 'FAdd'],
  mul: ['IMul', 'IMul', 'FMul'],
  min: ['SMin', 'UMin', 'FMin'],
  max: ['SMax', 'UMax', 'FMax'],
  and: ['BitwiseAnd'],
  or: ['BitwiseOr'],
  xor: ['BitwiseXor'],
  logical_and: ['LogicalAnd'],
  logical_or: ['LogicalOr'],
  logical_xor: ['LogicalXor'],
};
const COLLECTIVE = new RegExp(`^(non_uniform_)?(${COLLECTIVES.join('|')})_(${Object.keys(COMBINERS).join('|')})$`);
const ARITHMETIC = /^Group(NonUniform)?([IFSU](?:Add|Mul|Min|Max)|(?:Bitwise|Logical)(?:And|Or|Xor))(?:KHR)?$/;

const signatureOf = (combiner: string): string =>
  (combiner.startsWith('Logical') ? 'pp' : combiner[0] === 'U' ? '-u' : '--') + 'u';

/** The arguments of a group instruction with the signs that OpenCL C declares them with. */
export function groupArguments(name: string, args: readonly Typed[]): Typed[] {
  const combiner = ARITHMETIC.exec(name)?.[2];
  const row = SIMPLE.findLast(([, instruction]) => instruction === name);
  const signature = combiner ? signatureOf(combiner) : (row?.[2] ?? '');
  const first = combiner || row?.[3] !== undefined ? 2 : 1;
  return args.map((arg, index) => (index >= first && signature[1 + index - first] === 'u' ? withSign(arg, true) : arg));
}

function lower(site: Site, instruction: string, signature: string, leading: readonly number[]): Value {
  const { b, type } = site;
  let args = site.args.map((arg, index) =>
    signature[index + 1] === 'p' && arg.type !== I1 ? b.icmp('ne', arg, 0) : arg,
  );
  if (instruction === 'GroupBroadcast' && args.length > 2) args = [args[0], b.vector(args.slice(1))];
  const result = site.spirv(instruction, [...leading, ...args], signature[0] === 'p' ? I1 : type);
  return signature[0] === 'p' ? b.resize(result, type) : result;
}

function raise(site: Site, name: string, signature: string, first: number): Value | undefined {
  const { b, type } = site;
  const prefix = { [Scope.Workgroup]: 'work', [Scope.Subgroup]: 'sub' }[numberOf(site.args[0]) ?? -1];
  if (!prefix) return undefined;
  let values = site.args.slice(first);
  const last = values.at(-1)!;
  if (name === 'broadcast' && last.type.kind === 'vector') {
    values = [values[0], ...Array.from({ length: memberCount(last.type) }, (_, lane) => b.extractElement(last, lane))];
  }
  // OpenCL's overloads take no booleans.
  const args = values.map((value, index): Argument =>
    value.type === I1
      ? asTyped(b.resize(value, signature[index + 1] === 'p' ? I32 : I8))
      : withSign(value, signature[index + 1] === 'u'),
  );
  const result = site.opencl(`${prefix}_group_${name}`, args, type === I1 ? (signature[0] === 'p' ? I32 : I8) : type);
  return type === I1 ? b.icmp('ne', result, 0) : result;
}

function lowerCollective([, nonUniform, collective, combinerName]: RegExpExecArray, scope: Scope): Rewrite {
  const operation = COLLECTIVES.indexOf(collective);
  return (site) => {
    const choices = COMBINERS[combinerName];
    const combiner = choices[site.type.scalar.kind === 'float' ? 2 : Number(site.isUnsigned(0))] ?? choices[0];
    const name = `Group${nonUniform || operation === GroupOperation.ClusteredReduce ? 'NonUniform' : ''}${combiner}`;
    return lower(site, instructions.get(name) ? name : `${name}KHR`, signatureOf(combiner), [scope, operation]);
  };
}

const raiseCollective =
  ([, nonUniform, combiner]: RegExpExecArray): Rewrite =>
  (site) => {
    const operation = numberOf(site.args[1])!;
    const combinerName = Object.keys(COMBINERS).find((name) => COMBINERS[name].includes(combiner));
    const prefix = nonUniform && operation !== GroupOperation.ClusteredReduce ? 'non_uniform_' : '';
    return COLLECTIVES[operation]
      ? raise(site, `${prefix}${COLLECTIVES[operation]}_${combinerName}`, signatureOf(combiner), 2)
      : undefined;
  };

export const GROUP: Family = {
  toSpirv(fullName) {
    const [, group, name] = /^(work|sub)_group_(\w+)$/.exec(fullName) ?? [];
    if (!name) return undefined;
    const scope = group === 'work' ? Scope.Workgroup : Scope.Subgroup;
    const collective = COLLECTIVE.exec(name);
    if (collective) return lowerCollective(collective, scope);
    const [, instruction, signature, operation] = SIMPLE.find(([known]) => known === name) ?? [];
    return instruction
      ? (site) => lower(site, instruction, signature!, operation === undefined ? [scope] : [scope, operation])
      : undefined;
  },

  toOpencl({ entry: { name } }) {
    const arithmetic = ARITHMETIC.exec(name);
    if (arithmetic) return raiseCollective(arithmetic);
    const rows = SIMPLE.filter(([, instruction]) => instruction === name);
    if (!rows.length) return undefined;
    return (site) => {
      const row = rows.find(([, , signature, operation]) =>
        operation === undefined ? signature.length >= site.args.length : operation === numberOf(site.args[1]),
      );
      return row && raise(site, row[0], row[2], row[3] === undefined ? 1 : 2);
    };
  },
};
