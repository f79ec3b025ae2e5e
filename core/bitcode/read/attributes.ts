/** Reads groups of attributes, and the lists that functions and calls make of them. */
import {
  type Attribute,
  AttributeList,
  ATTRIBUTES,
  AttributeSet,
  type AttributeValue,
  stringAttribute,
} from '../../ir/attributes.ts';
import { LIMITS } from '../../ir/limits.ts';
import { intType } from '../../ir/types.ts';
import { ATTRIBUTE_NAMES, packingOf, Stored } from '../attribute-codes.ts';
import { Code } from '../codes.ts';
import { Step } from './bit-reader.ts';
import type { Context } from './context.ts';
import { upgradeAttributes } from './upgrades.ts';

export interface AttributeGroup {
  /** -1 for the function, 0 for its result, and 1 for the first parameter. */
  readonly place: number;
  readonly set: AttributeSet;
}

const MOST_PARAMETERS = 2 ** 16;

export function readAttributeGroups(context: Context, groups: Map<number, AttributeGroup>): void {
  const { r } = context;
  r.enter();
  for (let code: number; (code = r.nextRecord()) !== Step.endBlock;) {
    if (code !== Code.attributeGroup) continue;
    const [id, place] = [r.take(), r.take()];
    if (place < -1 || place > MOST_PARAMETERS) r.fail(`an attribute belongs to parameter ${place >>> 0}`);
    const attributes: Attribute[] = [];
    while (r.left) attributes.push(readAttribute(context));
    groups.set(id, { place, set: upgradeAttributes(AttributeSet.from(attributes), context.upgradesAs) });
  }
}

function readAttribute(context: Context): Attribute {
  const { r, module } = context;
  const stored = r.take();
  if (stored === Stored.key || stored === Stored.keyAndValue)
    return stringAttribute(r.takeCString(), stored === Stored.key ? '' : r.takeCString());
  const name = r.takeFrom(ATTRIBUTE_NAMES, 'attribute');
  const { form, since } = ATTRIBUTES.get(name)!;
  module.dialect.require(since);
  const hasNoValue = stored === Stored.flag || stored === Stored.absentType;
  context.hasUntypedAttributes ||= hasNoValue && form === 'type';
  if (hasNoValue && (form === 'flag' || form === 'type' || name === 'uwtable')) return { name, form };
  const expected = { flag: -1, type: Stored.type, range: Stored.range, ranges: Stored.ranges }[form as string];
  if (stored !== (expected ?? Stored.int)) r.fail(`the attribute '${name}' has the wrong kind of value`);
  return { name, form, value: readValue(context, name, stored) };
}

function readValue(context: Context, name: string, stored: Stored): AttributeValue | undefined {
  const { r } = context;
  if (stored === Stored.type) return context.takeType();
  if (stored === Stored.int) return packingOf(name).unpack(r.takeBig(), context.producer);
  const [count, bits] = [stored === Stored.range ? 1 : r.take(), r.take()];
  if (count < 0 || count > r.left || bits < 1 || bits > LIMITS.integerBits) r.fail('a range is malformed');
  return Array.from({ length: count }, () => {
    const [lower, upper] = r.takeRange(bits);
    return { type: intType(bits), lower, upper };
  });
}

export function readAttributeLists({ r, attributeLists }: Context, groups: ReadonlyMap<number, AttributeGroup>): void {
  r.enter();
  for (let code: number; (code = r.nextRecord()) !== Step.endBlock;) {
    if (code !== Code.attributeList) r.fail('these attributes are from an LLVM before 3.3');
    let list = AttributeList.EMPTY;
    while (r.left) {
      const { place, set } = groups.get(r.take()) ?? r.fail('a list of attributes names an unknown group');
      list = place < 0 ? list.withFn(set) : place === 0 ? list.withResult(set) : list.withParam(place - 1, set);
    }
    attributeLists.push(list);
  }
}
